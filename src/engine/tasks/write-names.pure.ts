const MAX_LENGTH = { folder: 80, file: 200 };

/** Why a name cannot be that of a domain, a task or an input on every platform. Undefined if it can. */
export function nameFault(name: string, kind: 'file' | 'folder'): string | undefined {
  if (name === '') return 'Type a name.';
  if (name.length > MAX_LENGTH[kind]) return `Keep it to ${MAX_LENGTH[kind]} characters.`;
  if (/[/\\:*?"<>|\p{Cc}]/u.test(name)) return 'Leave out / \\ : * ? " < > and |.';
  if (/[. ]$/.test(name)) return 'It may not end with a dot or a space.';
  if (/^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name)) return 'Windows keeps that name for a device.';
  if (kind === 'file') return undefined;
  if (/^([._]|~\$)/.test(name)) return 'A folder that starts with . or _ is left out of its suite.';
  if (/^(task\.md|thumbs\.db|desktop\.ini)$/i.test(name))
    return 'That is the name of a file. Choose another.';
  return undefined;
}

/** Keeps the start and the end of a long text, and says between them how much was cut. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = Math.ceil((limit * 2) / 3);
  const [start, end] = [text.slice(0, head), text.slice(text.length - (limit - head))];
  const note = `[… ${text.length - limit} of ${text.length} characters clipped …]`;
  // A cut may split a surrogate pair, which some servers refuse as invalid JSON.
  return `${start}\n${note}\n${end}`.toWellFormed();
}

/** "1 task", "2 tasks". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`;
}

/** The first few items, and how many more there are. */
export function listed(items: readonly string[], most = 8): string {
  const more = items.length > most ? ` and ${items.length - most} more` : '';
  return items.slice(0, most).join(', ') + more;
}

/** The same text with every line ending in `\n`. */
export function withNewlines(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** With a full stop, unless it has an ending already. */
export function withFullStop(text: string): string {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

/** In a Markdown fence that nothing in it can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text.replace(/^\n+|\n+$/g, '')}\n${fence}`;
}

import { z } from 'zod';
import { quoted } from '../../../guest/protocol.ts';
import { textFiles } from '../../files.ts';
import { type CallContext, defineTool, failure, type Tool, type ToolResult } from './tool.ts';

const COMMAND_LIMIT_MS = 300_000;
const PAGE_CHARACTERS = 20_000;

const path = z.string().min(1).describe('Relative to /workspace');

async function runCommand(command: string, { sandbox, allowance, signal }: CallContext): Promise<ToolResult> {
  const timeoutMs = Math.ceil(Math.min(allowance.msLeft, COMMAND_LIMIT_MS));
  const started = performance.now();
  const { stdout, stderr, exitCode, timedOut } = await sandbox.exec(command, { timeoutMs, signal });
  signal.throwIfAborted();
  // More than its limit can have passed only if this process was suspended.
  allowance.charge(timedOut ? timeoutMs : Math.min(timeoutMs, performance.now() - started));

  const lines = [stdout, stderr].filter(Boolean).map((text) => text.replace(/\n$/, ''));
  if (timedOut) lines.push(`[killed after ${Math.round(timeoutMs / 1000)} s]`);
  else if (exitCode !== 0) lines.push(exitCode === null ? '[killed]' : `[exit code ${exitCode}]`);
  return { output: lines.join('\n') || '[no output]', failed: exitCode !== 0 };
}

const bash = defineTool({
  name: 'bash',
  description: 'Run a shell command in /workspace. Each call starts a new shell.',
  args: z.object({ command: z.string().min(1) }),
  writes: true,
  run: ({ command }, context) => runCommand(command, context),
});

const read = defineTool({
  name: 'read',
  description: 'Read a text file. A long one comes a page at a time.',
  args: z.object({ path, line: z.coerce.number().min(0).optional().describe('The line to start from') }),
  async run({ path, line = 1 }, { sandbox }) {
    const bytes = Buffer.from(await sandbox.read(path));
    if (bytes.includes(0))
      return failure(`${path} is a binary file of ${bytes.length} bytes. Open it with a program.`);
    return { output: pageOf(bytes.toString(), Math.max(1, Math.floor(line))) };
  },
});

function pageOf(text: string, firstLine: number): string {
  if (text === '') return '[empty file]';
  const lines = text.split(/(?<=\n)/);
  if (firstLine > lines.length) return `[the file ends at line ${lines.length}]`;

  let page = '';
  let shown = firstLine - 1;
  for (const line of lines.slice(shown)) {
    if (page && page.length + line.length > PAGE_CHARACTERS) break;
    page += line;
    shown++;
  }
  if (shown === lines.length) return page;
  return `${page}[lines ${firstLine}-${shown} of ${lines.length}; read on with line ${shown + 1}]`;
}

const write = defineTool({
  name: 'write',
  description: 'Create or replace a file. Folders are made as needed.',
  args: z.object({ path, content: z.string() }),
  writes: true,
  async run({ path, content }, { sandbox }) {
    await sandbox.write(textFiles([[path, content]]));
    return { output: `Wrote ${path}.` };
  },
});

/** Models write line feeds, whatever the file has. One that mixes line ends is left to them. */
function withLineEndsOf(file: Buffer, text: string): string {
  const isCrlf = file.includes('\r\n') && !/(?<!\r)\n/.test(file.toString('latin1'));
  return isCrlf ? text.replace(/\r?\n/g, '\r\n') : text;
}

const edit = defineTool({
  name: 'edit',
  description: 'Replace one piece of text in a file.',
  args: z.object({
    path,
    old: z.string().min(1).describe('The exact text to replace; it must occur once'),
    new: z.string(),
  }),
  writes: true,
  async run({ path, ...texts }, { sandbox }) {
    // Done on bytes, so that the rest of the file stays as it is, whatever its encoding.
    const bytes = Buffer.from(await sandbox.read(path));
    const old = withLineEndsOf(bytes, texts.old);
    const start = bytes.indexOf(old);
    if (start < 0) return failure(`That text is not in ${path}. Read the file and copy the text exactly.`);
    if (bytes.includes(old, start + 1))
      return failure(`That text occurs more than once in ${path}. Include more of it.`);

    const pieces = [
      bytes.subarray(0, start),
      Buffer.from(withLineEndsOf(bytes, texts.new)),
      bytes.subarray(start + Buffer.byteLength(old)),
    ];
    await sandbox.write(new Map([[path, { bytes: Buffer.concat(pieces) }]]));
    return { output: `Edited ${path}.` };
  },
});

const search = defineTool({
  name: 'search',
  description: 'Find the lines in any file under /workspace that match a regular expression.',
  args: z.object({ pattern: z.string().min(1) }),
  async run({ pattern }, context) {
    const result = await runCommand(`grep -rnIP -e ${quoted(pattern)} . || [ $? = 1 ]`, context);
    return result.output === '[no output]' ? { output: '[no match]' } : result;
  },
});

/** The tools of every agent: solvers, subagents and stages. */
export const WORKSPACE_TOOLS: readonly Tool[] = [bash, read, write, edit, search];

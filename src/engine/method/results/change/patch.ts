import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import type { FileContent } from '../../../files.ts';
import { unifiedDiff } from '../../../harness/diff.ts';
import type { FileEdit } from './changes.ts';

const BASE85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const LENGTHS = BASE85.slice(10, 62);
const NO_BYTES = new Uint8Array();

/** A patch that `git apply` takes. `prefix` is the project's path in its repository. */
export function gitPatch(edits: readonly FileEdit[], prefix: string): string {
  return edits.map((edit) => patchOf({ ...edit, path: prefix + edit.path }, binaryPatch)).join('');
}

/** The same for reading, with a line in place of each binary file. */
export function readableDiff(edits: readonly FileEdit[]): string {
  const size = (file: FileContent | null): string => (file ? `${file.bytes.length} bytes` : 'nothing');
  return edits
    .map((edit) => patchOf(edit, () => `Binary: ${size(edit.before)} to ${size(edit.after)}\n`))
    .join('');
}

/** Text in another encoding counts, so that a patch is always UTF-8 and yet exact. */
export function isBinary({ before, after }: FileEdit): boolean {
  return [before, after].some((file) => file && (file.bytes.includes(0) || !isUtf8(file.bytes)));
}

/** With its byte order mark, if it has one. */
export function exactText(file: FileContent | null): string {
  return Buffer.from(file?.bytes ?? NO_BYTES).toString();
}

/** Empty if the text is the same. */
export function hunksOf({ before, after }: FileEdit): string {
  const alone = (file: FileContent | null): Map<string, string> => new Map([['file', exactText(file)]]);
  return unifiedDiff(alone(before), alone(after)).replace(/^.*\n.*\n/, '');
}

function patchOf(edit: FileEdit, binary: (edit: FileEdit) => string): string {
  const { path, before, after } = edit;
  const mode = ({ executable }: FileContent): string => (executable ? '100755' : '100644');
  const name = (side: string): string =>
    path.includes('"') ? `"${side}/${path.replaceAll('"', '\\"')}"` : `${side}/${path}`;

  let head = `diff --git ${name('a')} ${name('b')}\n`;
  if (before && after) {
    if (mode(before) !== mode(after)) head += `old mode ${mode(before)}\nnew mode ${mode(after)}\n`;
  } else if (after) head += `new file mode ${mode(after)}\n`;
  else if (before) head += `deleted file mode ${mode(before)}\n`;

  if (Buffer.compare(before?.bytes ?? NO_BYTES, after?.bytes ?? NO_BYTES) === 0) return head;
  if (isBinary(edit)) return head + binary(edit);
  // A tab marks the end of a name that holds a space.
  const label = (side: string, file: FileContent | null): string =>
    file ? name(side) + (path.includes(' ') ? '\t' : '') : '/dev/null';
  return `${head}--- ${label('a', before)}\n+++ ${label('b', after)}\n${hunksOf(edit)}`;
}

/** The second literal lets `git apply --reverse` undo it. */
function binaryPatch({ before, after }: FileEdit): string {
  return `index ${objectId(before)}..${objectId(after)}\nGIT binary patch\n${literal(after)}${literal(before)}`;
}

function objectId(file: FileContent | null): string {
  if (!file) return '0'.repeat(40);
  return createHash('sha1').update(`blob ${file.bytes.length}\0`).update(file.bytes).digest('hex');
}

/** Deflated, in lines of Git's base 85, each led by a letter for how many bytes it holds. */
function literal(file: FileContent | null): string {
  const bytes = file?.bytes ?? NO_BYTES;
  const packed = deflateSync(bytes);
  const padded = Buffer.concat([packed, Buffer.alloc(3)]);
  const lines = [`literal ${bytes.length}`];
  for (let start = 0; start < packed.length; start += LENGTHS.length) {
    const length = Math.min(LENGTHS.length, packed.length - start);
    const digits = [LENGTHS.charAt(length - 1)];
    for (let offset = 0; offset < length; offset += 4) {
      const word = padded.readUInt32BE(start + offset);
      for (let place = 85 ** 4; place >= 1; place /= 85)
        digits.push(BASE85.charAt(Math.floor(word / place) % 85));
    }
    lines.push(digits.join(''));
  }
  return `${lines.join('\n')}\n\n`;
}

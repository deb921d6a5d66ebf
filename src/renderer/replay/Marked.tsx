import { Fragment, type ReactNode } from 'react';
import styles from './shared.module.css';

/** A number with its decimals, an ideograph, or a run of other letters and digits. */
const WORD = /(\d+(?:\.\d+)*|\p{Ideographic}|[\p{L}\p{N}_]+)/u;

function marked(parts: string[], isMarked: (part: string) => boolean, className?: string): ReactNode[] {
  const nodes: ReactNode[] = [];
  let plain = '';
  for (const [index, part] of parts.entries()) {
    if (index % 2 === 0 || !isMarked(part)) {
      plain += part;
      continue;
    }
    nodes.push(
      plain,
      <mark key={index} className={className}>
        {part}
      </mark>,
    );
    plain = '';
  }
  return [...nodes, plain];
}

/** Marks the words of `text` that `against` lacks. */
export function NewWords({ text, against }: { text: string; against: string }): ReactNode {
  const known = new Set(against.split(WORD));
  return marked(text.split(WORD), (word) => !known.has(word), styles.changed);
}

/** Tints the lines of `text` that `against` lacks, and in lines that are mostly old, marks the new words. */
export function NewLines({ text, against }: { text: string; against: string }): ReactNode {
  const [lines, words] = [new Set(against.split('\n')), new Set(against.split(WORD))];
  const isNew = (word: string): boolean => !words.has(word);
  return text.split('\n').map((line, index, { length }) => {
    const ending = index < length - 1 ? '\n' : '';
    if (lines.has(line) || line === '') return <Fragment key={index}>{line + ending}</Fragment>;
    const parts = line.split(WORD);
    const mostlyNew = parts.filter((part, at) => at % 2 === 1 && isNew(part)).length * 4 > parts.length + 1;
    return (
      <span key={index} className={styles.newLine}>
        {mostlyNew ? line : marked(parts, isNew, styles.changed)}
        {ending}
      </span>
    );
  });
}

/** Marks `query` as search finds it: in any case, with any white space between its words. */
export function Found({ text, query }: { text: string; query: string }): ReactNode {
  const escaped = query.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return marked(text.split(new RegExp(`(${escaped.replace(/\s+/g, '\\s+')})`, 'iu')), () => true);
}

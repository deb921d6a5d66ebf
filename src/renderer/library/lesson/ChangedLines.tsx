import { structuredPatch } from 'diff';
import { type ReactNode, useMemo } from 'react';
import { FileLines } from '../../ui/index.ts';
import type { Viewed } from '../shared.tsx';

interface Props {
  before: Viewed['files'];
  after: Viewed['files'];
  /** What to say if nothing differs. */
  same: string;
}

export function ChangedLines({ before, after, same }: Props): ReactNode {
  const changed = useMemo(
    () =>
      Object.keys({ ...before, ...after })
        .filter((path) => before[path] !== after[path])
        .map((path) => ({ path, lines: hunks(before[path] ?? '', after[path] ?? '') })),
    [before, after],
  );
  if (changed.length === 0) return <p className="muted">{same}</p>;
  return changed.map(({ path, lines }) => (
    <FileLines
      key={path}
      path={path}
      lines={lines}
      change={path in before ? (path in after ? 'modified' : 'removed') : 'added'}
    />
  ));
}

/** A file that is too unlike its former self to be searched quickly is shown as replaced whole. */
function hunks(before: string, after: string): string[] {
  const signed = (sign: string, text: string): string[] =>
    text ? text.split('\n').map((line) => sign + line) : [];
  const patch = structuredPatch('', '', before, after, '', '', { context: 1, maxEditLength: 1000 });
  const found = patch?.hunks ?? [{ newStart: 1, lines: [...signed('-', before), ...signed('+', after)] }];
  return found.flatMap(({ newStart, lines }) => [`@@ +${newStart} @@`, ...lines]);
}

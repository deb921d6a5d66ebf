import { useQuery } from '@tanstack/react-query';
import { Equal } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { EditResult } from '../../../engine/method/edit.ts';
import type { FileDiff } from '../../../engine/study/inspect/job.ts';
import { api, Badge, counted, EmptyState, Loaded, Scroll, Spacer, Stack } from '../../ui/index.ts';
import { harnessAddress } from '../study/address.ts';
import styles from './Diff.module.css';

/** More than this is left to the harness view, whose editor lays out only what is on screen. */
const MOST_LINES = 200;
const MOST_FILES = 20;

interface Trees {
  from: string;
  to: string;
}

export function Diff({ edit, ...trees }: Trees & { edit?: EditResult | null }): ReactNode {
  if (trees.from === trees.to) {
    return (
      <EmptyState icon={Equal} title="The harness is unchanged">
        {edit?.error ?? 'The editor kept it as it was. Its notes may say why.'}
      </EmptyState>
    );
  }
  return (
    <Scroll>
      <Changes {...trees} />
    </Scroll>
  );
}

/** Every changed file, one under another. */
export function Changes({ from, to }: Trees): ReactNode {
  const diff = useQuery(api.studies.diff.queryOptions({ input: { from, to }, staleTime: Infinity }));
  return (
    <Loaded query={diff}>
      {(files) => (
        <Stack>
          {files.slice(0, MOST_FILES).map((file) => (
            <File key={file.path} href={harnessAddress(to, { against: from, file: file.path })} {...file} />
          ))}
          {files.length > MOST_FILES && (
            <Link href={harnessAddress(to, { against: from })}>
              See {counted(files.length - MOST_FILES, 'more file')}
            </Link>
          )}
        </Stack>
      )}
    </Loaded>
  );
}

/** Each line with its number in the new text. A removed one has none. */
function numbered(lines: readonly string[]): { sign: string; text: string; number: number | null }[] {
  let next = 0;
  return lines.flatMap((line, index) => {
    const sign = line.charAt(0);
    if (sign === '@') next = Number(/\+(\d+)/.exec(line)?.[1]);
    if (sign === '\\' || index === 0) return [];
    return {
      sign,
      text: sign === '@' ? '' : line.slice(1),
      number: sign === '+' || sign === ' ' ? next++ : null,
    };
  });
}

function File({ path, change, lines, href }: FileDiff & { href: string }): ReactNode {
  const rows = numbered(lines);
  const count = (wanted: string): number => rows.filter(({ sign }) => sign === wanted).length;
  return (
    <div className={styles.file}>
      <div className={styles.title}>
        <Link href={href} className="mono truncate">
          {path}
        </Link>
        {change !== 'modified' && <Badge>{change === 'added' ? 'New' : 'Removed'}</Badge>}
        <Spacer />
        {count('+') > 0 && <span data-tone="success">+{count('+')}</span>}
        {count('-') > 0 && <span data-tone="failure">−{count('-')}</span>}
      </div>
      {rows.slice(0, MOST_LINES).map(({ sign, text, number }, index) => (
        <div key={index} className={styles.line} data-sign={sign}>
          <span>{number}</span>
          <span>{sign === '@' ? '⋯' : sign}</span>
          <code>{text}</code>
        </div>
      ))}
      {rows.length > MOST_LINES && (
        <Link href={href} className={styles.more}>
          See {counted(rows.length - MOST_LINES, 'more line')}
        </Link>
      )}
    </div>
  );
}

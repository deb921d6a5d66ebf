import { useQuery } from '@tanstack/react-query';
import { Equal } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { EditResult } from '../../../engine/method/edit.ts';
import { harnessAddress } from '../../harnesses/address.ts';
import { api, counted, EmptyState, FileLines, Loaded, Scroll, Stack } from '../../ui/index.ts';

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
            <FileLines
              key={file.path}
              href={harnessAddress(to, { against: from, file: file.path })}
              {...file}
            />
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

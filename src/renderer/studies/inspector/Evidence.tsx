import { useQuery } from '@tanstack/react-query';
import { FileQuestion } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import {
  api,
  CodeBlock,
  EmptyState,
  FileSize,
  FileTree,
  Loaded,
  Scroll,
  Split,
  useSearchParam,
} from '../../ui/index.ts';

/** The files that a stage found in `context/`, exactly as it could read them. */
export function Evidence({ job }: { job: string }): ReactNode {
  const files = useQuery(api.studies.evidence.queryOptions({ input: { job } }));
  return <Loaded query={files}>{(data) => <Browser job={job} files={data} />}</Loaded>;
}

function Browser({ job, files }: { job: string; files: { path: string; size: number }[] }): ReactNode {
  const [chosen, choose] = useSearchParam('file');
  const sizes = useMemo(() => new Map(files.map(({ path, size }) => [path, size])), [files]);
  const paths = useMemo(() => [...sizes.keys()], [sizes]);
  const path = [chosen, 'task.md', paths[0]].find((each) => each !== undefined && sizes.has(each));
  if (path === undefined) return <EmptyState icon={FileQuestion} title="No evidence was kept" />;
  return (
    <Split id="study-evidence" size={280}>
      <FileTree
        label="Evidence"
        paths={paths}
        selected={path}
        onSelect={choose}
        detail={(each) => <FileSize bytes={sizes.get(each)} />}
      />
      <Text key={path} job={job} path={path} />
    </Split>
  );
}

function Text(input: { job: string; path: string }): ReactNode {
  const text = useQuery(api.studies.evidenceText.queryOptions({ input, staleTime: Infinity }));
  return (
    <Loaded query={text}>
      {(data) =>
        data === null ? (
          <EmptyState icon={FileQuestion} title="This file is not text">
            The stage could open it with its tools.
          </EmptyState>
        ) : (
          <Scroll>
            <CodeBlock title={`context/${input.path}`} text={data} />
          </Scroll>
        )
      }
    </Loaded>
  );
}

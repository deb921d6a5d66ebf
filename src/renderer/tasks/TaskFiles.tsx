import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import { DocumentView } from '../replay/index.ts';
import { api, Editor, FileSize, FileTree, Loaded, type Outputs, Split, useSearchParam } from '../ui/index.ts';
import { ON_DISK, type TaskAddress } from './suites.ts';

interface Props {
  address: TaskAddress;
  /** The procedure that reads one. */
  part: 'input' | 'revealFile';
  files: Outputs['tasks']['get']['inputs'];
}

const CODE = /\.(py|sh|[jt]s|json|ya?ml)$/i;

export function TaskFiles({ address, part, files }: Props): ReactNode {
  const [chosen, setFile] = useSearchParam('file');
  const sizes = useMemo(() => new Map(files.map(({ path, bytes }) => [path, bytes])), [files]);
  const paths = useMemo(() => [...sizes.keys()], [sizes]);
  const path = chosen && sizes.has(chosen) ? chosen : (paths[0] ?? '');
  const file = useQuery(api.tasks[part].queryOptions({ input: { ...address, path }, gcTime: 0, ...ON_DISK }));

  return (
    <Split id="task-files" size={240}>
      <FileTree
        label="Files"
        paths={paths}
        selected={path}
        onSelect={setFile}
        detail={(listed) => <FileSize bytes={sizes.get(listed)} />}
      />
      <Loaded query={file}>
        {({ shown, image }) =>
          shown.document.kind === 'text' && !shown.clipped && CODE.test(path) ? (
            <Editor label={path} path={path} value={shown.document.text} />
          ) : (
            <DocumentView path={path} shown={shown} image={image} />
          )
        }
      </Loaded>
    </Split>
  );
}

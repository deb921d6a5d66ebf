import { useMutation } from '@tanstack/react-query';
import { Upload } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { MOST_LANES } from '../../../engine/trajectory/align.pure.ts';
import {
  Button,
  client,
  counted,
  EmptyState,
  ImportWarnings,
  type Inputs,
  toast,
  useCommands,
} from '../../ui/index.ts';
import { showLanes } from '../address.ts';
import styles from './catalog.module.css';

type Dropped = Inputs['replay']['import']['files'];

/** A dropped file, or the logs in a dropped folder. Paths are kept, since a trajectory may name its subagents' files. */
async function filesIn(entry: FileSystemEntry, nested = false): Promise<Dropped> {
  if (entry.isFile) {
    if (nested && !/\.jsonl?$/i.test(entry.name)) return [];
    const bytes = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), bytes }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: Dropped = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return files;
    for (const child of batch) files.push(...(await filesIn(child, true)));
  }
}

const loose = (files: FileList | null): Dropped =>
  Array.from(files ?? [], (bytes) => ({ path: bytes.name, bytes }));

async function filesOf({ items, files }: DataTransfer): Promise<Dropped> {
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length === 0
    ? loose(files)
    : (await Promise.all(entries.map((entry) => filesIn(entry)))).flat();
}

interface Importing {
  button: ReactNode;
  /** The drop target and the warnings. They outlast a change of lanes. */
  overlays: ReactNode;
}

/** Imports chosen or dropped files, and adds what they hold to the lanes `ids` if there is room. */
export function useImport(ids: readonly string[]): Importing {
  const input = useRef<HTMLInputElement>(null);
  const [dragging, setDragging] = useState(false);
  const importing = useMutation({
    mutationFn: async (files: Dropped | Promise<Dropped>) => client.replay.import({ files: await files }),
    onSuccess({ rollouts }) {
      toast.done(`Imported ${counted(rollouts.length, 'trajectory', 'trajectories')}`);
      const together = [...new Set([...ids, ...rollouts])];
      showLanes([together, rollouts].find(({ length }) => length <= MOST_LANES) ?? []);
    },
  });

  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files') || document.querySelector('[role=dialog]')) return;
    event.preventDefault();
    setDragging(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
    if (event.type === 'drop') importing.mutate(filesOf(event.dataTransfer));
  });
  useEffect(() => {
    const unmounted = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { signal: unmounted.signal });
    return () => unmounted.abort();
  }, []);

  const choose = (): void => input.current?.click();
  useCommands('Replay', [{ title: 'Import trajectories', icon: Upload, run: choose }]);

  return {
    button: (
      <Button variant="ghost" icon={Upload} busy={importing.isPending} onClick={choose}>
        Import
      </Button>
    ),
    overlays: (
      <>
        <input
          ref={input}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            importing.mutate(loose(target.files));
            target.value = '';
          }}
        />
        {dragging && (
          <div className={styles.drop}>
            <EmptyState icon={Upload} title="Drop to import">
              ATIF, OpenCode run logs and exports, Codex exec and rollout logs, or a folder of them.
            </EmptyState>
          </div>
        )}
        <ImportWarnings warnings={importing.data?.warnings} onClose={importing.reset} />
      </>
    ),
  };
}

import { useMutation } from '@tanstack/react-query';
import { Upload } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { WINDOW_MIB } from '../../../engine/study/bundle/limits.pure.ts';
import { Button, client, EmptyState, toast, useCommands } from '../../ui/index.ts';
import { openStudy } from '../actions.ts';
import styles from './bundle.module.css';

async function importAll(files: File[]): Promise<void> {
  for (const file of files) {
    if (file.size > WINDOW_MIB * 2 ** 20)
      throw new Error(`The window takes bundles of up to ${WINDOW_MIB} MiB. Run \`tackroom import FILE\`.`);
    const { study, warnings } = await client.bundles.import({ file });
    toast.done([`Imported ${file.name}.`, ...warnings].join(' '));
    if (files.length === 1) openStudy(study);
  }
}

/** A button that picks bundles. While it shows, they can also be dropped anywhere. */
export function ImportBundle(): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [dragging, setDragging] = useState(false);
  const importing = useMutation({ mutationFn: importAll });

  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setDragging(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
    if (event.type === 'drop') importing.mutate([...event.dataTransfer.files]);
  });
  useEffect(() => {
    const unmounted = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { signal: unmounted.signal });
    return () => unmounted.abort();
  }, []);

  const choose = (): void => input.current?.click();
  useCommands('Studies', [{ title: 'Import a bundle', icon: Upload, run: choose }]);

  return (
    <>
      <Button icon={Upload} busy={importing.isPending} onClick={choose}>
        Import bundle
      </Button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          importing.mutate(Array.from(target.files ?? []));
          target.value = '';
        }}
      />
      {dragging && (
        <div className={styles.drop}>
          <EmptyState icon={Upload} title="Drop to import">
            A bundle is checked first, and comes in whole or not at all.
          </EmptyState>
        </div>
      )}
    </>
  );
}

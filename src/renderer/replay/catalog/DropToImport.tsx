import { Upload } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { EmptyState, ImportWarnings, Spinner, StatusItem } from '../../ui/index.ts';
import styles from './catalog.module.css';
import { filesOf, useImporting } from './importing.ts';

/** Takes a file that is dropped on any view, which the browser would otherwise open in place of the page. */
export function DropToImport(): ReactNode {
  const [dragging, setDragging] = useState(false);
  const importing = useImporting();

  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    if (event.target instanceof HTMLInputElement && event.target.type === 'file') return;
    event.preventDefault();
    // Beside a dialog or a form's own drop zone, a drop is a miss.
    if (document.querySelector('[role=dialog], input[type=file]:not([hidden])')) return;
    setDragging(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
    if (event.type === 'drop') importing.mutate(filesOf(event.dataTransfer));
  });
  useEffect(() => {
    const unmounted = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { signal: unmounted.signal });
    return () => unmounted.abort();
  }, []);

  return (
    <>
      {dragging && (
        <div className={styles.drop}>
          <EmptyState icon={Upload} title="Drop to import">
            A study’s bundle, or trajectories: ATIF, logs of OpenCode or Codex, or a folder of those.
          </EmptyState>
        </div>
      )}
      {importing.isPending && (
        <StatusItem>
          <Spinner /> Importing
        </StatusItem>
      )}
      <ImportWarnings warnings={importing.data} onClose={importing.reset} />
    </>
  );
}

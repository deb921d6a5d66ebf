import type { ReactNode } from 'react';
import { counted } from '../lib/format.ts';
import styles from './Dialog.module.css';
import { Dialog } from './Dialog.tsx';

/** What an import left out. It shows nothing if that is nothing. */
export function ImportWarnings({
  warnings = [],
  onClose,
}: {
  warnings: readonly string[] | undefined;
  onClose: () => void;
}): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Dialog
      size="medium"
      title={`Imported with ${counted(warnings.length, 'warning')}`}
      description="All the rest was kept."
      onClose={onClose}
    >
      <ul className={styles.warnings}>
        {warnings.map((warning) => (
          <li key={warning}>{warning}</li>
        ))}
      </ul>
    </Dialog>
  );
}

import { Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './DropZone.module.css';

interface Props {
  label: string;
  /** A `File` can be passed to a procedure as it is. */
  onFiles: (files: File[]) => void;
}

/** Takes files by drop or by the file dialog. */
export function DropZone({ label, onFiles }: Props): ReactNode {
  return (
    <label className={styles.zone}>
      <Upload />
      {label}
      <input
        type="file"
        multiple
        onChange={({ target }) => {
          onFiles(Array.from(target.files ?? []));
          // Otherwise choosing the same file again would change nothing.
          target.value = '';
        }}
      />
    </label>
  );
}

import { FileText, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { sum } from '../../engine/collections.pure.ts';
import { Callout, DropZone, FileSize, formatBytes, IconButton, Spacer } from '../ui/index.ts';
import styles from './Tasks.module.css';

/** They travel in one request, which may hold 256 MiB. */
export const MAX_ATTACHED_BYTES = 250e6;

export const sizeOf = (files: readonly File[]): number => sum(files.map(({ size }) => size));

export function Attachments({
  files,
  onChange,
}: {
  files: File[];
  onChange: (files: File[]) => void;
}): ReactNode {
  const without = (gone: File[]): File[] =>
    files.filter((file) => !gone.some(({ name }) => name === file.name));
  return (
    <>
      {files.length > 0 && (
        <ul aria-label="Attached files" className={styles.attached}>
          {files.map((file) => (
            <li key={file.name}>
              <FileText className="faint" />
              <span className="truncate">{file.name}</span>
              <Spacer />
              <FileSize bytes={file.size} />
              <IconButton
                size="small"
                icon={X}
                label={`Remove ${file.name}`}
                onClick={() => onChange(without([file]))}
              />
            </li>
          ))}
        </ul>
      )}
      {sizeOf(files) > MAX_ATTACHED_BYTES && (
        <Callout tone="failure">
          These come to more than {formatBytes(MAX_ATTACHED_BYTES)}. Remove some, and copy them into the
          task’s inputs folder afterwards.
        </Callout>
      )}
      <DropZone
        label="Drop files here, or click to choose"
        onFiles={(added) => onChange([...without(added), ...added])}
      />
    </>
  );
}

import { type LucideIcon, SquareDot, SquareMinus, SquarePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from '../ui/index.ts';
import type { Change } from './changes.ts';
import styles from './editor/Editor.module.css';

const MARKS: Record<Change, [LucideIcon, Tone, string]> = {
  added: [SquarePlus, 'success', 'Added'],
  modified: [SquareDot, 'neutral', 'Changed'],
  removed: [SquareMinus, 'failure', 'Removed'],
};

export function ChangeMark({ change }: { change: Change | undefined }): ReactNode {
  if (!change) return null;
  const [Icon, tone, label] = MARKS[change];
  return (
    <span role="img" aria-label={label} title={label} data-tone={tone} className={styles.mark}>
      <Icon />
    </span>
  );
}

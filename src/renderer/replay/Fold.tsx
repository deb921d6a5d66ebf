import { UnfoldVertical } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../ui/index.ts';
import styles from './shared.module.css';

export function Fold({
  count,
  noun,
  onOpen,
}: {
  count: number;
  noun: string;
  onOpen: () => void;
}): ReactNode {
  return (
    <button type="button" className={styles.fold} onClick={onOpen}>
      <span>
        <UnfoldVertical />
        {counted(count, `matching ${noun}`)}
      </span>
    </button>
  );
}

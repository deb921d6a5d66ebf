import type { ReactNode } from 'react';
import { keyCaps } from '../lib/keys.ts';
import styles from './Marks.module.css';

export function Kbd({ keys }: { keys: string }): ReactNode {
  return (
    <kbd className={styles.keys}>
      {keyCaps(keys).map((cap) => (
        <kbd key={cap}>{cap}</kbd>
      ))}
    </kbd>
  );
}

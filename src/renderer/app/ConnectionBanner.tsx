import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { connection } from '../lib/live.ts';
import { shell } from '../lib/shell.ts';
import { useSignal } from '../lib/signal.ts';
import styles from './App.module.css';

function explain(state: 'lost' | 'refused'): string {
  if (shell) return 'The engine stopped and is restarting. A study that was running can be resumed.';
  return state === 'lost'
    ? 'The engine is not answering. If it was stopped, run “tackroom ui” again.'
    : 'This page has no valid token. Open the address that “tackroom ui” printed.';
}

export function ConnectionBanner(): ReactNode {
  const state = useSignal(connection);
  if (state === 'connected') return null;
  return (
    <div role="alert" data-tone="failure" className={styles.banner}>
      <Unplug />
      {explain(state)}
    </div>
  );
}

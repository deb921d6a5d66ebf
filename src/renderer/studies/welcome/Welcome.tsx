import type { ReactNode } from 'react';
import { PageHeader, Scroll, Stack } from '../../ui/index.ts';
import { ImportBundle } from '../bundle/ImportBundle.tsx';
import { Found } from './Found.tsx';
import { Method } from './Method.tsx';
import { Start } from './Start.tsx';
import styles from './Welcome.module.css';

export function Welcome(): ReactNode {
  return (
    <>
      <PageHeader title="Get started" actions={<ImportBundle />} />
      <Scroll narrow>
        <Stack gap={2} className={styles.pitch}>
          <h2>Keep the model. Mend its harness.</h2>
          <p className="muted">
            A study runs an agent on your tasks, lets a model edit the prompts, skills and scripts around it,
            and measures what that changed. Every step is kept, on this computer.
          </p>
        </Stack>
        <Stack gap={4}>
          <div className={styles.picture}>
            <Method />
          </div>
          <Start />
        </Stack>
        <Found />
      </Scroll>
    </>
  );
}

import { Play, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, LinkButton, PageHeader, Row, Scroll, Stack } from '../../ui/index.ts';
import { useDemo } from '../actions.ts';
import { ImportBundle } from '../bundle/ImportBundle.tsx';
import { Found } from './Found.tsx';
import { Method } from './Method.tsx';
import styles from './Welcome.module.css';

export function Welcome(): ReactNode {
  const demo = useDemo();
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
          <Row wrap>
            <Button
              variant="primary"
              icon={Play}
              busy={demo.isPending}
              onClick={() => demo.mutate(undefined)}
            >
              Run the demo
            </Button>
            <LinkButton href="/studies/new" icon={Plus}>
              New study
            </LinkButton>
            <p className={styles.aside}>
              The demo needs no set-up. Its model is scripted; its commands and grades are real.
            </p>
          </Row>
        </Stack>
        <Found />
      </Scroll>
    </>
  );
}

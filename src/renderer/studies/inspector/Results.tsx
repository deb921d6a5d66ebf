// What each kind of stage came to.
import { Footprints, Star } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EditResult } from '../../../engine/method/edit.ts';
import type { ReflectionResult } from '../../../engine/method/reflect.ts';
import type { SelectionResult } from '../../../engine/method/select.ts';
import type { RejectedAttempt } from '../../../engine/study/inspect/job.ts';
import type { RunDetail } from '../../../engine/study/inspect/run.ts';
import { replayAddress } from '../../replay/index.ts';
import {
  Badge,
  Callout,
  Facts,
  formatScore,
  LinkButton,
  Markdown,
  RoleTag,
  Row,
  Scroll,
  Section,
} from '../../ui/index.ts';
import { Changes } from './Diff.tsx';
import styles from './Inspector.module.css';
import { LessonCard, useLessons } from './Lessons.tsx';

export function EditNotes({ notes, error, flagged }: EditResult): ReactNode {
  return (
    <Scroll className={styles.prose}>
      {error && (
        <Callout tone="warning" title="It fell back to the harness that it was given">
          {error}
        </Callout>
      )}
      {flagged.length > 0 && (
        <Callout
          tone="warning"
          title="The harness still holds values from this task, so no lesson is kept with it"
        >
          {flagged.join('\n')}
        </Callout>
      )}
      {notes ? <Markdown text={notes} /> : <p className="faint">The editor left no notes.</p>}
    </Scroll>
  );
}

export function Rejected({
  attempts,
  from,
}: {
  attempts: RejectedAttempt[];
  from?: string | null;
}): ReactNode {
  return (
    <Scroll>
      {attempts.map(({ trajectory, round, problems, harness }) => (
        <Section
          key={trajectory}
          title={round === 1 ? 'First attempt' : 'Corrective retry'}
          actions={
            <LinkButton size="small" icon={Footprints} href={replayAddress([trajectory])}>
              Replay it
            </LinkButton>
          }
        >
          <Callout tone="warning">{problems.join('\n')}</Callout>
          {from && harness && <Changes from={from} to={harness} />}
        </Section>
      ))}
    </Scroll>
  );
}

export function Selection({ run, candidates, chosen, why }: SelectionResult & { run: RunDetail }): ReactNode {
  const scoreOf = (wanted: string): number | null =>
    run.jobs.find(({ kind, label }) => kind === 'rollout' && label === wanted)?.entry?.score ?? null;
  const rows = Object.entries(candidates).map(([id, label]): [string, ReactNode] => [
    `Shown as ${id}`,
    <Row key={id}>
      <RoleTag label={label} />
      <span className="tabular">{formatScore(scoreOf(label))}</span>
      {label === chosen && <Badge icon={Star}>Chosen</Badge>}
    </Row>,
  ]);
  return (
    <Scroll className={styles.prose}>
      <Section
        title="Candidates"
        description="The selector saw their deliverables, but not their harnesses or scores."
      >
        <Facts facts={Object.fromEntries(rows)} />
      </Section>
      {chosen ? (
        <Section title="Its reason">
          <Markdown text={why} />
        </Section>
      ) : (
        <Callout tone="warning" title="The selector made no valid choice">
          {why}
        </Callout>
      )}
    </Scroll>
  );
}

const NO_LESSON = {
  withheld:
    'A lesson was written, but its harness holds values from the task, so it is kept out of the library.',
  none: 'The reflector found nothing that would carry over to another task.',
  failed: 'The reflector failed, so this task leaves no lesson.',
};

export function Reflection({ run, outcome, notes }: ReflectionResult & { run: number }): ReactNode {
  const [lesson] = useLessons(run).data?.learned ?? [];
  return (
    <Scroll className={styles.prose}>
      {outcome !== 'recorded' && (
        <Callout tone={outcome === 'none' ? 'neutral' : 'warning'}>{NO_LESSON[outcome]}</Callout>
      )}
      {lesson && <LessonCard lesson={lesson} />}
      {lesson && <Facts facts={{ Evidence: lesson.evidence, Confidence: lesson.confidence || null }} />}
      {notes && (
        <Section title="Notes">
          <Markdown text={notes} />
        </Section>
      )}
    </Scroll>
  );
}

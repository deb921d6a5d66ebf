import { useQuery } from '@tanstack/react-query';
import { FileCode2, FileText, FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { mean, sumIfKnown } from '../../../engine/collections.pure.ts';
import type { RunDetail } from '../../../engine/study/inspect/run.ts';
import { harnessAddress } from '../../harnesses/address.ts';
import {
  api,
  Callout,
  Columns,
  counted,
  formatBytes,
  formatPoints,
  formatScore,
  formatTokens,
  LinkButton,
  Loaded,
  Markdown,
  RoleTag,
  Row,
  Scroll,
  Section,
  Stack,
  Stat,
} from '../../ui/index.ts';
import { studyFromHarness } from '../study/address.ts';
import type { Study } from '../study/StudyPage.tsx';
import styles from './Inspector.module.css';
import { LessonCard, useLessons } from './Lessons.tsx';
import { UnderWay } from './UnderWay.tsx';

const INPUTS_SHOWN = 12;

interface Props {
  study: Study;
  run: RunDetail;
  /** The harness of the adopted rollout. */
  adopted: string | null | undefined;
}

/** What a task asked for and how it came out. It is shown while no node is chosen. */
export function Overview({ study, run, adopted }: Props): ReactNode {
  const task = useQuery(
    api.studies.task.queryOptions({ input: { id: study.id, run: run.id }, staleTime: Infinity }),
  );
  const { offered = [], learned = [] } = useLessons(run.id).data ?? {};
  const score = run.siblings.find((sibling) => sibling.run === run.id)?.score ?? null;
  const bases = run.jobs.flatMap(({ label, entry }) =>
    label.startsWith('base') ? (entry?.score ?? []) : [],
  );
  const baseMean = mean(bases);
  const read = offered.filter(({ readBy }) => readBy.length);

  return (
    <Scroll>
      <div className={styles.overview}>
        <Stack gap={5}>
          <Columns className={styles.stats}>
            <Stat
              label="Score"
              value={formatScore(score)}
              detail={
                score !== null && baseMean !== null && !run.adopted?.startsWith('base')
                  ? `${formatPoints(score - baseMean)} points on base rollouts`
                  : score === null &&
                    (run.contaminated
                      ? 'Does not count'
                      : run.status
                        ? 'Not graded'
                        : 'Graded after selection')
              }
            />
            <Stat
              label="Tokens"
              value={formatTokens(sumIfKnown(run.jobs.flatMap(({ entry }) => (entry ? [entry.tokens] : []))))}
              detail={`${run.jobs.filter(({ state }) => state === 'done').length} of ${counted(run.jobs.length, 'job')}`}
            />
            {offered.length > 0 && (
              <Stat label="Lessons read" value={read.length} detail={`of ${offered.length} on offer`} />
            )}
          </Columns>
          <UnderWay id={study.id} run={run} />
          <Outcome study={study} run={run} adopted={adopted} />
          {learned.length > 0 && (
            <Section title="Lesson">
              {learned.map((lesson) => (
                <LessonCard key={lesson.id} lesson={lesson} />
              ))}
            </Section>
          )}
        </Stack>
        <Loaded query={task}>
          {({ prompt, inputs }) => (
            <Section title="Task">
              <div className="muted">
                {prompt ? <Markdown text={prompt} /> : 'Its wording was not recorded.'}
              </div>
              <Row wrap gap={3} className="small muted">
                {inputs.slice(0, INPUTS_SHOWN).map(({ path, size }) => (
                  <Row key={path} gap={1}>
                    <FileText className="faint" />
                    <span className="truncate">{path}</span>
                    <span className="faint">{formatBytes(size)}</span>
                  </Row>
                ))}
                {inputs.length > INPUTS_SHOWN && `and ${counted(inputs.length - INPUTS_SHOWN, 'more input')}`}
              </Row>
            </Section>
          )}
        </Loaded>
      </div>
    </Scroll>
  );
}

const HOW = {
  only: 'stands as the result',
  selector: 'was chosen blind',
  fallback: 'stands in, since no final could be chosen',
  failure: 'stands as the result, and scores 0',
};

function Outcome({ study, run, adopted }: Props): ReactNode {
  const { adoptedBy, reason } = run;
  if (!run.adopted || !adoptedBy) return null;
  const troubled = adoptedBy === 'failure' || adoptedBy === 'fallback';
  return (
    <Section title="Outcome">
      <Row>
        <RoleTag label={run.adopted} />
        {HOW[adoptedBy]}.
      </Row>
      {run.contaminated && (
        <Callout tone="warning" title="Contaminated, so left out of every mean">
          {run.contaminated}
        </Callout>
      )}
      {reason &&
        (troubled ? (
          <Callout tone="warning">{reason}</Callout>
        ) : (
          <div className="muted">
            <Markdown text={reason} />
          </div>
        ))}
      {adopted && adopted !== run.harness && (
        <Row wrap>
          <LinkButton size="small" icon={FileCode2} href={harnessAddress(adopted, { against: run.harness })}>
            Open its harness
          </LinkButton>
          <LinkButton size="small" icon={FlaskConical} href={studyFromHarness(study, adopted)}>
            New study from it
          </LinkButton>
        </Row>
      )}
    </Section>
  );
}

import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { BookOpen, Library } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Lesson } from '../../../engine/library/lesson.ts';
import type { TaskLessons } from '../../../engine/study/inspect/job.ts';
import {
  api,
  Badge,
  Button,
  Card,
  counted,
  EmptyState,
  Loaded,
  paced,
  Row,
  ScriptedBadge,
  Scroll,
  Spacer,
  Stack,
} from '../../ui/index.ts';
import styles from './Inspector.module.css';

const PAGE = 30;

export function useLessons(run: number): UseQueryResult<TaskLessons> {
  return useQuery(api.studies.lessons.queryOptions({ input: { run }, meta: paced }));
}

export function LessonCard({ lesson, children }: { lesson: Lesson; children?: ReactNode }): ReactNode {
  return (
    <Card className={styles.lesson}>
      <Link href={`/library/lessons/${lesson.id}`}>{lesson.cue}</Link>
      <p className="muted">{lesson.lesson}</p>
      <Row wrap>
        <span className="faint small truncate">From {lesson.task ?? lesson.library}</span>
        <Spacer />
        {lesson.state !== 'active' && <Badge tone="warning">Now {lesson.state}</Badge>}
        {lesson.scripted && <ScriptedBadge />}
        {children}
      </Row>
    </Card>
  );
}

/** The library as a task's editors were offered it, with those that `reader` opened first. */
export function OfferedLessons({ run, reader }: { run: number; reader: string }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  return (
    <Loaded query={useLessons(run)}>
      {({ offered }) => {
        if (offered.length === 0) {
          return (
            <EmptyState icon={Library} title="No offer of lessons is on record">
              An editor is offered those that earlier tasks of its domain left, if its arm keeps a library.
            </EmptyState>
          );
        }
        const read = offered.filter(({ readBy }) => readBy.includes(reader));
        const ordered = [...new Set([...read, ...offered])];
        return (
          <Scroll>
            <Stack gap={2}>
              <p className="muted">
                It read {read.length} of the {counted(offered.length, 'lesson')} on offer.
              </p>
              {ordered.slice(0, shown).map((lesson) => (
                <LessonCard key={lesson.id} lesson={lesson}>
                  {read.includes(lesson) ? (
                    <Badge tone="success" icon={BookOpen}>
                      Read
                    </Badge>
                  ) : (
                    <Badge>Not opened</Badge>
                  )}
                </LessonCard>
              ))}
              {ordered.length > shown && <Button onClick={() => setShown(shown + PAGE)}>Show more</Button>}
            </Stack>
          </Scroll>
        );
      }}
    </Loaded>
  );
}

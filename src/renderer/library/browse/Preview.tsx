import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, paced, Loaded, Scroll, Section, Spacer, Toolbar } from '../../ui/index.ts';
import { ChangedLines } from '../lesson/ChangedLines.tsx';
import { LessonActions } from '../lesson/LessonActions.tsx';
import { Summary } from '../lesson/Summary.tsx';
import { lessonPath, type Listed, titleOf } from '../shared.tsx';
import styles from './Browse.module.css';

/** Enough of a lesson to judge it, with the keys that do. */
export function Preview({ lesson, library }: { lesson: Listed; library: string }): ReactNode {
  const view = useQuery(
    api.library.lesson.queryOptions({
      input: { id: lesson.id },
      meta: paced,
    }),
  );
  return (
    <>
      <Toolbar className={styles.previewBar}>
        <Link href={lessonPath(lesson.id)} className="truncate" title={`Open this lesson of ${library}`}>
          {titleOf(lesson)}
        </Link>
        <Spacer />
        <LessonActions lesson={lesson} size="small" />
      </Toolbar>
      <Loaded query={view}>
        {(viewed) => (
          <Scroll key={viewed.id} aria-label="Lesson" role="region">
            <Summary lesson={viewed} />
            <Section title="What its harness adds">
              <ChangedLines
                before={viewed.baseFiles}
                after={viewed.files}
                same="Nothing: it is the base harness."
              />
            </Section>
          </Scroll>
        )}
      </Loaded>
    </>
  );
}

import type { ReactNode } from 'react';
import { isBase } from '../../../engine/jobs/graph.pure.ts';
import type { RejectedAttempt } from '../../../engine/study/inspect/job.ts';
import type { RunDetail } from '../../../engine/study/inspect/run.ts';
import { Deliverables, Trajectory } from '../../replay/index.ts';
import type { RunNode } from '../graph/describe.ts';
import { Diff } from './Diff.tsx';
import { Evidence } from './Evidence.tsx';
import { OfferedLessons } from './Lessons.tsx';
import { EditNotes, Reflection, Rejected, Selection } from './Results.tsx';

export interface Panel {
  value: string;
  label: string;
  count?: number;
  content: ReactNode;
}

/** What there is to see of a node so far, the most telling first. */
export function panelsOf(run: RunDetail, { stage, rollout }: RunNode, rejected: RejectedAttempt[]): Panel[] {
  const staged = stage?.entry?.attempts ? stage.entry : undefined;
  const edit = staged?.kind === 'propose' || staged?.kind === 'compose' ? staged : undefined;
  const solved = rollout?.entry?.attempts ? rollout.entry : undefined;
  const base = run.jobs.find((job) => isBase(job) && job.state === 'done')?.entry;
  // A rollout with no stage of its own may still run an edited harness: one with memory, or one from training.
  const [from, to] = edit ? [edit.harness, edit.output] : [run.harness, solved?.harness];

  const panels: (Panel | false | null | undefined | '')[] = [
    from &&
      to &&
      (edit || from !== to) && {
        value: 'diff',
        label: 'Harness diff',
        content: <Diff from={from} to={to} edit={edit?.result} />,
      },
    edit?.result && { value: 'notes', label: 'Notes', content: <EditNotes {...edit.result} /> },
    staged?.kind === 'select' &&
      staged.result && {
        value: 'choice',
        label: 'Choice',
        content: <Selection run={run} {...staged.result} />,
      },
    staged?.kind === 'reflect' &&
      staged.result && {
        value: 'lesson',
        label: 'Lesson',
        content: <Reflection run={run.id} {...staged.result} />,
      },
    solved && { value: 'trajectory', label: 'Trajectory', content: <Trajectory id={solved.id} /> },
    solved?.result && {
      value: 'deliverables',
      label: 'Deliverables',
      content: <Deliverables rollouts={base && base.id !== solved.id ? [base.id, solved.id] : [solved.id]} />,
    },
    staged && {
      value: 'steps',
      label: edit ? 'Editor’s steps' : 'Steps',
      content: <Trajectory id={staged.id} />,
    },
    rejected.length > 0 && {
      value: 'rejected',
      label: 'Rejected',
      count: rejected.length,
      content: <Rejected attempts={rejected} from={edit?.harness} />,
    },
    staged && { value: 'evidence', label: 'Evidence', content: <Evidence job={staged.id} /> },
    edit && {
      value: 'lessons',
      label: 'Lessons',
      content: <OfferedLessons run={run.id} reader={edit.label} />,
    },
  ];
  return panels.filter((panel) => !!panel);
}

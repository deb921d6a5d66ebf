import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import {
  Ago,
  Button,
  Markdown,
  roleOf,
  RoleTag,
  Row,
  ScriptedBadge,
  Spacer,
  type Tone,
} from '../ui/index.ts';
import { harnessAddress } from './address.ts';
import styles from './Harnesses.module.css';
import { type Ancestor, nameOf } from './trees.ts';
import { useCompare } from './Workspace.tsx';

interface MomentProps {
  tree: string;
  title: ReactNode;
  at?: number;
  tone?: Tone;
  /** It is the harness on screen, so there is nothing to open or compare. */
  current?: boolean;
  actions?: ReactNode;
  children?: ReactNode;
}

/** One harness on a line of descent. Put these in an `ol`. */
export function Moment({
  tree,
  title,
  at,
  tone = 'neutral',
  current,
  actions,
  children,
}: MomentProps): ReactNode {
  const compare = useCompare();
  return (
    <li className={styles.moment} data-tone={tone} aria-current={current}>
      <Row>
        <strong className="truncate">
          {current ? title : <Link href={harnessAddress(tree)}>{title}</Link>}
        </strong>
        <span className={styles.age}>{at !== undefined && <Ago time={at} />}</span>
        <Spacer />
        {actions}
        {!current && (
          <Button size="small" onClick={() => compare(tree)}>
            Compare
          </Button>
        )}
      </Row>
      {children}
    </li>
  );
}

export function Ancestors({
  lineage,
  current,
}: {
  lineage: readonly Ancestor[];
  current?: string;
}): ReactNode {
  return lineage.map((ancestor) => (
    <Moment
      key={ancestor.tree}
      tree={ancestor.tree}
      title={nameOf(ancestor)}
      at={ancestor.by === 'unknown' ? undefined : ancestor.at}
      tone={ancestor.by === 'stage' ? roleOf(ancestor.label) : undefined}
      current={ancestor.tree === current}
    >
      <Making ancestor={ancestor} />
    </Moment>
  ));
}

function Making({ ancestor }: { ancestor: Ancestor }): ReactNode {
  switch (ancestor.by) {
    case 'hand':
      return (
        <p className="muted">
          Saved in <Link href={`/harnesses/${ancestor.harness}`}>the editor</Link>. {ancestor.note}
        </p>
      );
    case 'lesson':
      return (
        <p className="muted">
          Kept with <Link href={`/library/lessons/${ancestor.lesson}`}>that lesson</Link>.
        </p>
      );
    case 'probe':
    case 'study':
      return (
        <p className="muted">
          <Link href={`/studies/${ancestor.study}`}>{ancestor.studyName}</Link>{' '}
          {ancestor.by === 'probe' ? 'ran it.' : 'started from it.'}
        </p>
      );
    case 'unknown':
      return <p className="muted">Nothing on record says how it was made.</p>;
    case 'stage': {
      const { study, studyName, run, kind, label, sources, scripted, notes } = ancestor;
      return (
        <>
          <Row wrap gap={1} className="muted">
            <Link href={`/studies/${study}/runs/${run}?job=${kind}:${label}`}>
              {kind === 'compose' ? 'Composed' : 'Proposed'} in {studyName}
            </Link>
            {sources.map((source, index) => (
              <Fragment key={source.label}>
                {index === 0 && 'from'}
                <Link href={harnessAddress(source.tree)} className={styles.plain}>
                  <RoleTag label={source.label} />
                </Link>
              </Fragment>
            ))}
            {scripted && <ScriptedBadge />}
          </Row>
          {notes && (
            <div className={styles.notes}>
              <Markdown text={notes} />
            </div>
          )}
        </>
      );
    }
  }
}

import { Equal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunDetail } from '../../../engine/study/inspect/run.ts';
import { StatusIcon } from '../../ui/index.ts';
import { BoxContent, toneOf } from './Box.tsx';
import { describeNode, nameOfNode, percent, type RunNode } from './describe.ts';
import styles from './Graph.module.css';
import { Graph } from './Graph.tsx';

interface Props {
  run: RunDetail;
  columns: RunNode[][];
  selected: RunNode | undefined;
  onSelect: (node: RunNode | undefined) => void;
}

const hasBegun = ({ first }: RunNode): boolean => first.state !== 'waiting' && first.state !== 'skipped';
const hasEnded = ({ first, rollout }: RunNode): boolean =>
  first.state === 'done' && (!rollout || rollout.state === 'done' || rollout.state === 'skipped');

/** One task's stage graph as it stands, with its method's decisions numbered on it. */
export function RunGraph({ run, columns, selected, onSelect }: Props): ReactNode {
  const decisions = run.decisions.map((decision, index) => ({ ...decision, number: index + 1 }));

  function box(node: RunNode, compact: boolean): ReactNode {
    const [status, caption] = describeNode(node);
    const score = node.rollout?.entry?.score ?? null;
    const adopted = node.rollout !== undefined && node.label === run.adopted;
    const about = decisions.filter(({ label }) => label === node.label);
    const facts = [
      nameOfNode(node),
      caption,
      score !== null && `scored ${percent(score)}`,
      adopted && 'adopted',
    ];
    const summary = `${node.label}: ${facts.filter(Boolean).join(', ')}`;
    const isSelected = node.label === selected?.label;
    const kept = status === 'kept' && node.rollout !== undefined;
    const allWell = ['done', 'delivered', 'edited'].includes(status) || kept;
    return (
      <button
        type="button"
        className={styles.node}
        data-tone={toneOf(node)}
        data-compact={compact || undefined}
        data-idle={hasBegun(node) ? undefined : node.first.state}

        aria-pressed={isSelected}
        title={[summary, ...about.map(({ reason }) => reason)].join('\n')}
        tabIndex={(selected ?? columns[0]?.[0])?.label === node.label ? 0 : -1}
        onClick={() => onSelect(isSelected ? undefined : node)}
      >
        <BoxContent
          node={node}
          adopted={adopted}
          caption={compact ? undefined : caption}
          result={
            <>
              {kept && compact && <Equal role="img" aria-label="Kept the harness" className="faint" />}
              {(score === null || !allWell) && <StatusIcon status={allWell ? 'done' : status} />}
              {score !== null && percent(score)}
            </>
          }
        />
        <span className={styles.numbers}>
          {about.map(({ number }) => (
            <span key={number} className={styles.number}>
              {number}
            </span>
          ))}
        </span>
      </button>
    );
  }

  return (
    <>
      <Graph
        label="Stage graph"
        columns={columns}
        flow={(node) => ({ into: hasBegun(node), out: hasEnded(node) })}
      >
        {box}
      </Graph>
      {decisions.length > 0 && (
        <ol tabIndex={0} aria-label="Decisions" className={styles.decisions}>
          {decisions.map(({ number, reason }) => (
            <li key={number}>
              <span className={styles.number}>{number}</span>
              {reason}
            </li>
          ))}
        </ol>
      )}
    </>
  );
}

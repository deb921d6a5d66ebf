import { Lightbulb, Scale, Star } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PlannedJob } from '../../../engine/jobs/graph.pure.ts';
import { roleOf, type Tone } from '../../ui/index.ts';
import styles from './Graph.module.css';
import type { Node } from './nodes.ts';

export const toneOf = ({ label }: Node<PlannedJob>): Tone => roleOf(label) ?? 'neutral';

interface Props {
  node: Node<PlannedJob>;
  adopted?: boolean;
  /** At the end of the first line. */
  result?: ReactNode;
  /** The second line. */
  caption?: string;
}

/** What a node's box holds. */
export function BoxContent({ node, adopted, result, caption }: Props): ReactNode {
  const { kind } = node.first;
  return (
    <>
      <span className={styles.line}>
        <span className={styles.label}>
          {kind === 'select' ? (
            <Scale />
          ) : kind === 'reflect' ? (
            <Lightbulb />
          ) : (
            <span className={styles.shape} />
          )}
          {kind === 'reflect' ? 'lesson' : node.label}
        </span>
        {adopted && <Star role="img" aria-label="Adopted" className={styles.adopted} />}
        <span className={styles.result}>{result}</span>
      </span>
      {caption && <span className={`${styles.caption} truncate`}>{caption}</span>}
    </>
  );
}

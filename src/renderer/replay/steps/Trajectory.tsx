import { useVirtualizer } from '@tanstack/react-virtual';
import { Columns3, Lightbulb } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { LinkButton, Loaded, roleOf, Row } from '../../ui/index.ts';
import { lessonAddress, replayAddress } from '../address.ts';
import { type Lane, type OutlineStep, useComparison } from '../comparison.ts';
import shared from '../shared.module.css';
import { StepDetail } from './StepDetail.tsx';
import { nameOf, StepLine } from './StepLine.tsx';
import styles from './steps.module.css';

/** The live steps of a job or a trajectory, each of which opens. It fills the remaining height of a flex column. */
export function Trajectory({ id }: { id: string }): ReactNode {
  return <Followed key={id} id={id} />;
}

function Followed({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useComparison([id])}>
      {({ lanes: [lane], steps: [steps = []], missing: [absent] }) =>
        lane && steps.length > 0 ? (
          <Steps key={lane.trajectory} lane={lane} steps={steps} />
        ) : (
          <p className={shared.absent}>{absent?.reason ?? 'No step has been taken.'}</p>
        )
      }
    </Loaded>
  );
}

function Steps({ lane, steps }: { lane: Lane; steps: OutlineStep[] }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<number[]>([]);
  const virtual = useVirtualizer({
    count: steps.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 28,
    overscan: 8,
    paddingStart: 4,
    paddingEnd: 4,
  });

  return (
    <div
      ref={scroller}
      role="region"
      aria-label={`Steps of ${lane.label}`}
      className={styles.trajectory}
      data-tone={roleOf(lane.label) ?? 'neutral'}
    >
      <div style={{ height: virtual.getTotalSize() }} />
      {virtual.getVirtualItems().map(({ index, start }) => {
        const step = steps[index];
        if (!step) return null;
        const { seq } = step;
        const open = opened.includes(seq);
        return (
          <div
            key={seq}
            ref={virtual.measureElement}
            data-index={index}
            data-open={open || undefined}
            className={styles.item}
            style={{ translate: `0 ${start}px` }}
          >
            <div className={styles.opener}>
              <button
                type="button"
                aria-expanded={open}
                aria-label={`Step ${seq}, ${nameOf(step)}: ${step.title}`}
                onClick={() => setOpened(open ? opened.filter((other) => other !== seq) : [...opened, seq])}
              />
              <StepLine lane={lane} steps={steps} step={step} />
            </div>
            {open && (
              <>
                <StepDetail lane={lane} step={step} />
                <Row gap={1} wrap style={{ padding: '0 var(--space-1) var(--space-2)' }}>
                  <LinkButton
                    variant="ghost"
                    size="small"
                    icon={Columns3}
                    href={replayAddress([lane.id], { lane: 0, seq })}
                  >
                    Open in Replay
                  </LinkButton>
                  <LinkButton
                    variant="ghost"
                    size="small"
                    icon={Lightbulb}
                    href={lessonAddress(lane.id, seq)}
                  >
                    Write a lesson from this step
                  </LinkButton>
                </Row>
              </>
            )}
          </div>
        );
      })}
    </div>
  );
}

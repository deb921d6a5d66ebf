import { type ReactNode, useEffect, useRef } from 'react';
import { isPrompt } from '../../../engine/trajectory/align.pure.ts';
import { roleOf, Spacer } from '../../ui/index.ts';
import { DEPARTURES } from '../lanes/standings.ts';
import type { Lanes } from '../lanes/useLanes.ts';
import { LaneTag } from '../LaneTag.tsx';
import shared from '../shared.module.css';
import type { Placed } from '../steps/StepDetail.tsx';
import { nameOf } from '../steps/StepLine.tsx';
import styles from './panels.module.css';

interface Props {
  lanes: Lanes;
  /** Leaves out all but the cursor's lane and the one that it is compared with. */
  narrowed: boolean;
  actions: (placed: Placed, lane: number) => ReactNode;
  children: (placed: Placed, against: Placed | undefined, lane: number) => ReactNode;
}

/** A column for the selected step of each lane. */
export function Columns({ lanes, narrowed, actions, children }: Props): ReactNode {
  const { comparison, selected, cursor, survey, row, options } = lanes;
  const placed = comparison.lanes.map((lane, index) => selected[index] && { lane, step: selected[index] });
  const leader = placed.findIndex(Boolean);
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    host.current
      ?.querySelector(':scope > [aria-current]')
      ?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [cursor.lane]);

  return (
    <div ref={host} className={shared.columns}>
      {comparison.lanes.map((lane, index) => {
        if (narrowed && index !== cursor.lane && index !== leader) return null;
        const own = placed[index];
        const standing = options.locked ? survey.standingAt(row, index) : undefined;
        const departure = standing && DEPARTURES[standing];
        // The leftmost step shows what the selected one lacks.
        const other = placed[index === leader ? cursor.lane : leader];
        const against = other !== own && other?.step.tool === own?.step.tool ? other : undefined;
        return (
          <section
            key={lane.trajectory}
            aria-label={`Selected step of lane ${index + 1}`}
            aria-current={(index === cursor.lane && placed.length > 1) || undefined}
            data-tone={roleOf(lane.label) ?? 'neutral'}
            tabIndex={0}
          >
            <header className={styles.heading}>
              <LaneTag lane={lane} />
              {own && (
                <>
                  <span className="muted truncate">
                    <span className="faint tabular">{own.step.seq} ·</span> {nameOf(own.step)}
                  </span>
                  {departure && (
                    <span className={styles.standing} title={departure.text}>
                      <departure.icon />
                      <span className="truncate">
                        {standing === 'outcome' && isPrompt(own.step) ? 'other text' : departure.text}
                      </span>
                    </span>
                  )}
                  <Spacer />
                  {actions(own, index)}
                </>
              )}
            </header>
            {own ? (
              children(own, against, index)
            ) : (
              <p className={shared.absent}>
                {standing === 'gap'
                  ? 'It took no such step.'
                  : lane.running
                    ? 'It has not come this far yet.'
                    : 'It had ended.'}
              </p>
            )}
          </section>
        );
      })}
    </div>
  );
}

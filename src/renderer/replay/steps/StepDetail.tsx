import { keepPreviousData, skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { StepDetail as Detail } from '../../../engine/trajectory/detail.ts';
import { argumentsOf, type TextField } from '../../../engine/trajectory/step.pure.ts';
import { harnessAddress } from '../../harnesses/address.ts';
import { client, formatCount, formatDuration, formatTokens, Loaded, Meter } from '../../ui/index.ts';
import type { Lane, OutlineStep } from '../comparison.ts';
import { flagsOf, MARKS } from './flags.ts';
import { Network } from './Network.tsx';
import { NoteCard } from './Notes.tsx';
import styles from './steps.module.css';
import { PagedText, Part, Text } from './Text.tsx';

/** Where a search found its text. */
export interface Match {
  query: string;
  field: TextField;
  offset: number;
}

export interface Placed {
  lane: Lane;
  step: OutlineStep;
}

const MOST_CHANGES = 50;

function useDetail(placed: Placed | undefined): UseQueryResult<Detail> {
  const input = placed && { trajectory: placed.lane.trajectory, seq: placed.step.seq };
  return useQuery({
    // A step changes once: when its call ends.
    queryKey: ['replay', 'step', input, placed?.step.unfinished],
    queryFn: input ? ({ signal }) => client.replay.step(input, { signal }) : skipToken,
    // Stepping would flicker otherwise.
    placeholderData: input && keepPreviousData,
    staleTime: Infinity,
    gcTime: 20_000,
  });
}

/** A call's arguments by name, with strings as they were meant and not as JSON escapes them. */
function namedArguments({ args }: Detail): Map<string, string> {
  const values = args.end < args.length ? {} : argumentsOf({ args: args.text });
  return new Map(
    Object.entries(values).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value, null, 2),
    ]),
  );
}

interface Props extends Placed {
  /** The step that it is compared with. */
  against?: Placed;
  match?: Match;
}

/** All that is known of a step. */
export function StepDetail({ lane, step, against, match }: Props): ReactNode {
  const query = useDetail({ lane, step });
  const other = useDetail(against).data;
  return (
    <Loaded query={query}>
      {(detail) => <Body key={detail.seq} lane={lane} detail={detail} other={other} match={match} />}
    </Loaded>
  );
}

function Body({
  lane,
  detail,
  other,
  match,
}: {
  lane: Lane;
  detail: Detail;
  other?: Detail;
  match?: Match;
}): ReactNode {
  const { seq, kind, marks = [], changes = [] } = detail;
  const named = namedArguments(detail);
  const otherNamed = other && namedArguments(other);
  const queryIn = (field: TextField): string | undefined =>
    match?.field === field ? match.query : undefined;
  const paged = (field: TextField, title: string, look?: 'failed' | 'prose' | 'thought'): ReactNode =>
    detail[field].length > 0 && (
      <PagedText
        key={match?.field === field ? match.offset : field}
        title={title}
        of={{ trajectory: lane.trajectory, seq, field }}
        first={detail[field]}
        look={look}
        against={other?.[field].text}
        query={queryIn(field)}
        offset={match?.field === field ? match.offset : 0}
      />
    );

  return (
    <div className={styles.detail}>
      <Figures lane={lane} detail={detail} />
      {detail.copied && <p className="faint small">Handed over as context. It did not happen again.</p>}
      {lane.notes.map((note) => note.seq === seq && <NoteCard key={note.id} note={note} />)}
      {flagsOf(lane)
        .get(seq)
        ?.map(
          ({ icon: Icon, tone, label, text }) =>
            (label === 'live' || label === 'drift') && (
              <p key={label} className={styles.flagged} data-tone={tone}>
                <Icon />
                {text}
              </p>
            ),
        )}
      {marks.map(({ kind: markKind, path }) => {
        const { icon: Icon, did } = MARKS[markKind];
        return (
          <div key={markKind + path} className={styles.entry}>
            <Icon color="var(--tone)" />
            <span className="faint">{did}</span>
            <span className="mono truncate" title={path}>
              {lane.kind === 'rollout' && lane.harness ? (
                <Link href={harnessAddress(lane.harness, { file: path })}>{path}</Link>
              ) : (
                path
              )}
            </span>
          </div>
        );
      })}
      {paged('reasoning', 'Reasoning', 'thought')}
      {paged('text', kind === 'call' || kind === 'message' ? 'Said' : 'Text', 'prose')}
      {named.size === 0 && paged('args', 'Arguments')}
      {Array.from(named, ([name, text]) => (
        <Part key={name} title={name} copy={text}>
          <Text text={text} against={otherNamed?.get(name)} query={queryIn('args')} />
        </Part>
      ))}
      {paged('output', detail.failed ? 'Output (failed)' : 'Output', detail.failed ? 'failed' : undefined)}
      {kind === 'call' && detail.output.length === 0 && (
        <p className="faint small">
          {!detail.unfinished
            ? 'No output.'
            : lane.running
              ? 'Running…'
              : 'The trajectory ends before this call did.'}
        </p>
      )}
      <Network lane={lane} seq={seq} />
      {changes.length > 0 && (
        <Part title="Files changed">
          {changes.slice(0, MOST_CHANGES).map(({ path, change }) => (
            <div key={path} className={styles.entry}>
              <span className="mono truncate" title={path}>
                {path}
              </span>
              <span className="faint">{change}</span>
            </div>
          ))}
          {changes.length > MOST_CHANGES && (
            <p className="faint small">And {formatCount(changes.length - MOST_CHANGES)} more.</p>
          )}
        </Part>
      )}
    </div>
  );
}

function Figures({
  lane: { context },
  detail: { usage, modelMs, ms },
}: {
  lane: Lane;
  detail: Detail;
}): ReactNode {
  const figures = Object.entries({
    model: modelMs ? formatDuration(modelMs) : undefined,
    tool: ms ? formatDuration(ms) : undefined,
    'tokens in': usage && formatTokens(usage.input) + (context ? ` of ${formatTokens(context)}` : ''),
    cached: usage?.cached ? formatTokens(usage.cached) : undefined,
    out: usage && formatTokens(usage.output),
  }).filter(([, value]) => value);
  if (figures.length === 0) return null;
  return (
    <div className={styles.part}>
      <div className={styles.facts}>
        {figures.map(([name, value]) => (
          <span key={name}>
            {name} <b>{value}</b>
          </span>
        ))}
      </div>
      {usage && context && <Meter label="Context used" value={usage.input} max={context} />}
    </div>
  );
}

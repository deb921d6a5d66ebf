import { keepPreviousData, skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { Fragment, type ReactNode, useState } from 'react';
import type { ShownRequest } from '../../../engine/study/compare/request.ts';
import { api, counted, Disclosure, formatCount, Loaded } from '../../ui/index.ts';
import shared from '../shared.module.css';
import type { Placed } from '../steps/StepDetail.tsx';
import steps from '../steps/steps.module.css';
import { Text } from '../steps/Text.tsx';
import styles from './panels.module.css';

export function hasRequest({ lane, step }: Placed): boolean {
  return lane.kind !== 'import' && (step.kind === 'call' || step.kind === 'message');
}

function useRequest(placed: Placed | undefined): UseQueryResult<ShownRequest> {
  const input =
    placed && hasRequest(placed) ? { trajectory: placed.lane.trajectory, seq: placed.step.seq } : undefined;
  return useQuery(
    api.replay.request.queryOptions({
      input: input ?? skipToken,
      placeholderData: input && keepPreviousData,
      staleTime: Infinity,
      gcTime: 20_000,
    }),
  );
}

interface PartProps {
  name: string;
  text: string;
  against: string | undefined;
  length?: number;
}

function Part({ name, text, against, length = text.length }: PartProps): ReactNode {
  const [open, setOpen] = useState(false);
  const summary = (
    <>
      {name}
      <span className="faint truncate" style={{ flex: 1, fontWeight: 400 }}>
        {text.slice(0, 120)}
      </span>
      {against !== undefined && against !== text && <span className={styles.standing}>differs</span>}
      <span className="faint tabular" title={counted(length, 'character')}>
        {formatCount(length)}
      </span>
    </>
  );
  return (
    <div className={steps.message}>
      <Disclosure summary={summary} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        {open && <Text text={text} against={against} />}
      </Disclosure>
    </div>
  );
}

const toolsOf = ({ tools }: ShownRequest): string =>
  tools
    .map(({ name, description, parameters }) => `${name}\n${description}\n${JSON.stringify(parameters)}`)
    .join('\n\n');

/** What the model was sent before a step, message by message. */
export function Request({ placed, against }: { placed: Placed; against: Placed | undefined }): ReactNode {
  const query = useRequest(placed);
  const other = useRequest(against).data;
  if (!hasRequest(placed)) {
    return (
      <p className={shared.absent}>
        {placed.lane.kind === 'import'
          ? 'An imported trajectory carries no requests.'
          : 'The model did not write this step. Choose a call or a reply.'}
      </p>
    );
  }
  // Lanes differ in length, so a message is compared with its equal if it has one, and else with the one in its place.
  const counterpart = (text: string, number: number): string | undefined =>
    other &&
    (other.messages.some((each) => each.text === text)
      ? text
      : (other.messages.find((each) => each.number === number)?.text ?? ''));

  return (
    <Loaded query={query}>
      {(request) => (
        <div className={steps.detail} style={{ gap: 'var(--space-2)' }}>
          <p className={steps.facts}>
            <b>{request.model}</b>
            {counted(request.messages.at(-1)?.number ?? 0, 'message')}
          </p>
          <Part
            name={counted(request.tools.length, 'tool')}
            text={toolsOf(request)}
            against={other && toolsOf(other)}
          />
          {request.messages.map(({ number, role, text, length }, index) => {
            const skipped = number - (request.messages[index - 1]?.number ?? 0) - 1;
            return (
              <Fragment key={number}>
                {skipped > 0 && (
                  <p className="faint small">
                    {counted(skipped, 'message')} not shown. The saved request has them all.
                  </p>
                )}
                <Part name={role} text={text} length={length} against={counterpart(text, number)} />
              </Fragment>
            );
          })}
        </div>
      )}
    </Loaded>
  );
}

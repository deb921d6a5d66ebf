import { createLogUpdate } from 'log-update';
import colors from 'picocolors';
import { formatSeconds, formatTokens, formatUsd } from '../../engine/figures.pure.ts';
import { describeActivity, describeCall } from '../../engine/models/activity.pure.ts';
import type { Progress } from '../../engine/study/progress.ts';
import { note, plain } from './output.ts';

const MOST_JOBS = 8;
/** Reading progress may take at most this share of the time, however large the study. */
const DUTY = 0.02;

export interface LiveProgress {
  /** Prints a line that stays, above the part that is redrawn. */
  note: (line: string) => void;
  stop(): void;
}

export function statusLine({ tasks, rollouts, stages, tokens, usd, models, secondsLeft }: Progress): string {
  const counts = Object.entries({ tasks, rollouts, stages }).filter(([, { total }]) => total > 0);
  return [
    ...counts.map(([name, { done, total }]) => `${name} ${done}/${total}`),
    `${formatTokens(tokens)} tokens`,
    usd && formatUsd(usd),
    ...describeActivity(models),
    secondsLeft && `about ${formatSeconds(Math.ceil(secondsLeft))} left`,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** Redraws in place on a terminal. In a log it adds a line now and then, when a job has finished. */
export function showProgress(read: () => Progress): LiveProgress {
  const redraw = process.stderr.isTTY ? createLogUpdate(process.stderr) : null;
  let logged = 0;
  let timer = setTimeout(tick, 200);

  function tick(): void {
    const started = performance.now();
    const progress = read();
    const done = progress.rollouts.done + progress.stages.done;
    if (redraw) redraw([...jobLines(progress), statusLine(progress)].join('\n'));
    else if (done > logged) note(statusLine(progress));
    logged = done;
    timer = setTimeout(tick, Math.max(redraw ? 200 : 2000, (performance.now() - started) / DUTY));
  }

  return {
    note(line) {
      redraw?.clear();
      note(line);
    },
    stop() {
      clearTimeout(timer);
      redraw?.clear();
      redraw?.done();
    },
  };
}

function jobLines({ running }: Progress): string[] {
  const lines = running
    .slice(0, MOST_JOBS)
    .map(
      ({ task, arm, kind, label, call }) =>
        `  ${task} · ${arm} · ${kind === label ? kind : `${kind} ${label}`}${call ? ` · ${describeCall(call)}` : ''}`,
    );
  if (running.length > MOST_JOBS) lines.push(`  and ${running.length - MOST_JOBS} more`);
  return lines.map((line) => colors.dim(plain(line)));
}

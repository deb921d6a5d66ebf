import { clsx } from 'clsx';
import {
  Bot,
  ChevronRight,
  CircleX,
  FileDiff,
  FilePlus,
  FileText,
  Info,
  type LucideIcon,
  MessageSquare,
  Pencil,
  Search,
  Settings2,
  BookOpen,
  Terminal,
  User,
  Wrench,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { SHELL_TOOL } from '../../../engine/trajectory/align.pure.ts';
import type { StepKind } from '../../../engine/trajectory/step.pure.ts';
import { harnessAddress } from '../../harnesses/address.ts';
import { counted, formatCount, formatDuration, Spinner } from '../../ui/index.ts';
import type { Lane, OutlineStep } from '../comparison.ts';
import { NewWords } from '../Marked.tsx';
import { flagsOf, MARKS } from './flags.ts';
import { nestingOf } from './nesting.ts';
import styles from './steps.module.css';

const KINDS: Record<StepKind, [LucideIcon, string]> = {
  system: [Settings2, 'system'],
  user: [User, 'user'],
  message: [MessageSquare, 'reply'],
  notice: [Info, 'notice'],
  call: [Wrench, 'call'],
};

const TOOLS: [RegExp, LucideIcon][] = [
  [SHELL_TOOL, Terminal],
  [/^(read|view)/i, FileText],
  [/^write/i, FilePlus],
  [/edit|patch|change/i, Pencil],
  [/search|grep|glob/i, Search],
  [/^skill$/, BookOpen],
  [/^task$|agent/i, Bot],
];

const DEEPEST_SHOWN = 6;

export function nameOf({ kind, tool }: { kind: StepKind; tool?: string | null }): string {
  return tool ?? KINDS[kind][1];
}

interface Props {
  lane: Lane;
  steps: readonly OutlineStep[];
  step: OutlineStep;
  /** A like step's title. The words that it lacks are marked. */
  against?: string;
  /** Makes a step that started a subagent one that opens and shuts. */
  subagent?: { open: boolean; toggle: () => void };
}

/** A step in one line. */
export function StepLine({ lane, steps, step, against, subagent }: Props): ReactNode {
  const { seq, kind, tool, title, failed, unfinished, marks, changes, ms } = step;
  const { depths, descendants } = nestingOf(steps);
  const [depth = 0, nested = 0] = [depths[seq - 1], descendants[seq - 1]];
  const toolIcon = tool ? TOOLS.find(([pattern]) => pattern.test(tool))?.[1] : undefined;
  const Icon = failed ? CircleX : (toolIcon ?? KINDS[kind][0]);
  const harness = lane.kind === 'rollout' ? lane.harness : null;

  return (
    <span className={styles.line} data-failed={failed || undefined} data-copied={step.copied || undefined}>
      <span className={styles.seq}>{seq}</span>
      {depth > 0 && (
        <span className={styles.nesting} style={{ width: Math.min(depth, DEEPEST_SHOWN) * 10 - 4 }} />
      )}
      {unfinished && lane.running ? (
        <Spinner />
      ) : (
        <Icon className={styles.icon} aria-label={failed ? 'Failed' : undefined} />
      )}
      <span className={clsx(styles.tool, 'truncate')} data-known={!tool || !!toolIcon || undefined}>
        {nameOf(step)}
      </span>
      <span className={clsx(styles.title, 'truncate', kind === 'call' && 'mono')} title={title}>
        {against === undefined ? title : <NewWords text={title} against={against} />}
      </span>
      {nested > 0 && subagent && (
        <button
          type="button"
          tabIndex={-1}
          className={styles.twisty}
          aria-expanded={subagent.open}
          title={`${subagent.open ? 'Hide' : 'Show'} the subagent’s ${counted(nested, 'step')}`}
          onClick={subagent.toggle}
        >
          <ChevronRight />
          {formatCount(nested)}
        </button>
      )}
      {marks.map(({ kind: markKind, path }) => {
        const { icon: MarkIcon, did } = MARKS[markKind];
        const look = { className: styles.flag, title: `${did}: ${path}` };
        const content = (
          <>
            <MarkIcon />
            <span>{markKind}</span>
          </>
        );
        return harness ? (
          <Link key={markKind + path} {...look} tabIndex={-1} href={harnessAddress(harness, { file: path })}>
            {content}
          </Link>
        ) : (
          <span key={markKind + path} {...look}>
            {content}
          </span>
        );
      })}
      {flagsOf(lane)
        .get(seq)
        ?.map(({ icon: FlagIcon, tone, label, text }) => (
          <span key={label} className={styles.flag} data-tone={tone} title={text}>
            <FlagIcon />
            <span>{label}</span>
          </span>
        ))}
      {changes > 0 && (
        <FileDiff>
          <title>{`Changed ${counted(changes, 'file')}`}</title>
        </FileDiff>
      )}
      <span className={styles.time}>{ms ? formatDuration(ms) : ''}</span>
    </span>
  );
}

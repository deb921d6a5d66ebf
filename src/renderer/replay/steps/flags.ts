import {
  Bot,
  FileCode,
  GitFork,
  Globe,
  type LucideIcon,
  ShieldBan,
  BookOpen,
  StickyNote,
  TriangleAlert,
  Plug,
} from 'lucide-react';
import type { Mark } from '../../../engine/trajectory/step.pure.ts';
import { counted, type Tone } from '../../ui/index.ts';
import type { Lane } from '../comparison.ts';

export const MARKS: Record<Mark['kind'], { icon: LucideIcon; did: string }> = {
  skill: { icon: BookOpen, did: 'Skill loaded' },
  script: { icon: FileCode, did: 'Script ran' },
  subagent: { icon: Bot, did: 'Subagent started' },
  hook: { icon: Plug, did: 'Hook fired' },
};

/** Something that is known about a step from outside its trajectory. */
export interface Flag {
  icon: LucideIcon;
  tone: Tone;
  label: 'note' | 'network' | 'blocked' | 'live' | 'drift';
  text: string;
}

const byLane = new WeakMap<Lane, Map<number, Flag[]>>();

/** By `seq`. */
export function flagsOf(lane: Lane): ReadonlyMap<number, Flag[]> {
  const known = byLane.get(lane);
  if (known) return known;

  const flags = new Map<number, Flag[]>();
  const add = (seq: number, flag: Flag): void => {
    const others = flags.get(seq) ?? [];
    if (!others.some(({ label }) => label === flag.label)) flags.set(seq, [...others, flag]);
  };
  for (const { seq, text } of lane.notes)
    add(seq, { icon: StickyNote, tone: 'neutral', label: 'note', text });
  for (const { seq, requests, refused } of lane.network) {
    const text = counted(requests, 'network request');
    add(
      seq ?? 1,
      refused > 0
        ? { icon: ShieldBan, tone: 'failure', label: 'blocked', text: `${refused} of ${text} blocked` }
        : { icon: Globe, tone: 'neutral', label: 'network', text },
    );
  }
  if (lane.fork) {
    const { label, liveFrom, drifts } = lane.fork;
    if (liveFrom)
      add(liveFrom, {
        icon: GitFork,
        tone: 'neutral',
        label: 'live',
        text: `Forked here. Earlier replies are those that ${label} got.`,
      });
    for (const { step: seq, recordedStep } of drifts) {
      const text = `The call was replayed, but its output is not the one on record at step ${recordedStep} of ${label}.`;
      add(seq, { icon: TriangleAlert, tone: 'warning', label: 'drift', text });
    }
  }
  byLane.set(lane, flags);
  return flags;
}

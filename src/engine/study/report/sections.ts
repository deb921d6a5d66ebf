import {
  formatPoints,
  formatScore,
  formatSeconds,
  formatStanding,
  formatTokens,
  formatUsd,
} from '../../figures.pure.ts';
import { describePolicy } from '../../sandbox/egress/policy.pure.ts';
import { counted } from '../../text.pure.ts';
import type { StudySummary } from '../view.ts';
import type { ArmReport } from './arms.ts';
import { type Difference, FEWEST_TO_TELL } from './differences.ts';
import type { Section, Table } from './page.pure.ts';
import { plotsOf } from './plots.ts';
import { publishedSection } from './published.ts';
import type { Report } from './report.ts';

/** A table of figures, each row led by its arm. A column that is false is left out. */
function byArm<Row extends { arm: string }>(
  rows: readonly Row[],
  figures: Record<string, false | ((row: Row) => string | number)>,
): Table {
  const shown = Object.entries(figures).flatMap(([title, cell]) => (cell ? [{ title, cell }] : []));
  return {
    columns: [{ title: 'arm' }, ...shown.map(({ title }) => ({ title, figure: true }))],
    rows: rows.map((row) => [row.arm, ...shown.map(({ cell }) => cell(row).toLocaleString('en-US'))]),
  };
}

const NONE = { mean: null, graded: 0, ungraded: 0 };

/** For a figure that has no simple range, and would otherwise speak of the graded alone. */
const onceGraded = ({ ungraded }: ArmReport, score: number | null): string =>
  formatScore(ungraded ? null : score);

const decimal = (value: number | null): string => value?.toFixed(1) ?? '–';

/** The least that says how a study came out. It leaves out two counts while they are 0, to fit a terminal. */
export function summarySections(report: Report): Section[] {
  return [scores(report, 'short'), ...(report.differences.length ? [differences(report)] : [])];
}

export function allSections(report: Report): Section[] {
  const plots = plotsOf(report);
  return [
    scores(report, 'full'),
    report.differences.length > 0 && differences(report),
    budget(report),
    plots.length > 0 && { title: 'Plots', plots },
    streams(report),
    domains(report),
    search(report),
    effort(report),
    spending(report),
    reviews(report),
    publishedSection(report.suiteFormat),
    { title: 'Conditions', notes: report.conditions },
    report.departures.length > 0 && {
      title: 'Where this departs from the reference release',
      notes: [...report.departures],
    },
  ].filter((section): section is Section => Boolean(section));
}

function scores({ arms, suiteFormat }: Report, length: 'short' | 'full'): Section {
  const full = length === 'full';
  return {
    title: 'Scores',
    table: byArm(arms, {
      requested: (arm) => arm.requested,
      completed: (arm) => arm.completed,
      delivered: (arm) => arm.delivered,
      graded: (arm) => arm.graded,
      contaminated: (full || arms.some((arm) => arm.contaminated)) && ((arm) => arm.contaminated),
      accepted: (full || arms.some((arm) => arm.reviewed)) && ((arm) => (arm.reviewed ? arm.accepted : '–')),
      score: formatStanding,
      'all-pass': suiteFormat === 'lab' && ((arm) => formatStanding({ ...arm, mean: arm.allPass })),
      pooled: suiteFormat === 'jobbench' && ((arm) => onceGraded(arm, arm.pooled)),
      tokens: (arm) => formatTokens(arm.tokens),
      cost: (arm) => formatUsd(arm.usd),
    }),
    notes: arms.some(({ graded, ungraded }) => graded && ungraded)
      ? ['A range is what the mean could be, whatever the results with no grade would score.']
      : [],
  };
}

function differences({ differences: rows, against }: Report): Section {
  return {
    title: `Against ${against}`,
    table: byArm(rows, {
      'paired tasks': ({ n }) => n,
      points: ({ mean, ungraded }) => formatPoints(ungraded ? null : mean),
      '95% interval': ({ low, high }) =>
        low === null ? '–' : `${formatPoints(low)} to ${formatPoints(high)}`,
      wins: ({ wins }) => wins,
      losses: ({ losses }) => losses,
    }),
    notes: [
      ...rows.flatMap(remarksOn),
      ...(rows.length > 1 ? [`The intervals are widened so that all ${rows.length} hold at once.`] : []),
    ],
  };
}

function remarksOn({ arm, against, n, low, clear, noise, ungraded }: Difference): string[] {
  const why = n < FEWEST_TO_TELL ? `: that takes at least ${FEWEST_TO_TELL}` : '';
  const missing =
    ungraded && n
      ? ` The interval allows for any score in the ${counted(ungraded, 'task')} with a grade missing.`
      : '';
  const verdict = clear
    ? `${arm} scores ${(low ?? 0) > 0 ? 'above' : 'below'} ${against}.${missing}`
    : `The data (${counted(n, 'task')}) cannot tell ${arm} from ${against}${why}.${missing}`;
  if (!noise.mean) return [verdict];
  return [
    `${verdict} In ${counted(noise.n, 'pair')} its harness was unchanged; the ${formatPoints(noise.mean)} points there come from sampling, not from an edit.`,
  ];
}

function budget({ budget: equal }: Report): Section | null {
  if (!equal) return null;
  return {
    title: `At an equal budget of ${equal.unit === 'usd' ? formatUsd(equal.amount) : `${formatTokens(equal.amount)} tokens`}`,
    table: byArm(equal.arms, {
      'tasks afforded': ({ tasks }) => tasks,
      'the rest as 0': ({ score }) => formatScore(score),
    }),
  };
}

function streams({ arms }: Report): Section | null {
  const seeds = arms[0]?.streams.map(({ seed }) => seed) ?? [];
  if (seeds.length < 2) return null;
  const ofSeed = (seed: number | null) => (arm: ArmReport) =>
    formatStanding(arm.streams.find((each) => each.seed === seed) ?? NONE);
  return {
    title: 'Streams',
    table: byArm(arms, {
      ...Object.fromEntries(seeds.map((seed) => [`seed ${String(seed)}`, ofSeed(seed)])),
      mean: (arm) => onceGraded(arm, arm.streamMean),
      SD: (arm) => decimal(arm.streamSd === null || arm.ungraded ? null : arm.streamSd * 100),
    }),
  };
}

function domains({ arms }: Report): Section | null {
  const names = arms[0]?.domains.map(({ domain }) => domain) ?? [];
  if (names.length < 2) return null;
  const cell = (arm: ArmReport, name: string): string => {
    const standing = arm.domains.find(({ domain }) => domain === name) ?? NONE;
    return `${formatStanding(standing)} (${standing.graded.toLocaleString('en-US')})`;
  };
  return {
    title: 'Domains',
    table: {
      columns: [{ title: 'domain (tasks graded)' }, ...arms.map(({ arm }) => ({ title: arm, figure: true }))],
      rows: [
        ...names.map((name) => [name, ...arms.map((arm) => cell(arm, name))]),
        ['macro average', ...arms.map((arm) => onceGraded(arm, arm.macro))],
      ],
    },
  };
}

function search({ arms }: Report): Section | null {
  const searching = arms.filter(({ stages, regret }) => Object.values(stages).some(Boolean) || regret.n);
  if (searching.length === 0) return null;
  return {
    title: 'Stages',
    table: byArm(searching, {
      edited: ({ stages }) => stages.edited,
      kept: ({ stages }) => stages.kept,
      'fell back': ({ stages }) => stages.fellBack,
      'stand-ins adopted': ({ fallbacks }) => fallbacks,
      'selector regret': ({ regret }) =>
        regret.mean === null ? '–' : `${decimal(regret.mean * 100)} over ${counted(regret.n, 'task')}`,
    }),
  };
}

function effort({ arms, createdAt, endedAt, imported }: Report): Section {
  const elapsed = !imported && endedAt && formatSeconds((Date.parse(endedAt) - Date.parse(createdAt)) / 1000);
  return {
    title: 'Effort',
    table: byArm(arms, {
      turns: (arm) => decimal(arm.turns),
      'tool calls': (arm) => decimal(arm.toolCalls),
      'tool errors': (arm) => formatScore(arm.toolErrorRate),
      'time in jobs': (arm) => formatSeconds(arm.seconds),
    }),
    notes: [
      `Turns and calls are means over adopted rollouts.${elapsed ? ` The study took ${elapsed} from start to end.` : ''}`,
    ],
  };
}

function spending({ arms, tokens, usd, judging }: Report): Section {
  const roles = ['solver', 'improver', 'selector', 'reflector'] as const;
  const priced = arms.some((arm) => roles.some((role) => arm.roles[role].usd));
  const cell = (spent: Pick<Report, 'tokens' | 'usd'>): string =>
    priced && spent.usd !== null
      ? `${formatTokens(spent.tokens)} · ${formatUsd(spent.usd)}`
      : formatTokens(spent.tokens);
  return {
    title: priced ? 'Tokens and cost by role' : 'Tokens by role',
    table: byArm(
      arms,
      Object.fromEntries(roles.map((role) => [role, (arm: ArmReport) => cell(arm.roles[role])])),
    ),
    notes: [
      `Each arm counts the base rollouts that it shares.${tokens === null ? '' : ` The study, which ran those once, used ${cell({ tokens, usd })}.`}`,
      ...(judging
        ? [`Judging, now by ${judging.model}, used ${cell(judging)} more, which no arm counts.`]
        : []),
    ],
  };
}

function reviews({ arms }: Report): Section | null {
  if (!arms.some(({ reviewed }) => reviewed)) return null;
  return {
    title: 'Reviewed by a person',
    table: byArm(arms, {
      reviewed: (arm) => arm.reviewed,
      accepted: (arm) => arm.accepted,
      'critical errors': (arm) => arm.critical,
      'cost per accepted': (arm) => (arm.accepted ? formatUsd(arm.usdPerAccepted) : '–'),
    }),
  };
}

/** The line under a study's name. */
export function factsOf({
  id,
  status,
  solver,
  scripted,
  sandbox,
  egress,
  imported,
}: Omit<StudySummary, 'arms'>): string {
  const where = imported ? 'imported, read-only' : `${sandbox} sandbox, egress ${describePolicy(egress)}`;
  return [id, status, scripted ? `${solver} (scripted)` : solver, where].join(' · ');
}

import type { Section } from './page.pure.ts';

const SUITES: Partial<Record<string, { title: string; column: number }>> = {
  workbuddy: { title: 'WorkBuddy-Bench', column: 0 },
  jobbench: { title: 'JobBench', column: 1 },
  lab: { title: 'Harvey LAB (Partial)', column: 2 },
};

/** For each suite in turn: base, k=1, and the further gain at k=5. */
const FIGURES = {
  'Gemini 3.5 Flash, OpenCode': [
    [72.4, 77.5, 3.3],
    [31.5, 36.0, 3.0],
    [79.9, 81.9, 2.6],
  ],
  'Gemini 3.5 Flash, Codex': [
    [74.5, 77.5, 2.9],
    [33.9, 35.3, 4.2],
    [71.6, 75.6, 2.9],
  ],
  'GLM-5, OpenCode': [
    [64.2, 75.7, 3.9],
    [20.6, 24.2, 4.2],
    [59.6, 71.4, 6.7],
  ],
  'GLM-5, Codex': [
    [64.4, 75.3, 3.0],
    [23.6, 24.8, 3.1],
    [58.1, 65.9, 4.8],
  ],
};

/** The paper's figures for a suite that it used. */
export function publishedSection(suiteFormat: string): Section | null {
  const suite = SUITES[suiteFormat];
  if (!suite) return null;
  return {
    title: `Published, not measured here: ${suite.title}`,
    notes: [
      'From summaries of Xu et al., “Harness²: Recursive Agent Harnessing for an Open World”, arXiv:2610.14224. ' +
        'Its test split is not public, and its editor, selector and judge are not this study’s.',
    ],
    table: {
      columns: [
        { title: 'solver, executor' },
        ...['base', 'k=1', 'more at k=5'].map((title) => ({ title, figure: true })),
      ],
      rows: Object.entries(FIGURES).map(([solver, suites]) => [
        solver,
        ...(suites[suite.column] ?? []).map((figure, index) =>
          index < 2 ? `${figure.toFixed(1)}%` : `+${figure.toFixed(1)}`,
        ),
      ]),
    },
  };
}

import { distinctiveValues, type Value } from './distinctive.ts';
import { pathsOf, type Harness } from './harness.pure.ts';
import type { Problem } from './problem.pure.ts';

/** The distinctive values of one task, in a spelling that ignores how each was formatted. */
export type TaskValues = ReadonlySet<string>;

/** A set holds at most 2^24 entries, and this many already take about 400 MB. */
const MAX_VALUES = 5_000_000;

const VALUES_SHOWN = 3;

/** Indexes a task's inputs and deliverables. Past the limit the later texts are left out. */
export function taskValues(texts: Iterable<string>): TaskValues {
  const values = new Set<string>();
  for (const text of texts) {
    for (const { key } of distinctiveValues(text, 'data')) {
      if (values.add(key).size >= MAX_VALUES) return values;
    }
  }
  return values;
}

/** Each line of `after` that holds one of the task's values which `before` did not hold anywhere. */
export function valueProblems(values: TaskValues, before: Harness, after: Harness): Problem[] {
  // A phrase whose every word the harness also uses in lower case is a term, such as "Duplicate Rows".
  const plainWords = new Set([...after.values()].join(' ').match(/(?<= )[a-z]+(?=[\s,;:]|\.\s)/g));
  const isTerm = (key: string): boolean => key.split(' ').every((word) => plainWords.has(word));
  const valuesIn = (text: string): Value[] =>
    Array.from(distinctiveValues(text, 'harness')).filter(({ key }) => values.has(key) && !isTerm(key));
  const inherited = new Set([...before.values()].flatMap(valuesIn).map(({ key }) => key));

  return pathsOf(after)
    .filter((path) => after.get(path) !== before.get(path))
    .flatMap((path) =>
      (after.get(path) ?? '').split('\n').flatMap((line, index): Problem | [] => {
        const found = new Set(
          valuesIn(line).flatMap(({ key, text }) => (inherited.has(key) ? [] : `"${text}"`)),
        );
        if (found.size === 0) return [];
        const shown = [...found].slice(0, VALUES_SHOWN).join(', ');
        const message = `This line holds ${shown}, from this task's own data. A harness must work for other tasks too: say how to find or compute the value, or use a made-up example.`;
        return { path, line: index + 1, rule: 'task-value', message };
      }),
    );
}

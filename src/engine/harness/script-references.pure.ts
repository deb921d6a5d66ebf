import { closest, distance } from 'fastest-levenshtein';
import type { Harness } from './harness.pure.ts';
import type { Problem } from './problem.pure.ts';

/** A command that runs a harness script. It captures the path from the working folder. */
const RUNS_SCRIPT =
  /\bpython3?(?: +-\w+)* +["']?(?:\.\/|\/workspace\/)?((?:(?:\.\w+\/)?skills?\/[\w-]+\/)?scripts\/[\w.-]+\.py)\b/g;

/** Each place where the file at `path` tells the agent to run a script that the harness lacks. */
export function scriptReferenceProblems(harness: Harness, path: string): Problem[] {
  const lines = (harness.get(path) ?? '').split('\n');
  const seen = new Set<string>();

  return lines.flatMap((line, index) =>
    Array.from(line.matchAll(RUNS_SCRIPT)).flatMap(([, script = '']): Problem | [] => {
      if (harness.has(script) || seen.has(script)) return [];
      seen.add(script);

      const problem = { path, line: index + 1, rule: 'script-reference' } as const;
      const cause = `This runs ${script}, but the harness has no such file.`;
      const meant = meantScript(harness, script, path);
      if (!meant) return { ...problem, message: `${cause} Write that script, or remove the command.` };

      const text = lines
        .join('\n')
        .replace(RUNS_SCRIPT, (command, found) =>
          found === script ? command.replace(script, meant) : command,
        );
      return {
        ...problem,
        message: `${cause} Commands start in the working folder, so write the whole path: ${meant}`,
        fix: { title: `Run ${meant}`, edits: [{ path, text }] },
      };
    }),
  );
}

/** The skill's own script of that name, else any script of that name, else one spelt nearly the same. */
function meantScript(harness: Harness, script: string, from: string): string | undefined {
  const ending = script.slice(script.lastIndexOf('scripts/'));
  const own = from.replace(/SKILL\.md$/, ending);
  const scripts = [...harness.keys()].filter((path) => path.endsWith('.py'));
  if (scripts.length === 0) return undefined;
  const nearest = closest(script, scripts);
  return (
    scripts.find((path) => path === own) ??
    scripts.find((path) => path.endsWith(ending)) ??
    (distance(script, nearest) <= 2 ? nearest : undefined)
  );
}

import { isUtf8 } from 'node:buffer';
import { textOf, type Files } from '../files.ts';
import { withNewlines } from '../text.pure.ts';
import type { Harness } from './harness.pure.ts';
import { pathProblems } from './paths.pure.ts';
import type { Problem, Rule } from './problem.pure.ts';
import type { Surface } from './surface.pure.ts';

const MAX_FILES = 500;
const MAX_FILE_KB = 256;
const MAX_TOTAL_KB = 4096;

/** What Git, Python, editors and operating systems leave in a folder. */
const LITTER =
  /(^|\/)(\.git|\.github|\.idea|\.vscode|__pycache__|__MACOSX|node_modules|\.git(ignore|attributes|keep)|\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*)(\/|$)|\.(pyc|swp)$|~$/i;

/** What a repository says about itself. No agent reads it. */
const ABOUT = /^(README|LICEN[CS]E|NOTICE)(\.md|\.txt)?$/i;

export interface CheckedHarness {
  harness: Harness;
  problems: Problem[];
}

/**
 * The harness that some files amount to, with a problem for each that was kept out of it.
 * It is not validated yet, so that `autotrigger` can run first.
 */
export function harnessFrom(surface: Surface, files: Files): CheckedHarness {
  const placeholders = new Set(surface.placeholderFolders.map((folder) => `${folder}/README.md`));
  const kept = [...files]
    .filter(([path]) => !LITTER.test(path) && !ABOUT.test(path) && !placeholders.has(path))
    .sort(([a], [b]) => (a < b ? -1 : 1));

  const harness = new Map<string, string>(
    surface.mayBeBlank ? surface.alwaysOn.map((path) => [path, '']) : [],
  );
  const problems: Problem[] = [];
  const refuse = (path: string, rule: Rule, message: string): void => {
    problems.push({ path, line: 1, rule, message });
  };

  const totalKb = kept.reduce((sum, [, { bytes }]) => sum + bytes.length, 0) / 1024;
  if (kept.length === 0) {
    refuse('.', 'empty', `The harness has no files. It needs at least ${surface.alwaysOn[0]}.`);
  } else if (kept.length > MAX_FILES || totalKb > MAX_TOTAL_KB) {
    const found = `This has ${kept.length} files and ${Math.ceil(totalKb)} KB`;
    const limit = `a harness may have ${MAX_FILES} files and ${MAX_TOTAL_KB} KB`;
    refuse('.', 'limit', `${found}, and ${limit}. Keep only instructions and scripts in it, not data.`);
  } else {
    for (const [path, { bytes }] of kept) {
      if (bytes.length > MAX_FILE_KB * 1024) {
        refuse(path, 'limit', `This file is over the limit of ${MAX_FILE_KB} KB. Shorten it, or remove it.`);
      } else if (!isUtf8(bytes) || bytes.includes(0)) {
        refuse(path, 'encoding', 'This file is not UTF-8 text. Save it as UTF-8, or remove it.');
      } else {
        harness.set(path, tidy(path, textOf(bytes)));
      }
    }
  }

  const offSurface = pathProblems(surface, harness).filter(({ rule }) => rule === 'off-surface');
  for (const { path } of offSurface) harness.delete(path);
  return { harness, problems: [...problems, ...offSurface] };
}

function tidy(path: string, text: string): string {
  const unix = withNewlines(text).replace(/^\uFEFF+/, '');
  if (!/\/(SKILL|AGENT)\.md$/.test(path)) return unix;
  // Executors look for frontmatter on the very first line, and YAML takes a no-break space for a letter.
  return unix.trimStart().replace(/^---[^]*?\n---/, (frontmatter) => frontmatter.replaceAll('\u00A0', ' '));
}

import { posix } from 'node:path';
import { protects } from '../../method/results/change/exclusions.ts';

const isTest = protects([
  ...['**/test', '**/tests', '**/__tests__', '**/spec', '**/testdata', '**/__snapshots__'],
  ...['test_*', '*_test.*', '*_spec.*', '*.test.*', '*.spec.*', '**/conftest.py', '**/test.*', '**/tests.*'],
]);
/** Letter case tells `LedgerTest.java` from `latest.java`. */
const TEST_CLASS = /[a-z]Tests?\.\w+$/;

/** The files that a change could alter to pass its checks without doing the task: tests, and what a check names. */
export function guardedFiles(
  paths: readonly string[],
  checks: readonly string[],
  freed: readonly string[],
): string[] {
  const words = checks.flatMap((check) => [
    ...check.split(/[\s'"=:;|&<>()]+/),
    ...Array.from(check.matchAll(/(['"])(.+?)\1/g), ([, , quoted = '']) => quoted),
  ]);
  const named = new Set(words.map((word) => posix.normalize(word).normalize()));
  const isFreed = protects(freed);
  return paths.filter((path) => (isTest(path) || TEST_CLASS.test(path) || named.has(path)) && !isFreed(path));
}

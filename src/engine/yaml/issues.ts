import type { z } from 'zod';
import { suggest } from '../suggest.ts';

type Issue = z.core.$ZodIssue;

const SHAPES: Partial<Record<string, string>> = {
  array: 'a list, such as [a, b]',
  object: 'a set of settings, such as { name: value }',
  record: 'a set of settings, such as { name: value }',
  int: 'a whole number',
  number: 'a number',
  string: 'text',
  boolean: 'true or false',
};

/** Zod's findings in plain words. Each completes a sentence whose subject is the setting. */
export const phraseIssue: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'is missing' : `must be ${SHAPES[issue.expected] ?? issue.expected}`;
    case 'invalid_value': {
      const typed = typeof issue.input === 'string' ? issue.input : JSON.stringify(issue.input ?? '');
      return `cannot be "${typed}". ${suggest(typed, issue.values.map(String))}`;
    }
    case 'too_small':
      if (issue.origin === 'array' || issue.origin === 'string') return 'cannot be empty';
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return `${issue.origin === 'array' || issue.origin === 'string' ? 'can have a length of' : 'can be'} at most ${issue.maximum}`;
    default:
      return undefined;
  }
};

/** For a value that fits no alternative, the issues of the one whose shape it has. */
export function flattenIssue(issue: Issue): Issue[] {
  if (issue.code === 'invalid_key') return issue.issues.map((inner) => ({ ...inner, path: issue.path }));
  if (issue.code !== 'invalid_union') return [issue];
  const isOtherShape = (issues: Issue[]): boolean =>
    issues.some(({ code, path }) => code === 'invalid_type' && path.length === 0);
  const closest = issue.errors.findLast((issues) => !isOtherShape(issues)) ?? issue.errors[0] ?? [];
  return closest.flatMap((inner) => flattenIssue({ ...inner, path: [...issue.path, ...inner.path] }));
}

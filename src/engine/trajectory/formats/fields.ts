import { z } from 'zod';

// Logs differ from one version of a program to the next, so a detail that does not fit is dropped, not refused.

export function maybe<T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> {
  return schema.optional().catch(undefined);
}

/** ATIF's own validator takes digits in quotes for a number, and so does this. */
const numeric = (value: unknown): unknown =>
  typeof value === 'string' && value.trim() ? Number(value) : value;

export const count = z.preprocess(numeric, z.int().nonnegative());
export const amount = z.preprocess(numeric, z.number().nonnegative());

export const maybeText = maybe(z.string());
export const maybeCount = maybe(count);
export const maybeAmount = maybe(amount);

const LAST_DATE = Date.UTC(9999, 0);

/** Milliseconds since 1970. */
export const maybeTime = maybe(z.number().min(0).max(LAST_DATE).transform(Math.round));

/** The same, from ISO 8601. A time with no zone is UTC, so that a file reads alike everywhere. */
export const maybeDate = z
  .preprocess((text) => {
    if (typeof text !== 'string') return undefined;
    return Date.parse(/[T ][\d:.]+$/.test(text) ? `${text}Z` : text);
  }, maybeTime)
  .optional();

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A string as it stands, and any other value as JSON. */
export function asText(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** The text of a message or a result, which may be a list of parts. An attachment is named, and never opened. */
export function contentText(content: unknown): string {
  return Array.isArray(content) ? content.map(partText).join('\n') : asText(content);
}

function partText(part: unknown): string {
  if (!isObject(part)) return asText(part);
  if (typeof part.text === 'string') return part.text;
  const type = asText(part.type);
  if (!/image|audio/.test(type)) return asText(part);
  const path = isObject(part.source) ? asText(part.source.path) : '';
  return path && !path.startsWith('data:') ? `[${type}: ${path}]` : `[${type}]`;
}

export function firstProblem({ issues: [issue] }: z.ZodError): string {
  return [issue?.path.join('.'), issue?.message].filter(Boolean).join(': ');
}

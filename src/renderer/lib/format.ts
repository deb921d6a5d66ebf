// Each formatter shows an unknown value as a dash, never as zero.
import { formatSeconds } from '../../engine/figures.pure.ts';

export * from '../../engine/figures.pure.ts';
export { counted, listed } from '../../engine/text.pure.ts';

type Maybe = number | null | undefined;

const UNKNOWN = '–';

function formatter(format: (value: number) => string): (value: Maybe) => string {
  return (value) => (typeof value === 'number' && Number.isFinite(value) ? format(value) : UNKNOWN);
}

function numbers(options: Intl.NumberFormatOptions): (value: number) => string {
  let format: Intl.NumberFormat | undefined;
  return (value) => (format ??= new Intl.NumberFormat('en', options)).format(value).replace('-', '−');
}

/** 12,345 */
export const formatCount = formatter(numbers({ maximumFractionDigits: 0 }));

/** Milliseconds since the epoch, as the user's locale writes a date and time. */
export const formatTime = formatter((time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
);

/** Milliseconds since the epoch as just now, 5 min ago, 3 h ago, 2 d ago, and after a month the date. */
export const formatAgo = formatter((time) => {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  if (minutes < 30 * 24 * 60) return `${Math.floor(minutes / (24 * 60))} d ago`;
  return new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium' });
});

/** Milliseconds as 340 ms, 4.2 s or 6 min */
export const formatDuration = formatter((ms) =>
  ms < 1000 ? `${Math.floor(ms)} ms` : formatSeconds(ms / 1000),
);

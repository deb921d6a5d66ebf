import { expect, onTestFinished, test, vi } from 'vitest';
import { Stopwatch } from '../../src/engine/models/stopwatch.ts';

const MINUTE = 60_000;

function started() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  return new Stopwatch();
}

test('writing is charged in full, a stall for a minute, and loading not at all', () => {
  const stopwatch = started();
  vi.advanceTimersByTime(MINUTE / 2);
  stopwatch.see({ phase: 'loading' });
  expect(stopwatch.ms).toBe(0);

  vi.advanceTimersByTime(20 * MINUTE);
  expect(stopwatch.ms).toBe(MINUTE);

  for (let second = 0; second < 180; second++) {
    stopwatch.see({ phase: 'generating' });
    vi.advanceTimersByTime(1000);
  }
  expect(stopwatch.ms).toBe(4 * MINUTE);
});

test('it gives up an hour after the last sign of the model', () => {
  const stopwatch = started();
  vi.advanceTimersByTime(59 * MINUTE);
  stopwatch.see({ phase: 'generating' });
  vi.advanceTimersByTime(59 * MINUTE);
  expect(stopwatch.signal.aborted).toBe(false);
  vi.advanceTimersByTime(MINUTE);
  expect(stopwatch.signal.reason).toMatchObject({ name: 'TimeoutError' });
});

import { expect, onTestFinished, test, vi } from 'vitest';
import { settingsOf, statedProfile } from '../../src/engine/models/settings.ts';
import { patienceFor, Stopwatch } from '../../src/engine/models/stopwatch.ts';

const MINUTE = 60_000;

function started(sharers?: () => number) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  return new Stopwatch(Infinity, sharers);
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

test('a request that shares a processor is charged its share', () => {
  let sharers = 4;
  const stopwatch = started(() => sharers);
  vi.advanceTimersByTime(40_000);
  stopwatch.see({ phase: 'generating' });
  sharers = 1;
  vi.advanceTimersByTime(5000);
  expect(stopwatch.ms).toBe(15_000);
});

test('at the latest, it gives up an hour after the last sign of the model', () => {
  const stopwatch = started();
  vi.advanceTimersByTime(59 * MINUTE);
  stopwatch.see({ phase: 'generating' });
  vi.advanceTimersByTime(59 * MINUTE);
  expect(stopwatch.signal.aborted).toBe(false);
  vi.advanceTimersByTime(MINUTE);
  expect(stopwatch.signal.reason).toMatchObject({ name: 'TimeoutError' });
});

test('patience is minutes for a quick server, and outlasts a long prefill on a slow one', () => {
  const at = (prefill: number, generation: number) => ({
    ...statedProfile(settingsOf('ollama', { maxOutput: 2048 }), 'm'),
    speed: { prefill, generation },
  });
  expect(patienceFor(8000, at(2000, 80))).toBeLessThan(7 * MINUTE);
  expect(patienceFor(8000, at(10, 3))).toBeGreaterThan(4 * (8000 / 10) * 1000);
});

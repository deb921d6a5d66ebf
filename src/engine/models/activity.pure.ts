import { formatSeconds, formatTokens } from '../figures.pure.ts';
import { counted } from '../text.pure.ts';

/** One call that is under way. */
export interface Activity {
  job: string;
  model: string;
  phase: 'queued' | 'loading' | 'prefill' | 'generating';
  /** In this phase. */
  seconds: number;
  /** Written so far. */
  tokens: number;
  /** How far prefill has got, from a server that says. */
  prompt: { done: number; cached: number; total: number } | null;
  tokensPerSecond: number | null;
}

export interface ModelActivity {
  calls: Activity[];
  /** Jobs that are ready, and wait for a slot. */
  queued: number;
  /** Of generation. */
  tokensPerSecond: number | null;
  /** The share of prompt tokens that came from a cache. Null if the server has reported none. */
  cacheHits: number | null;
  /** Tool calls that came as text. */
  recovered: number;
  /** Requests for which more had to be trimmed. */
  trimmed: number;
  largestPrompt: number | null;
}

const rate = (tokensPerSecond: number | null): string | null =>
  tokensPerSecond === null ? null : `${formatTokens(tokensPerSecond)} tokens/s`;

/** "prefill 1.2k/3k, 800 cached, 410 tokens/s". */
export function describeCall({ phase, seconds, tokens, prompt, tokensPerSecond }: Activity): string {
  const extent = prompt
    ? `${formatTokens(prompt.done)}/${formatTokens(prompt.total)}, ${formatTokens(prompt.cached)} cached`
    : phase === 'generating'
      ? counted(tokens, 'token')
      : formatSeconds(seconds);
  return [`${phase} ${extent}`, rate(tokensPerSecond)].filter(Boolean).join(', ');
}

/** The figures that are worth a place in a status line. */
export function describeActivity({ queued, tokensPerSecond, cacheHits, recovered }: ModelActivity): string[] {
  return [
    queued > 0 && `${queued} queued`,
    rate(tokensPerSecond),
    cacheHits !== null && `${Math.round(cacheHits * 100)}% cached`,
    recovered > 0 && `${counted(recovered, 'call')} recovered`,
  ].filter((figure) => typeof figure === 'string');
}

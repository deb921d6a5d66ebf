import type { Store } from '../store/store.ts';
import type { Outline } from './outline.pure.ts';

/** The steps after `after`, in order. It reads no blob. */
export function outlineOf(store: Store, trajectory: string, after = 0): Outline {
  return store.one(
    `SELECT
       json_group_array(json_array(
         seq, parent, kind, tool, title, failed, unfinished, json(marks), json_array_length(changes),
         input_tokens, output_tokens, started_at, coalesce(model_ms + ms, model_ms, ms),
         substr(text, 1, 8), substr(args, 1, 8), substr(output, 1, 8), copied
       )) AS packed,
       coalesce(min(seq) FILTER (WHERE unfinished) - 1, max(seq), @after) AS settled
     FROM (SELECT * FROM steps WHERE trajectory = @trajectory AND seq > @after ORDER BY seq)`,
    { trajectory, after },
  );
}

import { useMemo, useState } from 'react';
import type { Harness } from '../../engine/harness/harness.pure.ts';
import { applyEdits, type Edit } from '../../engine/harness/problem.pure.ts';
import { sleep } from '../lib/coalesce.ts';
import { client, toast } from '../ui/index.ts';
import { editsBetween } from './changes.ts';

const REST_MS = 150;
const RETRY_MS = 1000;

/** Sends edits to the database in order. It outlasts its page, and waits out an engine that is down. */
class DraftWriter {
  readonly #unsent = new Map<string, Edit>();
  #sending: Promise<void> | undefined;

  constructor(private readonly id: string) {}

  add(edits: readonly Edit[]): void {
    for (const edit of edits) this.#unsent.set(edit.path, edit);
    this.#sending ??= this.#send().finally(() => (this.#sending = undefined));
  }

  async sent(): Promise<void> {
    await this.#sending;
  }

  async #send(): Promise<void> {
    while (this.#unsent.size > 0) {
      const edits = [...this.#unsent.values()];
      try {
        await client.harnesses.keepDraft({ id: this.id, edits });
      } catch (error) {
        if (error instanceof Error && 'status' in error && error.status !== 401) {
          toast.error(error);
          return;
        }
        await sleep(RETRY_MS);
        continue;
      }
      for (const edit of edits) if (this.#unsent.get(edit.path) === edit) this.#unsent.delete(edit.path);
      await sleep(REST_MS);
    }
  }
}

export interface Draft {
  files: Harness;
  /** How they differ from the latest version. */
  edits: Edit[];
  setFiles: (files: Harness) => void;
  /** Resolves once the database has all that was typed. */
  kept: () => Promise<void>;
}

/** Edits laid over the latest version, so that a version saved elsewhere shows through. */
export function useDraft(id: string, latest: Harness, stored: Edit[]): Draft {
  const [writer] = useState(() => new DraftWriter(id));
  const [{ over, typed }, setState] = useState({ over: latest, typed: stored });
  if (over !== latest) {
    setState({ over: latest, typed: typed.filter(({ path, text }) => (latest.get(path) ?? null) !== text) });
  }
  const files = useMemo(() => applyEdits(latest, typed), [latest, typed]);
  const edits = useMemo(() => editsBetween(latest, files), [latest, files]);

  function setFiles(next: Harness): void {
    const changes = editsBetween(files, next);
    const others = typed.filter(({ path }) => !changes.some((change) => change.path === path));
    setState({ over: latest, typed: [...others, ...changes] });
    writer.add(changes);
  }

  return { files, edits, setFiles, kept: () => writer.sent() };
}

import { groupBy } from '../collections.pure.ts';
import type { Harness } from '../harness/harness.pure.ts';
import { lineAt } from '../harness/problem.pure.ts';
import type { Store } from '../store/store.ts';
import { putTextTree } from '../store/trees.ts';
import { matcher } from './likeness.ts';
import { addedPassages } from './passages.ts';
import { retiredParts, selectRetirements } from './retirements.ts';

const LINES_NAMED = 12;

/**
 * A problem for each file in which a proposal rebuilds what was retired when its task's library was fixed. The refusal is
 * recorded. Its message gives the reason, and never the retired text.
 */
export function refuseRetired(store: Store, run: number, base: Harness, proposal: Harness): string[] {
  const retirements = selectRetirements(store, 'r.id IN (SELECT retirement FROM bans WHERE run = ?)', run);
  if (retirements.length === 0) return [];
  const originalsOf = matcher(
    retirements.flatMap((retirement) =>
      retiredParts(store, retirement).map((part) => ({ ...part, retirement })),
    ),
  );

  const copies = addedPassages(base, proposal).flatMap(({ path, start, ...print }) => {
    const [original] = originalsOf(print);
    const exact = original?.key === print.key;
    if (!original || (!exact && isOnOffer(store, run, print.key))) return [];
    return { path, line: lineAt(proposal.get(path) ?? '', start), exact, retirement: original.retirement };
  });

  return Array.from(groupBy(copies, ({ path, retirement }) => `${retirement.id} ${path}`).values(), (own) => {
    const [{ path, line, retirement }] = own;
    store.write(() =>
      store.run(
        'INSERT OR IGNORE INTO refusals (run, retirement, harness, path, exact, at) VALUES (?, ?, ?, ?, ?, ?)',
        ...[
          run,
          retirement.id,
          putTextTree(store, proposal),
          path,
          Number(own.every(({ exact }) => exact)),
          Date.now(),
        ],
      ),
    );
    const lines = [...new Set(own.map((copy) => copy.line))];
    const where =
      lines.length > 1 ? `Lines ${lines.slice(0, LINES_NAMED).join(', ')} rebuild` : 'This rebuilds';
    return `${path}:${line}: ${where} a component that was retired from the library. The reason: ${retirement.reason.replace(/[\s.]*$/, '.')} Remove it; renaming or rewording it will not do.`;
  });
}

/** A lesson on offer has passed the same retirements, so what is near them there is a curator's correction. */
function isOnOffer(store: Store, run: number, key: string): boolean {
  const offered = store.get(
    `SELECT 1 FROM passages p JOIN holdings h ON h.passage = p.id JOIN offers o ON o.version = h.version
     WHERE p.key = ? AND o.run = ?`,
    key,
    run,
  );
  return offered !== undefined;
}

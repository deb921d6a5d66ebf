import type { Outputs } from '../../ui/index.ts';

type LessonNode = Outputs['library']['lineage']['nodes'][number];
export type Use = Outputs['library']['usage']['uses'][number];

export const BOX = { width: 204, height: 64, across: 32, down: 14 };

export type Box = { key: string; x: number; y: number } & ({ lesson: LessonNode } | { use: Use });

export interface Edge {
  from: Box;
  to: Box;
  /** Dashed: the copy is not exact, or is not known to have come from here. */
  loose: boolean;
}

/**
 * A tree that grows to the right, each box after what it took from. A task that copied from the lesson has a box for
 * its harnesses, and the lesson that came of that task hangs from it.
 */
export function layOut(nodes: readonly LessonNode[], uses: readonly Use[]): { boxes: Box[]; edges: Edge[] } {
  const self = nodes.find(({ relation }) => relation === 'self')?.id ?? '';
  const copiers = uses.filter(({ copiedBy }) => copiedBy.length > 0);
  const parentOf = ({ parents }: LessonNode): string | undefined =>
    nodes.findLast(({ id }) => parents.includes(id))?.id;
  const inexact = (copies: LessonNode['copies']): boolean => copies.some(({ exact }) => !exact);
  const items = [
    ...nodes.map((lesson) => {
      const parent = parentOf(lesson);
      const loose = parent === undefined || inexact(lesson.copies);
      if (lesson.relation === 'ancestor' || lesson.relation === 'self')
        return { key: lesson.id, lesson, parent, loose };
      const via = copiers.find(({ run }) => run === lesson.run);
      return { key: lesson.id, lesson, parent: via ? `run ${via.run}` : (parent ?? self), loose };
    }),
    ...copiers.toReversed().map((use) => {
      const outcome = nodes.find(
        ({ run, relation }) => run === use.run && relation !== 'self' && relation !== 'ancestor',
      );
      const loose = use.copiedBy.some(({ copies }) => inexact(copies));
      return { key: `run ${use.run}`, use, parent: (outcome && parentOf(outcome)) ?? self, loose };
    }),
  ];

  const [boxes, edges] = [[] as Box[], [] as Edge[]];
  let row = 0;
  function place({ parent, loose, ...item }: (typeof items)[number], column: number, from?: Box): void {
    const box = { ...item, x: column * (BOX.width + BOX.across), y: row * (BOX.height + BOX.down) };
    boxes.push(box);
    if (from) edges.push({ from, to: box, loose });
    const children = items
      .filter((other) => other.parent === item.key)
      .sort((a, b) => Number(a.loose) - Number(b.loose));
    for (const child of children) place(child, column + 1, box);
    if (children.length === 0) row++;
  }
  for (const root of items.filter(({ parent }) => parent === undefined)) place(root, 0);
  return { boxes, edges };
}

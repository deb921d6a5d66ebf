import { type Harness, pathsOf } from '../../../engine/harness/harness.pure.ts';
import {
  type ComponentKind,
  componentOf,
  COMPONENTS,
  componentsOf,
  type Surface,
} from '../../../engine/harness/surface.pure.ts';

export interface Heading {
  title: string;
  /** When its files cost context. */
  cost: string;
}

export interface FileRow {
  path: string;
  title: string;
  /** Undefined for a file that the surface has no place for. */
  kind: ComponentKind | undefined;
  /** It belongs to the row above, as a skill's script does. */
  nested: boolean;
}

export type TreeRow = Heading | FileRow;

export const isFile = (row: TreeRow): row is FileRow => 'path' in row;

const ON_DEMAND = ['skill', 'script', 'subagent', 'plugin'] as const;

/** A harness's files by component. The always-on files are listed even if they are absent. */
export function rowsOf(surface: Surface, harness: Harness): TreeRow[] {
  const alwaysOn = surface.places
    .filter(({ kind }) => COMPONENTS[kind].alwaysOn)
    .map(({ kind, template }) => ({ path: template, title: COMPONENTS[kind].title, kind, nested: false }));

  const components = componentsOf(surface, harness);
  const onDemand = ON_DEMAND.flatMap((kind) => [
    { title: COMPONENTS[kind].title, cost: kind === 'plugin' ? 'by their effect' : 'on demand' },
    ...components
      .filter((component) => component.kind === kind)
      .flatMap(({ name, paths }) =>
        paths.map((path) => {
          const nested = kind === 'skill' && !path.endsWith(`/${name}/SKILL.md`);
          const titled = nested || kind === 'script' || kind === 'plugin';
          return { path, title: titled ? path.slice(path.lastIndexOf('/') + 1) : name, kind, nested };
        }),
      ),
  ]);

  const strays = pathsOf(harness)
    .filter((path) => !componentOf(surface, path))
    .map((path) => ({ path, title: path, kind: undefined, nested: false }));

  return [
    { title: 'Always on', cost: 'characters' },
    ...alwaysOn,
    ...onDemand,
    ...(strays.length > 0 ? [{ title: 'Misplaced', cost: 'ignored' }, ...strays] : []),
  ];
}

import {
  keepPreviousData,
  skipToken,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { SurfaceName } from '../../engine/harness/surface.pure.ts';
import { api, type Outputs } from '../ui/index.ts';
import type { Relative } from './ComparePicker.tsx';

export type Stored = Outputs['harnesses']['tree'];
export type Saved = Outputs['harnesses']['get'];
export type Ancestor = Outputs['harnesses']['lineage'][number];

/** A stored harness. It never changes, so it is fetched once. */
export function useTree(id: string | undefined): UseQueryResult<Stored> {
  return useQuery(treeQuery(id));
}

/** The same, but the last one stays until the next has come. */
export function useLastingTree(id: string): UseQueryResult<Stored> {
  return useQuery({ ...treeQuery(id), placeholderData: keepPreviousData });
}

function treeQuery(id: string | undefined): UseQueryOptions<Stored> {
  return api.harnesses.tree.queryOptions({
    input: id === undefined ? skipToken : { id },
    staleTime: Infinity,
  });
}

export const shortId = (tree: string): string => tree.slice(0, 8);

export function nameOf(ancestor: Ancestor): string {
  switch (ancestor.by) {
    case 'hand':
      return `${ancestor.name}, version ${ancestor.version}`;
    case 'stage':
      return `${ancestor.label} of ${ancestor.task}`;
    case 'study':
      return `Base of ${ancestor.studyName}`;
    case 'probe':
      return 'An unsaved edit';
    case 'lesson':
      return `Lesson ${ancestor.lesson}, version ${ancestor.version}`;
    case 'unknown':
      return `Harness ${shortId(ancestor.tree)}`;
  }
}

/** The new-study form, with this harness as its base. */
export function studyAddress(tree: string, surface: SurfaceName, pins: readonly string[]): string {
  const query = new URLSearchParams([['harness', tree], ...pins.map((pin) => ['pinned', pin])]);
  if (surface === 'codex') query.set('executor', 'codex');
  return `/studies/new?${query}`;
}

export function relativeOf(ancestor: Ancestor): Relative {
  return { tree: ancestor.tree, name: nameOf(ancestor), detail: 'ancestor' };
}

export const CRUMBS = [{ label: 'Harnesses', href: '/harnesses' }];

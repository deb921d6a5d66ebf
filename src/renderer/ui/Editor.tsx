import { lazy, type ReactNode, Suspense } from 'react';
import type { DiffEditorProps, EditorProps } from './editor/props.ts';
import { Loading } from './Feedback.tsx';

const LazyEditor = lazy(async () => ({ default: (await import('./editor/CodeEditor.tsx')).CodeEditor }));
const LazyDiff = lazy(async () => ({ default: (await import('./editor/CodeDiff.tsx')).CodeDiff }));

/** Monaco, loaded on first use. It fills the remaining height of a flex column. */
export function Editor(props: EditorProps): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <LazyEditor {...props} />
    </Suspense>
  );
}

export function DiffEditor(props: DiffEditorProps): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <LazyDiff {...props} />
    </Suspense>
  );
}

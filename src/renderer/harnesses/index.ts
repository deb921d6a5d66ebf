// For other views that show or edit a harness.
export { HarnessEditor } from './editor/HarnessEditor.tsx';
export { useProblems } from './editor/useProblems.ts';
export { HarnessDiff } from './HarnessDiff.tsx';
export { useTree } from './trees.ts';

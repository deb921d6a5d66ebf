import type { ReactNode } from 'react';

/** A message of the engine's, with what it puts in backticks set as code. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

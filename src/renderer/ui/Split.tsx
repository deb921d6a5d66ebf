import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import styles from './Split.module.css';

interface Props {
  /** The user's sizes are remembered under this name. */
  id: string;
  direction?: 'horizontal' | 'vertical';
  /** The starting size of the `sized` pane, in pixels or as a percentage. The other pane takes the rest. */
  size: number | `${number}%`;
  sized?: 'first' | 'second';
  /** Two panes. If the second is absent the first fills the space, and keeps its state. */
  children: [ReactNode, ReactNode];
}

export function Split({
  id,
  direction = 'horizontal',
  size,
  sized = 'first',
  children: [first, second],
}: Props): ReactNode {
  const panelIds = second ? [`${id}-first`, `${id}-second`] : [`${id}-first`];
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id,
    panelIds,
    onlySaveAfterUserInteractions: true,
  });
  const pane = (which: typeof sized, content: ReactNode): ReactNode => (
    <Panel
      id={`${id}-${which}`}
      className={styles.pane}
      minSize={direction === 'horizontal' ? 160 : 80}
      defaultSize={second && which === sized ? size : undefined}
      groupResizeBehavior={
        second && which === sized && typeof size === 'number' ? 'preserve-pixel-size' : undefined
      }
    >
      {content}
    </Panel>
  );
  return (
    <Group
      className={styles.split}
      orientation={direction}
      defaultLayout={defaultLayout}
      onLayoutChanged={onLayoutChanged}
    >
      {pane('first', first)}
      {second && <Separator className={styles.separator} aria-label="Resize panes" />}
      {second && pane('second', second)}
    </Group>
  );
}

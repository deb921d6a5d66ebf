import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useId, useMemo, useRef } from 'react';
import styles from './List.module.css';

interface Props<Item> {
  /** For screen readers. */
  label: string;
  items: readonly Item[];
  keyOf: (item: Item) => string;
  selected: string | undefined;
  /** A click or an arrow key. */
  onSelect: (item: Item) => void;
  /** Enter or a double click. */
  onOpen?: (item: Item) => void;
  /** Rows have fixed heights, in pixels. */
  rowHeight?: number | ((item: Item) => number);
  /** Marks group headings, which cannot be selected. */
  isHeading?: (item: Item) => boolean;
  /** Called when the last rows come into view, to load another page. */
  onEndReached?: () => void;
  /** Sees each key first. Prevent its default to keep it from the list. */
  onKeyDown?: (event: KeyboardEvent) => void;
  /** Makes it a tree, or a grid, which is the role for rows that hold their own buttons or checkboxes. */
  role?: 'listbox' | 'tree' | 'grid';
  rowProps?: (item: Item) => { 'aria-level'?: number; 'aria-expanded'?: boolean; onClick?: () => void };
  /** Shown when there are no items. */
  empty?: ReactNode;
  children: (item: Item) => ReactNode;
}

const ROW_ROLES = { listbox: 'option', tree: 'treeitem', grid: 'row' };
const MOVES: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

/** A virtual list that fills the remaining height. It scrolls when the selection changes, never when items do. */
export function List<Item>(props: Props<Item>): ReactNode {
  const { items, keyOf, selected, onSelect, onOpen, isHeading, rowHeight = 28, role = 'listbox' } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  // Callers pass `keyOf` and `rowHeight` inline, so only new items count as a change.
  // eslint-disable-next-line react-hooks/exhaustive-deps
  const keys = useMemo(() => items.map(keyOf), [items]);
  const current = useMemo(() => (selected === undefined ? -1 : keys.indexOf(selected)), [keys, selected]);

  const virtual = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: useMemo(() => (index: number) => keys[index] ?? index, [keys]),
    estimateSize: (index) => (typeof rowHeight === 'number' ? rowHeight : rowHeight(items[index] as Item)),
    overscan: 8,
    paddingStart: 4,
    paddingEnd: 4,
  });
  const rows = virtual.getVirtualItems();

  const revealSelected = useEffectEvent(() => virtual.scrollToIndex(current));
  const listed = current >= 0;
  useEffect(() => {
    if (listed) revealSelected();
  }, [selected, listed]);

  const loadMore = useEffectEvent(() => props.onEndReached?.());
  const atEnd = rows.at(-1)?.index === items.length - 1;
  useEffect(() => {
    if (atEnd) loadMore();
  }, [atEnd, items.length]);

  function move(by: number): void {
    const selectable = items.filter((item) => !isHeading?.(item));
    const from = selectable.findIndex((item) => keyOf(item) === selected);
    const item = selectable[Math.max(0, Math.min(selectable.length - 1, from + by))];
    if (item !== undefined) onSelect(item);
  }

  function onKeyDown(event: KeyboardEvent): void {
    props.onKeyDown?.(event);
    if (event.defaultPrevented || event.target !== event.currentTarget) return;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const by = MOVES[event.key];
    const item = items[current];
    if (by) move(by);
    else if (event.key === 'Enter' && onOpen && item !== undefined) onOpen(item);
    else return;
    event.preventDefault();
  }

  if (items.length === 0) return props.empty;
  return (
    <div
      ref={scroller}
      role={role}
      aria-label={props.label}
      aria-activedescendant={rows.some(({ index }) => index === current) ? `${id}-${current}` : undefined}
      tabIndex={0}
      className={styles.list}
      onKeyDown={onKeyDown}
    >
      <div role="presentation" style={{ height: virtual.getTotalSize() }} />
      {rows.map(({ key, index, start, size }) => {
        const item = items[index] as Item;
        const heading = isHeading?.(item);
        const content = props.children(item);
        return (
          <div
            key={key}
            id={`${id}-${index}`}
            role={ROW_ROLES[role]}
            className={heading ? styles.heading : styles.row}
            style={{ top: start, height: size }}
            {...(heading
              ? { 'aria-disabled': true }
              : {
                  'aria-selected': index === current,
                  onClick: () => onSelect(item),
                  onDoubleClick: () => onOpen?.(item),
                  ...props.rowProps?.(item),
                })}
          >
            {role === 'grid' ? (
              <div role="gridcell" className={styles.cell}>
                {content}
              </div>
            ) : (
              content
            )}
          </div>
        );
      })}
    </div>
  );
}

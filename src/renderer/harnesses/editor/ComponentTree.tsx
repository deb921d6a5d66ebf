import {
  BookOpen,
  Bot,
  Brain,
  CircleX,
  FileCode,
  FileQuestion,
  type LucideIcon,
  MessageSquareText,
  Pin,
  Plug,
  Shield,
  Wrench,
} from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { groupBy } from '../../../engine/collections.pure.ts';
import type { Harness } from '../../../engine/harness/harness.pure.ts';
import { pinOver } from '../../../engine/harness/pins.pure.ts';
import type { Problem } from '../../../engine/harness/problem.pure.ts';
import { alwaysOnSize, type ComponentKind, type Surface } from '../../../engine/harness/surface.pure.ts';
import { counted, formatCount, List, Meter, Spacer } from '../../ui/index.ts';
import { ChangeMark } from '../ChangeMark.tsx';
import { changeOf } from '../changes.ts';
import styles from './Editor.module.css';
import { type FileRow, isFile, rowsOf } from './rows.ts';

const ICONS: Record<ComponentKind, LucideIcon> = {
  'system-prompt': MessageSquareText,
  guardrails: Shield,
  memory: Brain,
  'tool-guidance': Wrench,
  skill: BookOpen,
  script: FileCode,
  subagent: Bot,
  plugin: Plug,
};

interface Props {
  surface: Surface;
  harness: Harness;
  original: Harness;
  pins: readonly string[];
  problems: readonly Problem[];
  selected: string;
  onSelect: (path: string) => void;
  /** Enter, which moves the focus into the text. */
  onOpen: () => void;
}

export function ComponentTree(props: Props): ReactNode {
  const { surface, harness, original, pins, problems } = props;
  const rows = useMemo(() => rowsOf(surface, harness), [surface, harness]);
  const problemsAt = groupBy(problems, ({ path }) => path);
  const size = alwaysOnSize(surface, harness);

  function fileRow({ path, title, kind, nested }: FileRow): ReactNode {
    const Icon = kind ? ICONS[nested ? 'script' : kind] : FileQuestion;
    const faults = problemsAt.get(path)?.length;
    return (
      <>
        <Icon className={nested ? styles.nested : 'faint'} />
        <span className="truncate" title={path}>
          {title}
        </span>
        {pinOver(pins, path) !== undefined && (
          <span role="img" aria-label="Pinned" title="Pinned" data-tone="neutral" className={styles.mark}>
            <Pin />
          </span>
        )}
        <Spacer />
        {faults && (
          <span
            role="img"
            aria-label={counted(faults, 'problem')}
            data-tone="failure"
            className={styles.mark}
          >
            <CircleX />
            {faults}
          </span>
        )}
        <ChangeMark change={changeOf(original, harness, path)} />
        {surface.alwaysOn.includes(path) && (
          <span className="faint small tabular">
            {formatCount(Array.from(harness.get(path) ?? '').length)}
          </span>
        )}
      </>
    );
  }

  return (
    <>
      <List
        label="Components"
        items={rows}
        keyOf={(row) => (isFile(row) ? row.path : `/${row.title}`)}
        isHeading={(row) => !isFile(row)}
        rowHeight={(row) => (isFile(row) ? 28 : 32)}
        selected={props.selected}
        onSelect={(row) => isFile(row) && props.onSelect(row.path)}
        onOpen={props.onOpen}
      >
        {(row) =>
          isFile(row) ? (
            fileRow(row)
          ) : (
            <>
              {row.title}
              <Spacer />
              <span className={styles.cost}>{row.cost}</span>
            </>
          )
        }
      </List>
      <div className={styles.budget} title="The model reads the always-on text at every turn.">
        <Meter
          label="Always-on budget"
          value={size}
          max={surface.alwaysOnCap}
          detail={`${formatCount(size)} of ${formatCount(surface.alwaysOnCap)}`}
        />
      </div>
    </>
  );
}

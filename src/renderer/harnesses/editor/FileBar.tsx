import { PenLine, Pin, PinOff, Trash2, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Harness } from '../../../engine/harness/harness.pure.ts';
import { pinOver } from '../../../engine/harness/pins.pure.ts';
import { applyEdits } from '../../../engine/harness/problem.pure.ts';
import { type ComponentKind, componentOf, type Surface } from '../../../engine/harness/surface.pure.ts';
import { Button, confirm, Menu, Spacer, Toolbar, useCommands } from '../../ui/index.ts';
import styles from './Editor.module.css';
import { RenameDialog } from './RenameDialog.tsx';

const ALWAYS = 'Read at every turn';

const WHEN_READ: Record<ComponentKind, string> = {
  'system-prompt': ALWAYS,
  guardrails: ALWAYS,
  memory: ALWAYS,
  'tool-guidance': ALWAYS,
  skill: 'Read when the agent loads the skill',
  script: 'Run when the agent chooses',
  subagent: 'Read by the subagent alone',
  plugin: 'Runs without being asked',
};

interface Props {
  surface: Surface;
  harness: Harness;
  original: Harness;
  path: string;
  pins: readonly string[];
  onChange?: (harness: Harness) => void;
  onPins?: (pins: string[]) => void;
  onFile: (path: string) => void;
}

/** The open file's name, and what can be done to it. */
export function FileBar(props: Props): ReactNode {
  const { surface, harness, original, path, pins, onChange, onPins, onFile } = props;
  const [renaming, setRenaming] = useState(false);
  const component = componentOf(surface, path);
  // A skill's or subagent's own file stands for its whole folder.
  const defines = component && /^\/(SKILL|AGENT)\.md$/.test(path.slice(component.root.length));
  const target = defines ? component.root : path;
  const within = [...harness].filter(([other]) => `${other}/`.startsWith(`${target}/`));
  const without = applyEdits(
    harness,
    within.map(([other]) => ({ path: other, text: null })),
  );
  const pin = pinOver(pins, path);
  const fixed = !onChange || surface.alwaysOn.includes(path);

  function togglePin(): void {
    if (pin !== undefined) onPins?.(pins.filter((other) => other !== pin));
    else if (component) onPins?.([...pins, component.root]);
  }

  function rename(to: string): void {
    const moved = (other: string): string => to + other.slice(target.length);
    onChange?.(new Map([...without, ...within.map(([other, text]) => [moved(other), text] as const)]));
    if (pins.includes(target)) onPins?.(pins.map((other) => (other === target ? to : other)));
    onFile(moved(path));
  }

  async function remove(): Promise<void> {
    const unsaved = within.some(([other, text]) => original.get(other) !== text);
    const description = 'It has changes that were never saved, and they cannot be brought back.';
    if (
      unsaved &&
      !(await confirm({ title: `Delete ${target}?`, description, action: 'Delete', danger: true }))
    )
      return;
    onChange?.(without);
  }

  const was = original.get(path);
  const actions = [
    {
      title: 'Undo the changes to this file',
      icon: Undo2,
      disabled: !onChange || was === undefined || was === harness.get(path),
      run: () => onChange?.(applyEdits(harness, [{ path, text: was ?? null }])),
    },
    { title: `Rename ${target}…`, icon: PenLine, disabled: fixed, run: () => setRenaming(true) },
    { title: `Delete ${target}`, icon: Trash2, disabled: fixed, danger: true, run: remove },
  ];
  useCommands('Harness file', [
    {
      title: pin ? `Unpin ${pin}` : `Pin ${component?.root ?? path}`,
      icon: Pin,
      disabled: !onPins || !component,
      run: togglePin,
    },
    ...actions,
  ]);

  return (
    <Toolbar className={styles.bar}>
      <span className="mono truncate">{path}</span>
      <span className={styles.when}>
        {pin === undefined ? component && WHEN_READ[component.kind] : 'Pinned, so no stage may change it'}
      </span>
      <Spacer />
      {onPins && component && (
        <Button size="small" variant="ghost" icon={pin ? PinOff : Pin} onClick={togglePin}>
          {pin ? 'Unpin' : 'Pin'}
        </Button>
      )}
      {onChange && <Menu label="File actions" items={actions} />}
      {renaming && (
        <RenameDialog harness={harness} from={target} onRename={rename} onClose={() => setRenaming(false)} />
      )}
    </Toolbar>
  );
}

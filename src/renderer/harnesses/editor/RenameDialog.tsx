import { type ReactNode, useState } from 'react';
import type { Harness } from '../../../engine/harness/harness.pure.ts';
import { Dialog, Field, Input } from '../../ui/index.ts';

interface Props {
  harness: Harness;
  /** A file, or the folder of a skill or subagent. */
  from: string;
  onRename: (to: string) => void;
  onClose: () => void;
}

export function RenameDialog({ harness, from, onRename, onClose }: Props): ReactNode {
  const [typed, setTyped] = useState(from);
  const to = typed.trim().replaceAll('\\', '/');

  let error: string | undefined;
  if (to.split('/').some((segment) => /^\.{0,2}$/.test(segment)))
    error = 'Write a path inside the harness, such as scripts/check.py.';
  else if (to !== from && [...harness.keys()].some((path) => overlap(path, to)))
    error = `${to} is taken. Choose another path.`;

  function rename(): void {
    onRename(to);
    onClose();
  }

  return (
    <Dialog
      title="Rename"
      onClose={onClose}
      submit={{ label: 'Rename', run: rename, disabled: error !== undefined || to === from }}
    >
      <Field label="Path" error={error} hint="Whatever still uses the old name is marked as a problem.">
        <Input mono value={typed} onChange={setTyped} />
      </Field>
    </Dialog>
  );
}

function overlap(a: string, b: string): boolean {
  return `${a}/`.startsWith(`${b}/`) || b.startsWith(`${a}/`);
}

import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { shell } from '../lib/shell.ts';
import { signal, useSignal } from '../lib/signal.ts';
import { Button } from './Button.tsx';
import { FolderBrowser } from './FolderBrowser.tsx';
import { Input } from './Inputs.tsx';
import { Row } from './Layout.tsx';

const asked = signal<{ title: string; start?: string; resolve: (path: string | null) => void } | undefined>(
  undefined,
);

function answer(path: string | null): void {
  asked.get()?.resolve(path);
  asked.set(undefined);
}

/** A folder on the engine's computer, by the native dialog or else the workbench's own. Null if cancelled. */
export function chooseFolder(title: string, start?: string): Promise<string | null> {
  if (shell) return shell.chooseFolder({ title, defaultPath: start });
  answer(null);
  return new Promise((resolve) => asked.set({ title, start, resolve }));
}

export function FolderBrowserHost(): ReactNode {
  const request = useSignal(asked);
  return request && <FolderBrowser title={request.title} start={request.start} onAnswer={answer} />;
}

interface Props {
  /** The dialog's title. */
  title: string;
  value: string;
  onChange: (path: string) => void;
  placeholder?: string;
}

/** A path to type or browse for. Put it in a Field. */
export function FolderPicker({ title, ...input }: Props): ReactNode {
  async function browse(): Promise<void> {
    const path = await chooseFolder(title, input.value || undefined);
    if (path) input.onChange(path);
  }
  return (
    <Row>
      <Input mono {...input} />
      <Button icon={FolderOpen} onClick={() => void browse()}>
        Browse…
      </Button>
    </Row>
  );
}

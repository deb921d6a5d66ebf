import { Upload } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Button, ImportWarnings, useCommands } from '../../ui/index.ts';
import { loose, useImporting } from './importing.ts';

interface Importing {
  button: ReactNode;
  /** The file dialog and the warnings. They outlast a change of lanes. */
  overlays: ReactNode;
}

export function useImport(): Importing {
  const input = useRef<HTMLInputElement>(null);
  const importing = useImporting();
  const choose = (): void => input.current?.click();
  useCommands('Replay', [{ title: 'Import trajectories', icon: Upload, run: choose }]);

  return {
    button: (
      <Button variant="ghost" icon={Upload} busy={importing.isPending} onClick={choose}>
        Import
      </Button>
    ),
    overlays: (
      <>
        <input
          ref={input}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            importing.mutate(loose(target.files));
            target.value = '';
          }}
        />
        <ImportWarnings warnings={importing.data} onClose={importing.reset} />
      </>
    ),
  };
}

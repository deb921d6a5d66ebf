import { type ReactNode, useState } from 'react';
import { client, confirm, shell, toast } from '../../ui/index.ts';
import type { OpenDraft } from './draft.ts';
import { FileDialog } from './FileDialog.tsx';

interface Files {
  open: () => Promise<void>;
  save: () => Promise<void>;
  saveAs: () => Promise<void>;
  /** To be rendered. */
  dialog: ReactNode;
}

/** Opens and saves the draft as a file. */
export function useFiles(
  draft: OpenDraft,
  replace: (draft: OpenDraft) => void,
  mayDiscard: () => Promise<boolean>,
): Files {
  const [asking, setAsking] = useState<'Open' | 'Save'>();

  async function read(path: string): Promise<void> {
    const opened = await client.studies.drafts.open({ path });
    replace({ ...opened, onDisk: opened.text });
  }

  async function write(typed: string, over = typed === draft.path ? draft.onDisk : null): Promise<void> {
    const { path, conflict } = await client.studies.drafts.save({ text: draft.text, path: typed, over });
    if (conflict === null) {
      replace({ text: draft.text, path, onDisk: draft.text });
      toast.done(`Saved ${path}.`);
      return;
    }
    const description =
      over === null ? `${path} exists already.` : `${path} has changed since it was opened.`;
    if (await confirm({ title: 'Replace the file?', description, action: 'Replace', danger: true }))
      await write(path, conflict);
  }

  async function open(): Promise<void> {
    if (!(await mayDiscard())) return;
    if (!shell) setAsking('Open');
    const [path] = (await shell?.chooseFiles({ title: 'Open a study file' })) ?? [];
    if (path) await read(path);
  }

  async function saveAs(): Promise<void> {
    if (!shell) setAsking('Save');
    const path = await shell?.chooseSavePath({ title: 'Save the study file', defaultPath: draft.path });
    if (path) await write(path);
  }

  const close = (): void => setAsking(undefined);
  return {
    open,
    saveAs,
    save: () => (draft.onDisk === null ? saveAs() : write(draft.path)),
    dialog: asking && (
      <FileDialog
        verb={asking}
        start={draft.path}
        onClose={close}
        onChoose={(path) => void (asking === 'Open' ? read(path) : write(path)).then(close, toast.error)}
      />
    ),
  };
}

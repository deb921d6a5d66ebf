import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { Harness } from '../../engine/harness/harness.pure.ts';
import { type SurfaceName, SURFACES } from '../../engine/harness/surface.pure.ts';
import {
  api,
  client,
  Dialog,
  Field,
  FolderPicker,
  inlineError,
  Input,
  Segmented,
  toast,
} from '../ui/index.ts';
import { slug } from './editor/templates.ts';

interface NameProps {
  title: string;
  description?: string;
  action: string;
  initial?: string;
  onName: (name: string) => Promise<unknown>;
  onClose: () => void;
  children?: ReactNode;
}

export function NameDialog({ action, initial = '', onName, children, ...dialog }: NameProps): ReactNode {
  const [name, setName] = useState(initial);
  const naming = useMutation({ mutationFn: onName, onSuccess: dialog.onClose, meta: inlineError });
  return (
    <Dialog
      {...dialog}
      submit={{
        label: action,
        run: () => naming.mutate(name),
        busy: naming.isPending,
        disabled: !name.trim(),
      }}
    >
      <Field label="Name" error={naming.error?.message}>
        <Input value={name} onChange={setName} maxLength={100} />
      </Field>
      {children}
    </Dialog>
  );
}

const RUN_BY = { opencode: 'For the built-in executor and OpenCode.', codex: 'For Codex.' };

export function NewDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [surface, setSurface] = useState<SurfaceName>('opencode');
  return (
    <NameDialog
      title="New harness"
      description="It starts as the stock harness of its surface."
      action="Create"
      onName={async (name) => navigate(`/harnesses/${await client.harnesses.create({ name, surface })}`)}
      onClose={onClose}
    >
      <Field label="Surface" hint={RUN_BY[surface]}>
        <Segmented
          label="Surface"
          value={surface}
          onChange={setSurface}
          options={Object.values(SURFACES).map(({ name, title }) => ({ value: name, label: title }))}
        />
      </Field>
    </NameDialog>
  );
}

interface ExportProps {
  name: string;
  surface: SurfaceName;
  files: Harness;
  onClose: () => void;
}

export function ExportDialog({ name: title, surface, files, onClose }: ExportProps): ReactNode {
  const [folder, setFolder] = useState(localStorage.getItem('export-folder') ?? '');
  const [name, setName] = useState(slug(title));
  const [layout, setLayout] = useState<'harness' | 'project'>('harness');
  const writing = useMutation(
    api.harnesses.export.mutationOptions({
      meta: inlineError,
      onSuccess(dir) {
        localStorage.setItem('export-folder', folder);
        toast.done(`Exported to ${dir}`);
        onClose();
      },
    }),
  );
  const program = SURFACES[surface].title;
  const hints = {
    harness: 'The files as you see them here. A study file can name the folder as its harness.',
    project: `What ${program} reads. Copy the files into a project's root, and merge AGENTS.md and the config file if it has its own.`,
  };

  return (
    <Dialog
      title="Export to a folder"
      size="medium"
      onClose={onClose}
      submit={{
        label: 'Export',
        busy: writing.isPending,
        disabled: !folder.trim() || !name.trim(),
        run: () => writing.mutate({ surface, files: [...files], folder, name, layout }),
      }}
    >
      <Field label="Inside">
        <FolderPicker title="Export inside" value={folder} onChange={setFolder} />
      </Field>
      <Field label="New folder" error={writing.error?.message}>
        <Input mono value={name} onChange={setName} />
      </Field>
      <Field label="Layout" hint={hints[layout]}>
        <Segmented
          label="Layout"
          value={layout}
          onChange={setLayout}
          options={[
            { value: 'harness', label: 'Harness' },
            { value: 'project', label: `${program} project` },
          ]}
        />
      </Field>
    </Dialog>
  );
}

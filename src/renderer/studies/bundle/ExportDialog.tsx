import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { signal, useSignal } from '../../lib/signal.ts';
import { api, Callout, Checkbox, Dialog, download, inlineError, toast } from '../../ui/index.ts';
import styles from './bundle.module.css';

interface Named {
  id: string;
  name: string;
}

const CHOICES = [
  {
    key: 'inputs',
    label: 'Task inputs',
    hint: 'Needed to run it again. Even without them, trajectories, evidence and deliverables may quote them.',
  },
  {
    key: 'grading',
    label: 'Answer keys',
    hint: 'Needed to grade a rerun. The grades come along either way.',
  },
  {
    key: 'judgeCalls',
    label: 'Judge calls',
    hint: 'What a judge was asked, and its reasons. They quote the rubrics.',
  },
] as const;

const asked = signal<Named | undefined>(undefined);

export const askToExport = (study: Named): void => asked.set(study);

export function ExportDialog(): ReactNode {
  const study = useSignal(asked);
  return study && <Choices {...study} />;
}

function Choices({ id, name }: Named): ReactNode {
  const [choices, setChoices] = useState({ inputs: true, grading: false, judgeCalls: false });
  const close = (): void => asked.set(undefined);
  const exporting = useMutation(
    api.bundles.export.mutationOptions({
      meta: inlineError,
      onSuccess({ file, warnings }) {
        download(`${name}-${id}.tackroom`, file);
        toast.done([`Exported ${name}.`, ...warnings].join(' '));
        close();
      },
    }),
  );
  return (
    <Dialog
      title="Export bundle"
      description={`One file with all of ${name}: trajectories, harnesses, lessons, recorded replies, grades, reviews and notes. Your API keys and paths stay here.`}
      onClose={close}
      submit={{ label: 'Export', busy: exporting.isPending, run: () => exporting.mutate({ id, ...choices }) }}
    >
      {CHOICES.map(({ key, label, hint }) => (
        <div key={key}>
          <Checkbox
            label={label}
            checked={choices[key]}
            onChange={(on) => setChoices({ ...choices, [key]: on })}
          />
          <p className={`${styles.hint} muted small`}>{hint}</p>
        </div>
      ))}
      {exporting.error && <Callout tone="failure">{exporting.error.message}</Callout>}
    </Dialog>
  );
}

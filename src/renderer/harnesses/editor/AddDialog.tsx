import { type ReactNode, useState } from 'react';
import type { Harness } from '../../../engine/harness/harness.pure.ts';
import { componentOf, type Surface } from '../../../engine/harness/surface.pure.ts';
import { Dialog, Field, Input } from '../../ui/index.ts';
import { slug, type Template } from './templates.ts';

interface Props {
  surface: Surface;
  harness: Harness;
  template: Template;
  onAdd: (path: string, text: string) => void;
  onClose: () => void;
}

export function AddDialog({ surface, harness, template, onAdd, onClose }: Props): ReactNode {
  const [typed, setTyped] = useState('');
  const [summary, setSummary] = useState('');
  const name = slug(typed) || template.example;
  const path = template.pathOf(name);

  let error: string | undefined;
  if (harness.has(path)) error = `${path} exists already.`;
  else if (!componentOf(surface, path) || (typed.trim() && !slug(typed)))
    error = 'Start the name with a letter from a to z, or a digit.';

  function add(): void {
    onAdd(path, template.textOf(name, summary.trim() || (template.summary?.example ?? '')));
    onClose();
  }

  return (
    <Dialog
      title={`New ${template.title.toLowerCase()}`}
      description={template.purpose}
      onClose={onClose}
      submit={{ label: 'Add', run: add, disabled: error !== undefined }}
    >
      {template.example ? (
        <Field label="Name" hint={<span className="mono">{path}</span>} error={error}>
          <Input value={typed} onChange={setTyped} placeholder={template.example} />
        </Field>
      ) : (
        <p className="mono">{error ?? path}</p>
      )}
      {template.summary && (
        <Field label={template.summary.label}>
          <Input value={summary} onChange={setSummary} placeholder={template.summary.example} />
        </Field>
      )}
    </Dialog>
  );
}

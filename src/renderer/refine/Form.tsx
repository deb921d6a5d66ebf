import type { ReactNode } from 'react';
import { ModelInput } from '../settings/ModelInput.tsx';
import { EXECUTORS, MODES } from '../studies/new/choices.ts';
import {
  Columns,
  Field,
  FolderPicker,
  Input,
  NumberInput,
  Section,
  Select,
  Stack,
  Textarea,
} from '../ui/index.ts';
import type { Draft } from './draft.ts';
import styles from './Refine.module.css';

/** The study file's, if there is one. */
const DEFAULT = { value: '', label: 'Default' };

export function Form({ draft, onChange }: { draft: Draft; onChange: (draft: Draft) => void }): ReactNode {
  const bound = <Name extends keyof Draft>(
    name: Name,
  ): { value: Draft[Name]; onChange: (value: Draft[Name]) => void } => ({
    value: draft[name],
    onChange: (value) => onChange({ ...draft, [name]: value }),
  });
  return (
    <div className={styles.form}>
      <Stack>
        <Field label="Project folder">
          <FolderPicker title="Choose the project" placeholder="~/code/project" {...bound('source')} />
        </Field>
        <Field label="Task">
          <Textarea rows={4} placeholder="What should change?" {...bound('prompt')} />
        </Field>
        <Field label="Checks" hint="One shell command a line. All must pass.">
          <Textarea mono rows={2} placeholder="python3 -m unittest" {...bound('checks')} />
        </Field>
        <Columns>
          <Field label="Protected paths" hint="One file, folder or pattern a line.">
            <Textarea mono rows={2} placeholder="migrations" {...bound('protect')} />
          </Field>
          <Field
            label="Free to change"
            hint="Tests, and files that a check names, are protected unless listed here."
          >
            <Textarea mono rows={2} {...bound('unprotect')} />
          </Field>
        </Columns>
      </Stack>
      <Section title="Model and budget">
        <Stack>
          <Columns>
            <Field label="Model">
              <ModelInput {...bound('model')} />
            </Field>
            <Field label="Budget k">
              <NumberInput min={1} max={100} placeholder="1" {...bound('k')} />
            </Field>
            <Field label="Mode">
              <Select options={[DEFAULT, ...MODES]} {...bound('mode')} />
            </Field>
          </Columns>
          <Columns>
            <Field label="Executor">
              <Select options={[DEFAULT, ...EXECUTORS]} {...bound('executor')} />
            </Field>
            <Field label="Token limit">
              <NumberInput min={1} placeholder="None" {...bound('tokens')} />
            </Field>
            <Field label="Dollar limit">
              <NumberInput min={0} step="any" placeholder="None" {...bound('usd')} />
            </Field>
          </Columns>
        </Stack>
      </Section>
      <Section title="Environment">
        <Stack>
          <Columns>
            <Field label="Set-up command" hint="Installs dependencies, once.">
              <Input mono placeholder="npm ci" {...bound('setup')} />
            </Field>
            <Field label="Hosts that it may reach" hint="Checks never have a network.">
              <Input placeholder="None" {...bound('setupAllow')} />
            </Field>
          </Columns>
          <Columns>
            <Field label="Image">
              <Input placeholder="tackroom-sandbox" {...bound('image')} />
            </Field>
            <Field label="Harness folder">
              <FolderPicker title="Choose the harness" placeholder="The stock one" {...bound('harness')} />
            </Field>
          </Columns>
          <Field
            label="Files to include"
            hint="One a line. Each is taken though it would be left out, and cannot be changed."
          >
            <Textarea mono rows={1} placeholder=".env.example" {...bound('include')} />
          </Field>
          <Field
            label="Study file"
            hint="For its providers, models, sandbox and limits. What is set above overrides it."
          >
            <Input placeholder="None" {...bound('config')} />
          </Field>
        </Stack>
      </Section>
    </div>
  );
}

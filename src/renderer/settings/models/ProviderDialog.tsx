import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { ROLE_MODES, STAGE_MODES, TOOL_MODES } from '../../../engine/models/profile.pure.ts';
import { PROVIDER_DEFAULTS, PROVIDER_TYPES } from '../../../engine/models/provider-types.pure.ts';
import type { ProviderBlock } from '../../../engine/models/settings.ts';
import {
  api,
  Callout,
  Columns,
  Dialog,
  Disclosure,
  Field,
  inlineError,
  Input,
  NumberInput,
  Select,
} from '../../ui/index.ts';
import { isBuiltIn, type Provider, titleOf } from './providers.ts';

const BY_PREFLIGHT = 'By preflight';

interface Props {
  /** Absent for a new one. */
  provider?: Provider;
  taken: string[];
  onSaved?: (name: string) => void;
  onClose: () => void;
}

export function ProviderDialog({ provider, taken, onSaved, onClose }: Props): ReactNode {
  const [typedName, setName] = useState(provider?.name ?? '');
  const [block, setBlock] = useState<ProviderBlock>(provider?.block ?? { type: 'openai' });
  const name = typedName.trim();
  const save = useMutation(
    api.settings.saveProvider.mutationOptions({
      meta: inlineError,
      onSuccess(faults) {
        if (faults.size > 0) return;
        onSaved?.(name);
        onClose();
      },
    }),
  );
  const type = block.type ?? provider?.settings.type ?? 'openai';
  const usual = PROVIDER_DEFAULTS[type];
  const nameError = taken.includes(name) ? 'That name is taken.' : undefined;

  const faultIn = (field: 'name' | keyof ProviderBlock): string | undefined => save.data?.get(field);

  const text = (key: 'url' | 'keyEnv' | 'project' | 'location', placeholder?: string): ReactNode => (
    <Input
      mono
      placeholder={placeholder}
      value={block[key] ?? ''}
      onChange={(value) => setBlock({ ...block, [key]: value.trim() || undefined })}
    />
  );
  const number = (
    key: 'concurrency' | 'context' | 'maxOutput' | 'temperature',
    placeholder: string,
  ): ReactNode => (
    <NumberInput
      step="any"
      placeholder={placeholder}
      value={block[key]}
      onChange={(value) => setBlock({ ...block, [key]: value })}
    />
  );
  const mode = (key: 'tools' | 'stages' | 'roles', modes: readonly string[]): ReactNode => (
    <Select
      value={block[key] ?? ''}
      onChange={(value) => setBlock({ ...block, [key]: value || undefined })}
      options={['', ...modes].map((value) => ({ value, label: value || BY_PREFLIGHT }))}
    />
  );

  return (
    <Dialog
      title={provider ? `Edit ${titleOf(provider)}` : 'Add a provider'}
      description={
        <>
          Any study can then name its models, as <code>{name || 'name'}/model</code>.
        </>
      }
      size="medium"
      onClose={onClose}
      submit={{
        label: 'Save',
        busy: save.isPending,
        disabled: !name || !!nameError,
        run: () => save.mutate({ name, block }),
      }}
    >
      <Columns>
        <Field label="Name" error={nameError ?? faultIn('name')}>
          <Input mono placeholder="lab-server" disabled={!!provider} value={typedName} onChange={setName} />
        </Field>
        <Field label="Type">
          <Select
            value={type}
            disabled={provider && isBuiltIn(provider)}
            onChange={(value) => setBlock({ ...block, type: value })}
            options={PROVIDER_TYPES.map((value) => ({ value, label: PROVIDER_DEFAULTS[value].title }))}
          />
        </Field>
      </Columns>
      {type !== 'embedded' && (
        <>
          <Field label="Address" error={faultIn('url')}>
            {text('url', usual.url ?? 'http://127.0.0.1:8000/v1')}
          </Field>
          <Field
            label="Key variable"
            error={faultIn('keyEnv')}
            hint="The name that its key goes by, such as LAB_API_KEY, and not the key. You enter that next."
          >
            {text('keyEnv', usual.keyEnv ?? 'None needed')}
          </Field>
        </>
      )}
      {type === 'vertex' && (
        <Columns>
          <Field
            label="Project"
            error={faultIn('project')}
            hint="In place of a key, with Application Default Credentials."
          >
            {text('project')}
          </Field>
          <Field label="Location" error={faultIn('location')}>
            {text('location')}
          </Field>
        </Columns>
      )}
      <Disclosure summary="Limits and overrides">
        <Columns>
          <Field label="Calls at once" error={faultIn('concurrency')}>
            {number('concurrency', BY_PREFLIGHT)}
          </Field>
          <Field label="Context, in tokens" error={faultIn('context')}>
            {number('context', BY_PREFLIGHT)}
          </Field>
          <Field label="Longest reply" error={faultIn('maxOutput')}>
            {number('maxOutput', BY_PREFLIGHT)}
          </Field>
        </Columns>
        <Columns>
          <Field label="Tools">{mode('tools', TOOL_MODES)}</Field>
          <Field label="Stages">{mode('stages', STAGE_MODES)}</Field>
          <Field label="Roles">{mode('roles', ROLE_MODES)}</Field>
        </Columns>
        <Columns>
          <Field label="Temperature" error={faultIn('temperature')}>
            {number('temperature', 'The server’s own')}
          </Field>
          <Field label="Reasoning">
            <Select
              value={String(block.think ?? '')}
              onChange={(value) => setBlock({ ...block, think: value ? value === 'true' : undefined })}
              options={[
                { value: '', label: 'The server’s own' },
                { value: 'true', label: 'on' },
                { value: 'false', label: 'off' },
              ]}
            />
          </Field>
        </Columns>
      </Disclosure>
      {save.error && <Callout tone="failure">{save.error.message}</Callout>}
    </Dialog>
  );
}

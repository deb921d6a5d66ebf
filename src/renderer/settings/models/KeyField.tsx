import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, Button, Field, inlineError, Input, queryClient } from '../../ui/index.ts';
import styles from '../Settings.module.css';
import type { Provider } from './providers.ts';

/** Write-only: the page learns where a key is, and never what it is. */
export function KeyField({ variable, source }: { variable: string; source: Provider['key'] }): ReactNode {
  const [key, setKey] = useState('');
  const save = useMutation(
    api.settings.saveKey.mutationOptions({
      meta: inlineError,
      gcTime: 0,
      onSuccess() {
        setKey('');
        if (source) void queryClient.invalidateQueries({ queryKey: api.settings.served.key() });
      },
    }),
  );
  const hints = {
    environment: `${variable} is set in the environment, which comes before a saved key.`,
    file: `A key is saved as ${variable}. It cannot be shown again.`,
    none: `It is saved as ${variable} in the data folder’s .env, and never reaches a sandbox, a study’s record or an export.`,
  };

  return (
    <Field label="API key" hint={hints[source ?? 'none']} error={save.error?.message}>
      <form
        className={styles.inline}
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate({ variable, key });
        }}
      >
        <Input
          type="password"
          disabled={source === 'environment'}
          placeholder={source ? '••••••••••••••••' : 'Paste a key'}
          value={key}
          onChange={setKey}
        />
        <Button type="submit" disabled={!key.trim()}>
          {source === 'file' ? 'Replace key' : 'Save key'}
        </Button>
        {source === 'file' && (
          <Button variant="ghost" onClick={() => save.mutate({ variable, key: null })}>
            Remove key
          </Button>
        )}
      </form>
    </Field>
  );
}

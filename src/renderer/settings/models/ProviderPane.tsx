import { useQuery } from '@tanstack/react-query';
import { PenLine, RefreshCw, RotateCcw, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { PROVIDER_DEFAULTS } from '../../../engine/models/provider-types.pure.ts';
import {
  Button,
  Callout,
  client,
  confirm,
  counted,
  Menu,
  Row,
  ScriptedBadge,
  Scroll,
  Stack,
  toast,
} from '../../ui/index.ts';
import { Prose } from '../Prose.tsx';
import styles from '../Settings.module.css';
import { KeyField } from './KeyField.tsx';
import { ModelTable } from './ModelTable.tsx';
import { ProviderDialog } from './ProviderDialog.tsx';
import { isBuiltIn, lacksKey, type Provider, servedQuery, titleOf } from './providers.ts';
import { Pull } from './Pull.tsx';

export function ProviderPane({ provider }: { provider: Provider }): ReactNode {
  const { name, settings, saved, key } = provider;
  const [editing, setEditing] = useState(false);
  const served = useQuery(servedQuery(provider));
  const builtIn = isBuiltIn(provider);

  async function test(): Promise<void> {
    const { data, isSuccess } = await served.refetch();
    if (isSuccess) toast.done(`${titleOf(provider)} answers, and lists ${counted(data.length, 'model')}`);
  }

  async function remove(): Promise<void> {
    const action = builtIn ? 'Reset' : 'Remove';
    const description =
      'Its settings and prices are forgotten, and so is a key that no other provider uses. Studies keep the settings that they began with.';
    if (await confirm({ title: `${action} ${titleOf(provider)}?`, description, action, danger: true }))
      await client.settings.removeProvider({ name });
  }

  return (
    <Scroll narrow>
      <Stack>
        <Row>
          <div className={styles.title}>
            <h2 className="truncate">
              {titleOf(provider)} {settings.scripted && <ScriptedBadge />}
            </h2>
            <p className="muted truncate">
              {settings.type === 'embedded' ? (
                'Runs a GGUF file inside Tackroom, with no server.'
              ) : (
                <>
                  {!builtIn && `${PROVIDER_DEFAULTS[settings.type].title} at `}
                  <span className="mono">{settings.url}</span>
                </>
              )}
            </p>
          </div>
          <Button
            icon={RefreshCw}
            busy={served.isFetching}
            disabled={lacksKey(provider)}
            onClick={() => void test()}
          >
            Test
          </Button>
          <Button icon={PenLine} onClick={() => setEditing(true)}>
            Edit
          </Button>
          <Menu
            label="Provider actions"
            items={[
              {
                title: builtIn ? 'Reset to the defaults…' : 'Remove…',
                icon: builtIn ? RotateCcw : Trash2,
                danger: true,
                disabled: !saved,
                run: remove,
              },
            ]}
          />
        </Row>
        {served.error && (
          <Callout tone="warning" title="Its models could not be listed">
            <Prose text={served.error.message} />
          </Callout>
        )}
      </Stack>
      {settings.keyEnv && <KeyField variable={settings.keyEnv} source={key} />}
      {!lacksKey(provider) && !served.isPending && !(served.error && provider.local) && (
        <ModelTable provider={provider} served={served.isSuccess ? served.data : []} />
      )}
      {(settings.type === 'ollama' || settings.type === 'embedded') && served.isSuccess && (
        <Pull provider={name} type={settings.type} onPulled={() => void served.refetch()} />
      )}
      {editing && <ProviderDialog provider={provider} taken={[]} onClose={() => setEditing(false)} />}
    </Scroll>
  );
}

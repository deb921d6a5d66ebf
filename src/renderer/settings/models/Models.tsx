import { useQueries, useQuery } from '@tanstack/react-query';
import { Plus, RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  api,
  Button,
  counted,
  List,
  live,
  Loaded,
  queryClient,
  Spacer,
  Spinner,
  Split,
  StatusIcon,
  useCommands,
  useSearchParam,
} from '../../ui/index.ts';
import styles from '../Settings.module.css';
import { ProviderDialog } from './ProviderDialog.tsx';
import { ProviderPane } from './ProviderPane.tsx';
import { lacksKey, type Provider, servedQuery, titleOf } from './providers.ts';

const lookAgain = (): Promise<void> => queryClient.invalidateQueries({ queryKey: api.settings.served.key() });

export function Models(): ReactNode {
  const providers = useQuery(api.settings.providers.queryOptions({ meta: live }));
  return <Loaded query={providers}>{(known) => <Providers providers={known} />}</Loaded>;
}

function Providers({ providers }: { providers: Provider[] }): ReactNode {
  const [chosen, setChosen] = useSearchParam('provider');
  const [adding, setAdding] = useState(false);
  const answers = useQueries({ queries: providers.map(servedQuery) });
  const answering = providers.find((_, index) => answers[index]?.data?.length);
  const shown = providers.find(({ name }) => name === chosen) ?? answering ?? providers[0];
  useCommands('Settings', [
    { title: 'Add a provider…', icon: Plus, run: () => setAdding(true) },
    { title: 'Look for model servers again', icon: RefreshCw, run: lookAgain },
  ]);

  const group = (heading: string, local: boolean): (string | Provider)[] => {
    const members = providers.filter((provider) => provider.local === local);
    return members.length > 0 ? [heading, ...members] : [];
  };

  function row(provider: Provider): ReactNode {
    const answer = answers[providers.indexOf(provider)];
    const models = answer?.isSuccess && !lacksKey(provider) ? answer.data : undefined;
    const trouble = lacksKey(provider) ? 'No key' : provider.local ? 'Not found' : 'Failed';
    return (
      <>
        {answer?.isFetching ? (
          <Spinner />
        ) : (
          <StatusIcon status={models ? 'done' : 'waiting'} label={models ? 'Ready' : trouble} />
        )}
        <span className="truncate">{titleOf(provider)}</span>
        <Spacer />
        <span className={styles.aside}>
          {models ? counted(models.length, 'model') : !answer?.isLoading && trouble}
        </span>
      </>
    );
  }

  return (
    <>
      <Split id="providers" size={264}>
        <>
          <List
            label="Providers"
            items={[...group('Local', true), ...group('Hosted', false)]}
            keyOf={(item) => (typeof item === 'string' ? `/${item}` : item.name)}
            isHeading={(item) => typeof item === 'string'}
            selected={shown?.name}
            onSelect={(item) => typeof item !== 'string' && setChosen(item.name)}
          >
            {(item) => (typeof item === 'string' ? item : row(item))}
          </List>
          <div className={styles.foot}>
            <Button icon={Plus} onClick={() => setAdding(true)}>
              Add provider
            </Button>
            <Button variant="ghost" icon={RefreshCw} onClick={() => void lookAgain()}>
              Look again
            </Button>
          </div>
        </>
        {shown && <ProviderPane key={shown.name} provider={shown} />}
      </Split>
      {adding && (
        <ProviderDialog
          taken={providers.map(({ name }) => name)}
          onSaved={setChosen}
          onClose={() => setAdding(false)}
        />
      )}
    </>
  );
}

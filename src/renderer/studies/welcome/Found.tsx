import { useQuery } from '@tanstack/react-query';
import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { PROVIDER_DEFAULTS } from '../../../engine/models/provider-types.pure.ts';
import {
  api,
  Button,
  counted,
  LinkButton,
  listed,
  Section,
  type Status,
  StatusIcon,
} from '../../ui/index.ts';
import styles from './Welcome.module.css';

/** What this computer offers a study, and how to get what it lacks. */
export function Found(): ReactNode {
  // Whoever goes to install something comes back to a fresh answer.
  const again = { refetchOnWindowFocus: true };
  const containers = useQuery(api.studies.containerEngine.queryOptions(again));
  const servers = useQuery(api.studies.modelServers.queryOptions(again));
  const engine = containers.data?.engine;
  const local = servers.data?.filter(({ type, models }) => type !== 'embedded' || models.length > 0);
  const sandboxSettings = (
    <LinkButton size="small" href="/settings/sandbox">
      Sandbox settings
    </LinkButton>
  );

  return (
    <Section
      title="On this computer"
      actions={
        <Button
          variant="ghost"
          size="small"
          icon={RefreshCw}
          busy={containers.isFetching || servers.isFetching}
          onClick={() => void Promise.all([containers.refetch(), servers.refetch()])}
        >
          Look again
        </Button>
      }
    >
      <ul className={styles.findings}>
        {containers.isPending ? (
          <Finding status="running" title="Container engine">
            Looking…
          </Finding>
        ) : engine ? (
          <Finding status="done" title="Container engine" action={sandboxSettings}>
            Version {engine.version} answers at <code>{engine.endpoint}</code>. Agents run in containers with
            no network.
          </Finding>
        ) : (
          <Finding status="waiting" title="No container engine" action={sandboxSettings}>
            {containers.data?.problem ?? containers.error?.message ?? (
              <>
                Studies use the embedded sandbox, which has a shell and Python but no native programs. For
                containers, install and start{' '}
                <Outside href="https://docs.docker.com/get-started/get-docker/">Docker</Outside>,{' '}
                <Outside href="https://podman.io">Podman</Outside> or Colima.
              </>
            )}
          </Finding>
        )}
        {servers.isPending && (
          <Finding status="running" title="Model servers">
            Looking…
          </Finding>
        )}
        {local?.map(({ provider, type, url, models }) => (
          <Finding
            key={provider}
            status={models[0] ? 'done' : 'warning'}
            title={PROVIDER_DEFAULTS[type].title}
            action={
              models[0] ? (
                <LinkButton
                  size="small"
                  href={`/studies/new?model=${encodeURIComponent(`${provider}/${models[0].id}`)}`}
                >
                  Use in a study
                </LinkButton>
              ) : (
                <LinkButton size="small" href="/settings/models">
                  Get a model
                </LinkButton>
              )
            }
          >
            {type === 'embedded' ? (
              'Runs inside Tackroom'
            ) : (
              <>
                Answers at <code>{url}</code>
              </>
            )}
            {models[0]
              ? ` with ${counted(models.length, 'model')}: ${listed(
                  models.map(({ id }) => id),
                  3,
                )}.`
              : ', but has no model yet.'}
          </Finding>
        ))}
        {!servers.isPending && !local?.length && (
          <Finding status="waiting" title="No local model server">
            {servers.error?.message} An embedded model needs none. To use one, start{' '}
            <Outside href="https://ollama.com">Ollama</Outside>,{' '}
            <Outside href="https://lmstudio.ai">LM Studio</Outside>’s server or llama.cpp’s{' '}
            <code>llama-server</code>. On its usual port, each needs no set-up here.
          </Finding>
        )}
        <Finding
          status="waiting"
          title="Other models"
          action={
            <LinkButton size="small" href="/settings/models">
              Add a provider
            </LinkButton>
          }
        >
          Gemini, Anthropic, Vertex AI and any OpenAI-compatible server work too.
        </Finding>
      </ul>
    </Section>
  );
}

interface FindingProps {
  status: Status;
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

function Finding({ status, title, action, children }: FindingProps): ReactNode {
  return (
    <li>
      <span aria-hidden>
        <StatusIcon status={status} />
      </span>
      <div>
        <h3>{title}</h3>
        <p className="muted">{children}</p>
      </div>
      {action}
    </li>
  );
}

function Outside({ href, children }: { href: string; children: string }): ReactNode {
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

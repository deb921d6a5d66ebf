import { useMutation, useQuery } from '@tanstack/react-query';
import { RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  api,
  Button,
  Columns,
  Field,
  Input,
  live,
  Loaded,
  NumberInput,
  type Outputs,
  Row,
  Scroll,
  Section,
  Segmented,
  Spinner,
  StatusIcon,
  toast,
} from '../ui/index.ts';
import { ImageBuild } from './ImageBuild.tsx';
import { Prose } from './Prose.tsx';
import styles from './Settings.module.css';

type Defaults = Outputs['settings']['sandbox'];

const TYPES = {
  auto: ['Automatic', 'Containers if an engine answers, and otherwise the embedded sandbox.'],
  docker: ['Containers', 'Docker, Podman or Colima. A study refuses to start without one.'],
  embedded: [
    'Embedded',
    'Needs nothing installed. It is weaker than a container, and has no native programs.',
  ],
  kubernetes: ['Kubernetes', 'A pod for each sandbox. Name an image that the cluster can pull.'],
} as const;

const CLUSTER = [
  ['context', 'Context', 'The current one'],
  ['namespace', 'Namespace', 'The context’s'],
  ['pullSecret', 'Pull secret', 'None'],
] as const;

export function Sandbox(): ReactNode {
  const checks = useQuery(api.settings.checks.queryOptions({ staleTime: 60_000 }));
  const defaults = useQuery(api.settings.sandbox.queryOptions({ meta: live }));
  const recheck = (): void => void checks.refetch();
  return (
    <Scroll narrow>
      <Section
        title="What was found"
        description="Agents and their code run only in a sandbox."
        actions={
          <Button icon={RefreshCw} busy={checks.isFetching} onClick={recheck}>
            Check again
          </Button>
        }
      >
        {checks.isPending ? (
          <Row className={styles.checking}>
            <Spinner />
            Running a command in each sandbox
          </Row>
        ) : (
          <Loaded query={checks}>
            {(found) => (
              <ul aria-label="Checks" className={styles.checks}>
                {found.map(({ name, status, detail }) => (
                  <li key={name}>
                    <StatusIcon status={status === 'ok' ? 'done' : status} />
                    <strong>{name}</strong>
                    <p className="muted">
                      <Prose text={detail} />
                    </p>
                  </li>
                ))}
              </ul>
            )}
          </Loaded>
        )}
      </Section>
      <Loaded query={defaults}>
        {(saved) => <DefaultsForm key={JSON.stringify(saved)} saved={saved} onSaved={recheck} />}
      </Loaded>
      <ImageBuild onBuilt={recheck} />
    </Scroll>
  );
}

function DefaultsForm({ saved, onSaved }: { saved: Defaults; onSaved: () => void }): ReactNode {
  const [typed, setTyped] = useState(saved);
  const save = useMutation(
    api.settings.setSandbox.mutationOptions({
      onSuccess() {
        toast.done('Saved the defaults');
        if (typed.image !== saved.image || [typed.type, saved.type].includes('kubernetes')) onSaved();
      },
    }),
  );
  const { type, image, concurrency, kubernetes } = typed;
  const changed = JSON.stringify(typed) !== JSON.stringify(saved);

  return (
    <Section
      title="Defaults for new studies"
      description="Probes use them too. A study file is always run as it is written."
      actions={
        <Button disabled={!changed} busy={save.isPending} onClick={() => save.mutate(typed)}>
          Save defaults
        </Button>
      }
    >
      <Field label="Sandbox" hint={TYPES[type][1]}>
        <Segmented
          label="Sandbox"
          value={type}
          onChange={(next) => setTyped({ ...typed, type: next })}
          options={(['auto', 'docker', 'embedded', 'kubernetes'] as const).map((value) => ({
            value,
            label: TYPES[value][0],
          }))}
        />
      </Field>
      <Columns>
        <Field label="Image">
          <Input
            mono
            disabled={type === 'embedded'}
            value={image}
            onChange={(next) => setTyped({ ...typed, image: next })}
          />
        </Field>
        <Field label="Sandboxes at once">
          <NumberInput
            min={1}
            placeholder="By the number of cores"
            value={concurrency}
            onChange={(next) => setTyped({ ...typed, concurrency: next })}
          />
        </Field>
      </Columns>
      {type === 'kubernetes' && (
        <Columns>
          {CLUSTER.map(([key, label, placeholder]) => (
            <Field key={key} label={label}>
              <Input
                mono
                placeholder={placeholder}
                value={kubernetes?.[key] ?? ''}
                onChange={(next) =>
                  setTyped({ ...typed, kubernetes: { ...kubernetes, [key]: next || undefined } })
                }
              />
            </Field>
          ))}
        </Columns>
      )}
    </Section>
  );
}

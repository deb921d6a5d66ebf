import { useMutation } from '@tanstack/react-query';
import { Hammer } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, Button, Callout, Checkbox, Field, Input, Meter, Section } from '../ui/index.ts';
import { useOperations } from './operations.ts';
import { Prose } from './Prose.tsx';
import styles from './Settings.module.css';

export function ImageBuild({ onBuilt }: { onBuilt: () => void }): ReactNode {
  const [from, setFrom] = useState('');
  const [onHost, setOnHost] = useState(false);
  const [build] = useOperations('build', onBuilt);
  const start = useMutation(api.settings.build.mutationOptions());
  const running = build?.status === 'running';
  const [, step = 0, steps = 1] = (
    build?.lines.map((line) => /^Step (\d+)\/(\d+)/i.exec(line)).findLast(Boolean) ?? []
  ).map(Number);

  return (
    <Section
      title="Sandbox image"
      description="The first study in containers builds tackroom-sandbox. You can do that ahead of time."
      actions={
        <Button
          icon={Hammer}
          busy={running || start.isPending}
          onClick={() => start.mutate({ from, network: onHost ? 'host' : '' })}
        >
          Build the image
        </Button>
      }
    >
      <Field label="Base image" hint="Any Debian or Ubuntu image.">
        <Input mono placeholder="debian:bookworm-slim" value={from} onChange={setFrom} />
      </Field>
      <Checkbox
        label="Build on this computer’s network, as a proxy or a local mirror may need"
        checked={onHost}
        onChange={setOnHost}
      />
      {running && (
        <Meter
          label="Building"
          value={step - 0.5}
          max={steps}
          detail={step ? `step ${step} of ${steps}` : 'starting'}
        />
      )}
      {build?.status === 'done' && <Callout tone="success">Built {build.subject}.</Callout>}
      {build?.error && (
        <Callout tone="failure">
          <Prose text={build.error} />
        </Callout>
      )}
      {build && build.lines.length > 0 && (
        <div role="log" aria-label="Build output" aria-live="off" tabIndex={0} className={styles.log}>
          <pre>{build.lines.join('\n')}</pre>
        </div>
      )}
    </Section>
  );
}

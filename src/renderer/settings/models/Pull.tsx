import { useMutation } from '@tanstack/react-query';
import { Download, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  api,
  Button,
  Callout,
  Field,
  formatBytes,
  IconButton,
  inlineError,
  Input,
  Meter,
  Row,
  Stack,
} from '../../ui/index.ts';
import { dismiss, type Operation, useOperations } from '../operations.ts';
import { Prose } from '../Prose.tsx';
import styles from '../Settings.module.css';

const NAMES = {
  ollama: 'By its name at ollama.com/library.',
  embedded:
    'gemma4:e2b, gemma4:e4b, gemma4:12b or gemma4:26b, or any other as hf:OWNER/REPOSITORY:QUANTIZATION.',
};

interface Props {
  provider: string;
  type: keyof typeof NAMES;
  onPulled: () => void;
}

export function Pull({ provider, type, onPulled }: Props): ReactNode {
  const [typed, setTyped] = useState('');
  const pulls = useOperations('pull', onPulled).filter(({ subject }) => subject.startsWith(`${provider}/`));
  const pull = useMutation(
    api.settings.pull.mutationOptions({ meta: inlineError, onSuccess: () => setTyped('') }),
  );
  // Ollama's own pages offer the whole command to copy.
  const model = typed.trim().replace(/^ollama (pull|run) +/, '');

  return (
    <Stack>
      <Field
        label="Pull a model"
        hint={`${NAMES[type]} The download goes on while you do other things.`}
        error={pull.error?.message}
      >
        <form
          className={styles.inline}
          onSubmit={(event) => {
            event.preventDefault();
            pull.mutate({ model: `${provider}/${model}` });
          }}
        >
          <Input mono placeholder="gemma4:e4b" value={typed} onChange={setTyped} />
          <Button type="submit" icon={Download} disabled={!model}>
            Pull
          </Button>
        </form>
      </Field>
      {pulls.map((operation) => (
        <Progress key={operation.subject} operation={operation} />
      ))}
    </Stack>
  );
}

function Progress({ operation }: { operation: Operation }): ReactNode {
  const { subject, status, bytes, lines, error } = operation;
  if (status !== 'running') {
    return (
      <Callout
        tone={error ? 'failure' : 'success'}
        actions={<IconButton size="small" icon={X} label="Dismiss" onClick={() => dismiss(operation)} />}
      >
        <Prose text={error ?? `Pulled \`${subject}\`.`} />
      </Callout>
    );
  }
  const { completed = 0, total = 0 } = bytes ?? {};
  const detail =
    completed < total ? `${formatBytes(completed)} of ${formatBytes(total)}` : (lines.at(-1) ?? 'starting');
  return (
    <Row gap={3} className={styles.progress}>
      <Meter label={subject} value={completed} max={total} detail={detail} />
      <Button size="small" onClick={() => dismiss(operation)}>
        Stop
      </Button>
    </Row>
  );
}

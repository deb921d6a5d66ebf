import { useMutation } from '@tanstack/react-query';
import { FlaskConical, Play, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Profile } from '../../../engine/models/profile.pure.ts';
import type { Price } from '../../../engine/models/settings.ts';
import {
  Ago,
  api,
  Button,
  Callout,
  confirm,
  Columns,
  CopyButton,
  Dialog,
  Facts,
  Field,
  formatCount,
  LinkButton,
  NumberInput,
  queryClient,
  Row,
  Section,
  Spinner,
  toast,
} from '../../ui/index.ts';
import { dismiss, type Operation } from '../operations.ts';
import { Prose } from '../Prose.tsx';
import type { ModelRecord, Provider } from './providers.ts';

const TOOLS: Record<Profile['tools'], string> = {
  native: 'Native, through the server',
  prompted: 'Described in the prompt, and called in text',
  constrained: 'Code blocks, each saved or run',
};

const PRICES = [
  ['input', 'Input'],
  ['output', 'Output'],
  ['cached', 'Cached input'],
] as const;

interface Props {
  provider: Provider;
  record: ModelRecord;
  /** Its latest preflight, if the window started one. */
  operation: Operation | undefined;
  onClose: () => void;
}

export function ModelDialog({ provider, record, operation, onClose }: Props): ReactNode {
  const model = `${provider.name}/${record.id}`;
  const own = provider.block.prices?.[record.id];
  const [typed, setTyped] = useState<Partial<Price>>(own ?? {});
  const preflight = useMutation(api.settings.preflight.mutationOptions());
  const setPrice = useMutation(
    api.settings.setPrice.mutationOptions({ onSuccess: () => toast.done('Saved the price') }),
  );
  const running = operation?.status === 'running';

  const remove = useMutation(
    api.settings.removeModel.mutationOptions({
      onSuccess() {
        onClose();
        void queryClient.invalidateQueries({ queryKey: api.settings.served.key() });
      },
    }),
  );
  async function removeDownload(): Promise<void> {
    const description = 'Its file is deleted. Its studies stay, and it can be pulled again.';
    if (await confirm({ title: `Remove ${model}?`, description, action: 'Remove', danger: true }))
      remove.mutate({ model });
  }

  const { input, output } = typed;
  const price = input === undefined || output === undefined ? null : { ...typed, input, output };
  const savable =
    (price !== null || PRICES.every(([part]) => typed[part] === undefined)) &&
    PRICES.some(([part]) => typed[part] !== own?.[part]);

  return (
    <Dialog
      title={model}
      size="medium"
      onClose={onClose}
      actions={
        <>
          <LinkButton icon={FlaskConical} href={`/studies/new?${new URLSearchParams({ model })}`}>
            Use in a study
          </LinkButton>
          <CopyButton text={model} label="Copy its name" />
          {provider.settings.type === 'embedded' && !/\.gguf$/i.test(model) && (
            <Button icon={Trash2} onClick={() => void removeDownload()}>
              Remove…
            </Button>
          )}
        </>
      }
    >
      <Section
        title="Preflight"
        description={
          record.preflight ? (
            <>
              Last run <Ago time={record.preflight.at} />.
            </>
          ) : (
            'A few short calls find its real context, its speed, and whether it can use tools.'
          )
        }
        actions={
          running ? (
            <Button onClick={() => dismiss(operation)}>Stop</Button>
          ) : (
            <Button icon={Play} onClick={() => preflight.mutate({ model })}>
              Run preflight
            </Button>
          )
        }
      >
        {running && (
          <Row role="status" className="muted">
            <Spinner />
            {operation.lines.at(-1) ?? 'Starting'}
          </Row>
        )}
        {operation?.error && (
          <Callout tone="failure">
            <Prose text={operation.error} />
          </Callout>
        )}
        {record.preflight && !running && <Findings profile={record.preflight} />}
      </Section>
      <Section
        title="Price"
        description={`In dollars per million tokens. ${record.price ? '' : 'Until it is known, a study cannot have a dollar limit.'}`}
        actions={
          <Button
            disabled={!savable}
            busy={setPrice.isPending}
            onClick={() => setPrice.mutate({ model, price })}
          >
            Save price
          </Button>
        }
      >
        <Columns>
          {PRICES.map(([part, label]) => (
            <Field key={part} label={label}>
              <NumberInput
                min={0}
                step="any"
                placeholder={
                  part === 'cached'
                    ? 'As input'
                    : String((own ? undefined : record.price?.[part]) ?? 'Unknown')
                }
                value={typed[part]}
                onChange={(value) => setTyped({ ...typed, [part]: value })}
              />
            </Field>
          ))}
        </Columns>
      </Section>
    </Dialog>
  );
}

function Findings({ profile }: { profile: Profile }): ReactNode {
  const { context, tools, exchange, stages, roles, reasoning, speed, server, digest, warnings } = profile;
  return (
    <>
      <Facts
        facts={{
          Context: context === null ? 'Unknown' : `${formatCount(context)} tokens`,
          'Tool exchange': exchange && (exchange === 'passed' ? 'Passed' : 'Failed'),
          Tools: TOOLS[tools],
          Stages: stages === 'agentic' ? 'Agentic' : 'One-shot',
          Roles: roles === 'folded' ? 'Folded into user and assistant turns' : null,
          Reasoning: reasoning ? 'Yes' : 'No',
          Speed:
            speed &&
            `Reads ${formatCount(speed.prefill)} and writes ${formatCount(speed.generation)} tokens a second`,
          Server: server,
          Digest: digest && <code>{digest.slice(0, 19)}</code>,
        }}
      />
      {warnings.map((warning) => (
        <Callout key={warning} tone="warning">
          <Prose text={warning} />
        </Callout>
      ))}
    </>
  );
}

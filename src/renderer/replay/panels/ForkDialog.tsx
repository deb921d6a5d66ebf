import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { type Harness, sameHarness } from '../../../engine/harness/harness.pure.ts';
import { HarnessEditor, useProblems, useTree } from '../../harnesses/index.ts';
import { Starting } from '../../studies/Starting.tsx';
import {
  api,
  Callout,
  Columns,
  confirm,
  counted,
  Dialog,
  Field,
  inlineError,
  Input,
  Loaded,
  Select,
} from '../../ui/index.ts';
import type { Lane } from '../comparison.ts';
import type { Placed } from '../steps/StepDetail.tsx';
import styles from '../shared.module.css';

interface Props extends Placed {
  /** Lanes whose harness the fork may take instead. */
  others: readonly Lane[];
  onClose: () => void;
  /** Given the id of the new rollout, once it has begun. */
  onForked: (id: string) => void;
}

const EMPTY: Harness = new Map();

export function ForkDialog({ lane, step, others, onClose, onForked }: Props): ReactNode {
  const surface = lane.surface ?? 'opencode';
  const sources = [
    lane,
    ...others.filter(
      (other) => other.id !== lane.id && other.kind === 'rollout' && other.surface === surface,
    ),
  ];
  const [source, setSource] = useState(lane);
  const [original, tree] = [useTree(lane.harness ?? '').data?.files, useTree(source.harness ?? '')];
  // By source, so that a look at another lane's harness loses no edit.
  const [drafts, setDrafts] = useState<Record<string, Harness>>({});
  const harness = drafts[source.id] ?? tree.data?.files;
  const { problems } = useProblems(surface, harness ?? EMPTY);
  const [model, setModel] = useState(lane.model ?? '');
  const models = useId();

  const fork = useMutation(api.replay.fork.mutationOptions({ meta: inlineError }));
  const run = (): void => {
    const isEdited = harness && original && !sameHarness(harness, original);
    fork.mutate(
      {
        trajectory: lane.trajectory,
        step: step.seq,
        harness: isEdited ? new Map(harness) : undefined,
        model,
      },
      { onSuccess: onForked },
    );
  };
  async function close(): Promise<void> {
    const isUntouched = Object.keys(drafts).length === 0 || fork.isPending;
    if (
      isUntouched ||
      (await confirm({
        title: 'Discard your edits to the harness?',
        description: 'They are kept only by forking.',
        action: 'Discard',
        danger: true,
      }))
    )
      onClose();
  }

  return (
    <Dialog
      size="large"
      title={`Fork ${lane.label} at step ${step.seq}`}
      description="The replies before this step are replayed in a fresh sandbox, at no cost. From there the model goes on live, in a new lane."
      onClose={() => void close()}
      actions={
        problems.length > 0 &&
        harness && (
          <span className="muted">Mend {counted(problems.length, 'problem')} in the harness first.</span>
        )
      }
      submit={{
        label: 'Fork',
        run,
        busy: fork.isPending,
        disabled: !harness || !original || problems.length > 0,
      }}
    >
      <Columns>
        <Field label="Harness">
          <Select
            value={source.id}
            onChange={(id) => setSource(sources.find((each) => each.id === id) ?? lane)}
            options={sources.map(({ id, label }) => ({
              value: id,
              label: `That of ${label}${drafts[id] ? ', edited' : ''}`,
            }))}
          />
        </Field>
        <Field label="Model">
          <Input mono list={models} placeholder="provider/model" value={model} onChange={setModel} />
        </Field>
      </Columns>
      <datalist id={models}>
        {[...new Set([lane, ...others].flatMap((each) => each.models))].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {fork.isPending && <Starting />}
      {fork.error && <Callout tone="failure">{fork.error.message}</Callout>}
      <div className={styles.framed}>
        <Loaded query={tree}>
          {({ files }) => (
            <HarnessEditor
              key={source.id}
              surface={surface}
              value={harness ?? files}
              original={original}
              onChange={(edited) => setDrafts({ ...drafts, [source.id]: edited })}
            />
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}

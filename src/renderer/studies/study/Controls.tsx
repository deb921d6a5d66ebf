import { useMutation } from '@tanstack/react-query';
import { CircleStop, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  api,
  Button,
  Columns,
  Dialog,
  Field,
  Menu,
  NumberInput,
  queryClient,
  useCommands,
} from '../../ui/index.ts';
import { canResume, studyCommands } from '../actions.ts';
import type { Study } from './StudyPage.tsx';

// Keeps the button busy until the status beside it has changed.
const onSuccess = (): Promise<void> => queryClient.invalidateQueries({ queryKey: api.studies.get.key() });

export function Controls({ study }: { study: Study }): ReactNode {
  const { id, status, manifest } = study;
  const stop = useMutation(api.studies.stop.mutationOptions({ onSuccess }));
  const resume = useMutation(api.studies.resume.mutationOptions({ onSuccess }));
  const [limits, setLimits] = useState<{ tokens?: number; usd?: number }>();
  const { tokens, usd } = manifest.spec.limits;

  function goOn(): void {
    if (status === 'budget-exhausted') setLimits({ tokens: tokens && 2 * tokens, usd: usd && 2 * usd });
    else resume.mutate({ id });
  }

  const more = studyCommands(study);
  useCommands('Study', [
    { title: 'Stop study', icon: CircleStop, disabled: status !== 'running', run: () => stop.mutate({ id }) },
    { title: 'Resume study', icon: Play, disabled: !canResume(study), run: goOn },
    ...more,
  ]);

  return (
    <>
      {status === 'running' && (
        <Button icon={CircleStop} busy={stop.isPending} onClick={() => stop.mutate({ id })}>
          Stop
        </Button>
      )}
      {canResume(study) && (
        <Button variant="primary" icon={Play} busy={resume.isPending} onClick={goOn}>
          Resume
        </Button>
      )}
      <Menu items={more} />
      {limits && (
        <Dialog
          title="Raise the budget"
          description="A limit covers the whole study, so what it has spent counts."
          onClose={() => setLimits(undefined)}
          submit={{
            label: 'Resume',
            busy: resume.isPending,
            run: () => resume.mutate({ id, limits }, { onSuccess: () => setLimits(undefined) }),
          }}
        >
          <Columns>
            {tokens !== undefined && (
              <Field label="Tokens">
                <NumberInput
                  required
                  min={tokens}
                  value={limits.tokens}
                  onChange={(next) => setLimits({ ...limits, tokens: next })}
                />
              </Field>
            )}
            {usd !== undefined && (
              <Field label="Dollars">
                <NumberInput
                  required
                  min={usd}
                  step="any"
                  value={limits.usd}
                  onChange={(next) => setLimits({ ...limits, usd: next })}
                />
              </Field>
            )}
          </Columns>
        </Dialog>
      )}
    </>
  );
}

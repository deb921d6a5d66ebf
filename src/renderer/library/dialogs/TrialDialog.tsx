import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import {
  api,
  Columns,
  counted,
  Dialog,
  Field,
  inlineError,
  Loaded,
  NumberInput,
  SearchInput,
  Segmented,
  Select,
} from '../../ui/index.ts';
import { FormError, type Viewed } from '../shared.tsx';
import styles from './Dialogs.module.css';

type Part = 'skip' | 'tasks' | 'controls';

const PARTS = [
  { value: 'tasks', label: 'Should apply' },
  { value: 'controls', label: 'Should not' },
  { value: 'skip', label: 'Skip' },
] as const;
const MOST_SHOWN = 100;

interface Props {
  lesson: Viewed;
  /** A trial to run again. */
  like?: Viewed['trials'][number];
  onClose: () => void;
}

export function TrialDialog({ lesson, like, onClose }: Props): ReactNode {
  const studies = useQuery(api.library.studies.queryOptions());
  const [study, setStudy] = useState(like?.status ? like.id : lesson.source?.study);
  const choices = useQuery(
    api.library.trialChoices.queryOptions({
      input: { lesson: lesson.id, study },
      enabled: study !== undefined,
    }),
  );
  const [repeats, setRepeats] = useState<number | undefined>(like?.repeats ?? 3);
  const [picked, setPicked] = useState<Record<string, Part>>({});
  const [search, setSearch] = useState('');
  const start = useMutation(api.library.trial.mutationOptions({ meta: inlineError, onSuccess: onClose }));

  const usual = like
    ? {
        tasks: like.target.tasks.map(({ task }) => task),
        controls: like.control.tasks.map(({ task }) => task),
      }
    : choices.data;
  const partOf = (id: string): Part =>
    picked[id] ?? (usual?.tasks.includes(id) ? 'tasks' : usual?.controls.includes(id) ? 'controls' : 'skip');
  const suite = choices.data?.suite.map(({ id }) => id) ?? [];
  const [tasks, controls] = [
    suite.filter((id) => partOf(id) === 'tasks'),
    suite.filter((id) => partOf(id) === 'controls'),
  ];
  const rollouts = (tasks.length + controls.length) * (repeats ?? 0) * 2;
  const preset = [...(usual?.tasks ?? []), ...(usual?.controls ?? [])].filter((id) => suite.includes(id));
  const shown = [...new Set([...preset, ...suite])].filter((id) =>
    id.toLowerCase().includes(search.trim().toLowerCase()),
  );

  return (
    <Dialog
      size="medium"
      title="Run a trial"
      description="Each task runs with and without this lesson's components. Include tasks where it should not apply, to see whether it does harm there."
      onClose={onClose}
      submit={{
        label: rollouts ? `Run ${counted(rollouts, 'rollout')}` : 'Run',
        busy: start.isPending,
        disabled: rollouts === 0,
        run: () => start.mutate({ lesson: lesson.id, study, tasks, controls, repeats: repeats ?? 1 }),
      }}
    >
      <Columns>
        <Field
          label="Tasks, model and base harness of"
          hint={choices.data?.solver ?? (studies.data?.length === 0 && 'Run a study first.')}
        >
          <Select
            value={study}
            onChange={setStudy}
            placeholder="Choose a study…"
            options={(studies.data ?? []).map(({ id, name }) => ({
              value: id,
              label: `${name} (${id.slice(0, 6)})`,
            }))}
          />
        </Field>
        <Field label="Repeats" hint="Pairs of rollouts for each task.">
          <NumberInput min={1} max={100} value={repeats} onChange={setRepeats} />
        </Field>
      </Columns>
      {study !== undefined && (
        <Loaded query={choices}>
          {() => (
            <>
              {suite.length > 8 && (
                <SearchInput
                  label={`Find among ${counted(suite.length, 'task')}`}
                  value={search}
                  onChange={setSearch}
                />
              )}
              <ul className={styles.rows}>
                {shown.slice(0, MOST_SHOWN).map((id) => (
                  <li key={id}>
                    <div className="truncate">
                      {id}{' '}
                      {id === lesson.task && (
                        <span className="faint small">the lesson came from this task</span>
                      )}
                    </div>
                    <Segmented
                      label={id}
                      value={partOf(id)}
                      onChange={(part) => setPicked({ ...picked, [id]: part })}
                      options={PARTS}
                    />
                  </li>
                ))}
                {shown.length > MOST_SHOWN && (
                  <li className="faint small">Search to reach the other {shown.length - MOST_SHOWN}.</li>
                )}
              </ul>
            </>
          )}
        </Loaded>
      )}
      <FormError error={start.error} />
    </Dialog>
  );
}

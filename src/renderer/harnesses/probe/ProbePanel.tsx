import { useMutation, useQuery } from '@tanstack/react-query';
import { Play, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Harness } from '../../../engine/harness/harness.pure.ts';
import { ModelInput } from '../../settings/ModelInput.tsx';
import { Starting } from '../../studies/Starting.tsx';
import {
  api,
  Button,
  Callout,
  counted,
  Field,
  IconButton,
  inlineError,
  Kbd,
  live,
  Row,
  Scroll,
  Select,
  Spacer,
  Stack,
  useCommands,
  useSearchParam,
} from '../../ui/index.ts';
import { ComparePicker, type Relative } from '../ComparePicker.tsx';
import { useProblems } from '../editor/useProblems.ts';
import type { Saved } from '../trees.ts';
import styles from './Probe.module.css';
import { ProbeResult } from './ProbeResult.tsx';

const RUNS = ['1', '3', '5'].map((value) => ({ value, label: `${value} each` }));

interface Props {
  saved: Saved;
  files: Harness;
  parent: string | undefined;
  relatives: readonly Relative[];
  onClose: () => void;
}

/** A choice that is offered again next time. */
function useRemembered(name: string): [string | undefined, (value: string) => void] {
  const [value, setValue] = useState(localStorage.getItem(`probe-${name}`) ?? undefined);
  return [
    value,
    (next) => {
      localStorage.setItem(`probe-${name}`, next);
      setValue(next);
    },
  ];
}

export function ProbePanel({ saved, files, parent, relatives, onClose }: Props): ReactNode {
  const [, setAgainst] = useSearchParam('against');
  const [, setTab] = useSearchParam('tab');
  const [chosenSuite, setSuite] = useRemembered('suite');
  const [chosenTask, setTask] = useRemembered('task');
  const [chosenModel, setModel] = useRemembered('model');
  const [runs = '1', setRuns] = useRemembered('runs');

  const { data: suites = [] } = useQuery(api.tasks.suites.queryOptions());
  const suite = suites.find(({ location }) => location === chosenSuite)?.location ?? 'starter';
  const listing = useQuery(api.tasks.list.queryOptions({ input: { suite } }));
  const tasks = listing.data?.tasks ?? [];
  const task = (tasks.find(({ id }) => id === chosenTask) ?? tasks[0])?.id;
  // A model that costs money is never chosen unasked.
  const { data: models } = useQuery(api.settings.models.queryOptions());
  const model = chosenModel ?? models?.find(({ free }) => free)?.name ?? '';

  const { problems, proving } = useProblems(saved.surface, files);
  const { data: probes = [] } = useQuery(
    api.harnesses.probes.queryOptions({ input: { id: saved.id }, meta: live }),
  );
  const start = useMutation(api.harnesses.probe.mutationOptions({ meta: inlineError }));

  let obstacle: string | undefined;
  if (problems.length > 0) obstacle = `Mend ${counted(problems.length, 'problem')} first.`;
  else if (!parent) obstacle = 'Make an edit, or choose a parent.';
  const ready = !obstacle && !proving && task !== undefined && model.trim() !== '' && !start.isPending;

  function run(): void {
    if (parent && task)
      start.mutate({ harness: saved.id, edit: [...files], parent, suite, task, model, runs: Number(runs) });
  }
  useCommands('Harness', [{ title: 'Run the probe', icon: Play, keys: 'mod+enter', disabled: !ready, run }]);

  return (
    <aside aria-label="Probe" className={styles.panel}>
      <div className={styles.head}>
        <h2>Probe</h2>
        <span className="faint small">against</span>
        <ComparePicker
          value={parent}
          relatives={relatives}
          onChange={(tree) => {
            setTab('changes');
            setAgainst(tree);
          }}
        />
        <Spacer />
        <IconButton size="small" icon={X} label="Close the probe" onClick={onClose} />
      </div>
      <Scroll>
        <Stack>
          <div className={styles.form}>
            <Field label="Task" error={listing.error?.message}>
              <Select
                value={task}
                onChange={setTask}
                options={tasks.map(({ id }) => ({ value: id, label: id }))}
              />
            </Field>
            <Field label="Suite">
              <Select
                value={suite}
                onChange={setSuite}
                options={suites.map(({ location, name }) => ({ value: location, label: name }))}
              />
            </Field>
            <Field label="Model">
              <ModelInput value={model} onChange={setModel} />
            </Field>
            <Field label="Rollouts">
              <Select value={runs} onChange={setRuns} options={RUNS} />
            </Field>
          </div>
          <Row>
            <Button icon={Play} busy={start.isPending} disabled={!ready} onClick={run}>
              Run both
            </Button>
            {obstacle ? <span className="muted small">{obstacle}</span> : <Kbd keys="mod+enter" />}
          </Row>
          {start.isPending && <Starting />}
          {start.error && <Callout tone="failure">{start.error.message}</Callout>}
        </Stack>
        {probes.length === 0 && (
          <p className="faint small">
            One task runs under your edit and under its parent, in a sandbox, and both results show here. The
            edit need not be saved.
          </p>
        )}
        {probes.map((probe) => (
          <ProbeResult key={probe.study} probe={probe} relatives={relatives} />
        ))}
      </Scroll>
    </aside>
  );
}

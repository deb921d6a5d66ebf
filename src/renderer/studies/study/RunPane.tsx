import { Columns3, FileCode2, FlaskConical, PanelTop } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { useLocation } from 'wouter';
import { nameOf } from '../../../engine/jobs/graph.pure.ts';
import type { RunDetail } from '../../../engine/study/inspect/run.ts';
import { replayAddress } from '../../replay/index.ts';
import { harnessAddress } from '../../harnesses/address.ts';
import {
  Badge,
  Button,
  Menu,
  Segmented,
  Select,
  Spacer,
  Toolbar,
  useCommands,
  useSearchParam,
  useShortcuts,
} from '../../ui/index.ts';
import type { RunNode } from '../graph/describe.ts';
import { columnsOf } from '../graph/nodes.ts';
import { RunGraph } from '../graph/RunGraph.tsx';
import { Inspector } from '../inspector/Inspector.tsx';
import { Overview } from '../inspector/Overview.tsx';
import { showRun, studyFromHarness } from './address.ts';
import styles from './Study.module.css';
import type { Study } from './StudyPage.tsx';

const MOST_SEGMENTS = 3;

/** A base rollout, a pair of probes and a final: those around `focus`, as far as they have begun. */
function lanesAround(columns: readonly RunNode[][], focus: string | null | undefined): string[] {
  const begun = columns
    .map((column) => column.filter(({ rollout }) => rollout?.entry?.attempts))
    .filter(({ length }) => length);
  const round = /\d+$/.exec(focus ?? '')?.[0];
  const ofRound = (nodes: RunNode[]): RunNode[] =>
    nodes.filter(({ label }) => /\d+$/.exec(label)?.[0] === round);
  const [bases = [], ...later] = begun;
  if (later.length === 0) return idsOf(bases.slice(0, 4));
  const edited = ofRound(later.flat());
  return idsOf([
    ...[...ofRound(bases), ...bases].slice(0, 1),
    ...(edited.length ? edited : later.flat()).slice(0, 3),
  ]);
}

const idsOf = (nodes: readonly RunNode[]): string[] =>
  nodes.flatMap(({ rollout }) => rollout?.entry?.id ?? []);

/** One task under one arm and seed: its graph, and below that whatever is chosen in it. */
export function RunPane({ study, run }: { study: Study; run: RunDetail }): ReactNode {
  const [, navigate] = useLocation();
  const [job] = useSearchParam('job');
  const [folded, setFolded] = useState(false);
  const columns = useMemo(() => columnsOf(run.jobs), [run.jobs]);
  const nodes = columns.flat();
  const selected = nodes.find(({ label }) => label === job?.split(':')[1]);
  const select = (node?: RunNode): void =>
    showRun(study.id, run.id, { job: node && nameOf(node.first), file: undefined });

  const lanes = lanesAround(columns, selected?.rollout ? selected.label : run.adopted);
  const adopted = nodes.find(({ label }) => label === run.adopted)?.rollout?.entry?.harness;
  const compare = (): void => navigate(replayAddress(lanes));
  const ofHarness = [
    {
      title: 'Open the adopted harness',
      icon: FileCode2,
      disabled: !adopted,
      run: () => navigate(harnessAddress(adopted ?? '', { against: run.harness })),
    },
    {
      title: 'New study from the adopted harness',
      icon: FlaskConical,
      disabled: !adopted,
      run: () => navigate(studyFromHarness(study, adopted ?? '')),
    },
  ];
  const fold = {
    title: folded ? 'Show the graph' : 'Hide the graph',
    icon: PanelTop,
    keys: 'g',
    run: () => setFolded(!folded),
  };
  useCommands('Task', [
    fold,
    { title: 'Compare in Replay', icon: Columns3, keys: 'r', disabled: !lanes.length, run: compare },
    ...ofHarness,
  ]);
  useShortcuts('Study', [
    { title: 'Back to the task', keys: 'escape', disabled: !selected, run: () => select() },
  ]);

  return (
    <>
      <Toolbar className={styles.runBar}>
        <h2 className="truncate" title={run.task}>
          {run.task}
        </h2>
        {run.training !== null && (
          <Badge title="The arm searches on this task, so it does not count.">Training</Badge>
        )}
        <Spacer />
        <Siblings study={study} run={run} />
        <Button icon={Columns3} disabled={!lanes.length} onClick={compare}>
          Compare in Replay
        </Button>
        <Menu items={[...ofHarness, 'separator', fold]} />
      </Toolbar>
      <div className={styles.canvas} hidden={folded}>
        <RunGraph run={run} columns={columns} selected={selected} onSelect={select} />
      </div>
      {selected ? (
        <Inspector
          key={`${run.id}/${selected.label}`}
          run={run}
          node={selected}
          job={job}
          onClose={() => select()}
        />
      ) : (
        <Overview study={study} run={run} adopted={adopted} />
      )}
    </>
  );
}

/** Switches to the same task under another arm or seed. */
function Siblings({ study, run }: { study: Study; run: RunDetail }): ReactNode {
  const arms = run.siblings
    .filter(({ seed }) => seed === run.seed)
    .map(({ run, arm }) => ({ value: String(run), label: arm }));
  const seeds = run.siblings
    .filter(({ arm }) => arm === run.arm)
    .map(({ run, seed }) => ({ value: String(run), label: `Seed ${seed ?? ''}` }));
  const choice = { value: String(run.id), onChange: (id: string) => showRun(study.id, Number(id)) };
  return (
    <>
      {arms.length > MOST_SEGMENTS || arms.some(({ label }) => label.length > 16) ? (
        <Select aria-label="Arm" className={styles.choice} options={arms} {...choice} />
      ) : arms.length > 1 ? (
        <Segmented label="Arm" options={arms} {...choice} />
      ) : (
        <span className="faint small truncate">{run.arm}</span>
      )}
      {seeds.length > 1 && <Select aria-label="Seed" className={styles.choice} options={seeds} {...choice} />}
    </>
  );
}

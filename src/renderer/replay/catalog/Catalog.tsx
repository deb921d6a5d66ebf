import { useMutation, useQuery } from '@tanstack/react-query';
import { Star, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { CatalogRun } from '../../../engine/study/compare/catalog.ts';
import type { RolloutHeader } from '../../../engine/study/rollouts.ts';
import { MOST_LANES } from '../../../engine/trajectory/align.pure.ts';
import {
  Ago,
  api,
  Button,
  Checkbox,
  confirm,
  counted,
  formatScore,
  IconButton,
  List,
  Loaded,
  type Outputs,
  paced,
  roleOf,
  RoleTag,
  SearchInput,
  Toolbar,
} from '../../ui/index.ts';
import { showLanes } from '../address.ts';
import shared from '../shared.module.css';
import styles from './catalog.module.css';

export const IMPORTS = 'imports';

export interface Sources {
  studies: Outputs['replay']['studies'];
  imports: RolloutHeader[];
}

interface Choice {
  chosen: readonly string[];
  onChange: (chosen: string[]) => void;
  /** Offers to open a task's rollouts, or an import, at once. */
  opens?: boolean;
}

export function useSources(): { data: Sources | undefined; error: Error | null; refetch: () => unknown } {
  const studies = useQuery(api.replay.studies.queryOptions({ meta: paced }));
  const imports = useQuery(api.replay.imports.queryOptions({ meta: paced }));
  return {
    data: studies.data && imports.data && { studies: studies.data, imports: imports.data },
    error: studies.error ?? imports.error,
    refetch: () => Promise.all([studies.refetch(), imports.refetch()]),
  };
}

const toggled = (chosen: readonly string[], id: string): string[] =>
  chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id];
const isFull = (chosen: readonly string[], id: string): boolean =>
  chosen.length >= MOST_LANES && !chosen.includes(id);
const matches = (filter: string, text: string): boolean =>
  text.toLowerCase().includes(filter.trim().toLowerCase());

/** Every rollout that can be a lane, by study. `start` is the study to show first, or IMPORTS. */
export function Catalog({
  sources: { studies, imports },
  start,
  ...choice
}: Choice & { sources: Sources; start?: string }): ReactNode {
  const entries = [
    ...(imports.length > 0
      ? [{ id: IMPORTS, name: 'Imported', detail: counted(imports.length, 'trajectory', 'trajectories') }]
      : []),
    ...studies.map(({ id, name, createdAt, scripted }) => ({
      id,
      name,
      detail: (
        <>
          <Ago time={createdAt} />
          {scripted && ' · scripted'}
        </>
      ),
    })),
  ];
  const [picked, pick] = useState(start ?? studies[0]?.id);
  const source = (entries.find(({ id }) => id === picked) ?? entries[0])?.id;
  const [filter, setFilter] = useState('');

  return (
    <div className={styles.catalog}>
      <div className={styles.sources}>
        <List
          label="Studies"
          items={entries}
          keyOf={({ id }) => id}
          selected={source}
          onSelect={({ id }) => pick(id)}
          rowHeight={48}
        >
          {({ name, detail }) => (
            <div className={styles.twoLines}>
              <span className="truncate" title={name}>
                {name}
              </span>
              <span className="faint small truncate">{detail}</span>
            </div>
          )}
        </List>
      </div>
      <div className={styles.rollouts}>
        <Toolbar>
          <SearchInput label="Filter" value={filter} onChange={setFilter} />
        </Toolbar>
        {source === IMPORTS ? (
          <Imports imports={imports.filter(({ label }) => matches(filter, label))} {...choice} />
        ) : (
          source && <Runs key={source} study={source} filter={filter} {...choice} />
        )}
      </div>
    </div>
  );
}

/** Base, both probes and the composition: of each role, the adopted rollout or else the first. */
function contrastOf({ rollouts, adopted }: CatalogRun): string[] {
  const roles = [...new Set(rollouts.map(({ label }) => roleOf(label)))];
  const picks = roles.flatMap((role) => {
    const ofRole = rollouts.filter(({ label }) => roleOf(label) === role);
    return ofRole.find(({ label }) => label === adopted) ?? ofRole.slice(0, 1);
  });
  return (picks.length > 1 ? picks : rollouts).slice(0, MOST_LANES).map(({ id }) => id);
}

/** In four columns, a Harness² run has one for each role. */
const linesOf = ({ rollouts }: CatalogRun): number => Math.ceil(rollouts.length / 4);

function Runs({
  study,
  filter,
  chosen,
  onChange,
  opens,
}: Choice & { study: string; filter: string }): ReactNode {
  const query = useQuery(api.replay.catalog.queryOptions({ input: { study }, meta: paced }));
  const [selected, setSelected] = useState<string>();
  const streamOf = ({ arm, seed }: CatalogRun): string => (seed === null ? arm : `${arm} · seed ${seed}`);
  return (
    <Loaded query={query}>
      {(runs) => (
        <List
          label="Tasks"
          role="grid"
          items={runs.filter((run) => matches(filter, `${run.task} ${streamOf(run)}`))}
          keyOf={({ id }) => String(id)}
          selected={selected}
          onSelect={({ id }) => setSelected(String(id))}
          onOpen={opens ? (run) => showLanes(contrastOf(run)) : undefined}
          rowHeight={(run) => Math.max(48, linesOf(run) * 26 + 14)}
          empty={
            <p className={shared.absent}>
              {runs.length > 0 ? 'No task matches.' : 'No rollout has started yet.'}
            </p>
          }
        >
          {(run) => (
            <>
              <div className={`${styles.twoLines} ${styles.task}`}>
                <span className="truncate" title={run.task}>
                  {run.task}
                </span>
                <span className="faint small truncate">{streamOf(run)}</span>
              </div>
              <div
                className={styles.chips}
                style={{ gridTemplateRows: `repeat(${linesOf(run)}, 26px)` }}
                onDoubleClick={(event) => event.stopPropagation()}
              >
                {run.rollouts.map(({ id, label, score }) => (
                  <button
                    key={id}
                    type="button"
                    className={styles.chip}
                    aria-pressed={chosen.includes(id)}
                    disabled={isFull(chosen, id)}
                    onClick={() => onChange(toggled(chosen, id))}
                  >
                    <RoleTag label={label} />
                    {score !== null && formatScore(score).replace('.0', '')}
                    {label === run.adopted && <Star aria-label="adopted" />}
                  </button>
                ))}
              </div>
              {opens && (
                <Button
                  size="small"
                  aria-label={`Replay ${run.task}, ${streamOf(run)}`}
                  onClick={() => showLanes(contrastOf(run))}
                >
                  Replay
                </Button>
              )}
            </>
          )}
        </List>
      )}
    </Loaded>
  );
}

function Imports({ imports, chosen, onChange, opens }: Choice & { imports: RolloutHeader[] }): ReactNode {
  const [selected, setSelected] = useState<string>();
  const removal = useMutation(
    api.replay.removeImport.mutationOptions({
      onSuccess: (_, { id }) => onChange(chosen.filter((other) => other !== id)),
    }),
  );
  async function remove({ id, label }: RolloutHeader): Promise<void> {
    const asked = {
      title: `Remove ${label}?`,
      description: 'Its notes go too. The file that it came from is not touched.',
      action: 'Remove',
      danger: true,
    };
    if (await confirm(asked)) removal.mutate({ id });
  }
  return (
    <List
      label="Imports"
      role="grid"
      items={imports}
      keyOf={({ id }) => id}
      selected={selected}
      onSelect={({ id }) => setSelected(id)}
      onOpen={opens ? ({ id }) => showLanes([id]) : undefined}
      rowHeight={48}
      empty={<p className={shared.absent}>No import matches.</p>}
    >
      {(header) => {
        const { id, label, format, executor, model, scripted, totals } = header;
        return (
          <>
            <Checkbox
              hideLabel
              label={label}
              checked={chosen.includes(id)}
              disabled={isFull(chosen, id)}
              onChange={() => onChange(toggled(chosen, id))}
            />
            <div className={styles.twoLines}>
              <span className="truncate" title={label}>
                {label}
              </span>
              <span className="faint small truncate">
                {[scripted && 'scripted', format, executor, model, counted(totals.steps, 'step')]
                  .filter(Boolean)
                  .join(' · ')}
              </span>
            </div>
            {opens && (
              <>
                <IconButton
                  size="small"
                  icon={Trash2}
                  label={`Remove ${label}`}
                  onClick={() => void remove(header)}
                />
                <Button size="small" aria-label={`Replay ${label}`} onClick={() => showLanes([id])}>
                  Replay
                </Button>
              </>
            )}
          </>
        );
      }}
    </List>
  );
}

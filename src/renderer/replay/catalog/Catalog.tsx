import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { RolloutHeader } from '../../../engine/study/rollouts.ts';
import { Ago, api, counted, List, type Outputs, paced, SearchInput, Toolbar } from '../../ui/index.ts';
import styles from './catalog.module.css';
import { type Choice, matches } from './choice.ts';
import { Imports } from './Imports.tsx';
import { Runs } from './Runs.tsx';

export const IMPORTS = 'imports';

export interface Sources {
  studies: Outputs['replay']['studies'];
  imports: RolloutHeader[];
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

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ArrowRight } from 'lucide-react';
import { memo, type ReactNode, useMemo, useState } from 'react';
import { groupBy } from '../../../engine/collections.pure.ts';
import type { StreamRow } from '../../../engine/study/inspect/overview.ts';
import {
  api,
  List,
  Loaded,
  Meter,
  paced,
  SearchInput,
  Spacer,
  StatusIcon,
  Toolbar,
  useShortcuts,
} from '../../ui/index.ts';
import { percent } from '../graph/describe.ts';
import { showRun } from './address.ts';
import styles from './Study.module.css';

interface Heading {
  heading: string;
  ended: number;
  size: number;
}

type Item = StreamRow | Heading;

function itemsOf(rows: readonly StreamRow[], filter: string): Item[] {
  const wanted = filter.trim().toLowerCase();
  const found = rows.filter(({ task, status }) => task.toLowerCase().includes(wanted) || status === wanted);
  return [...groupBy(found, ({ domain, training }) => (training ? `${domain} · training` : domain))].flatMap(
    ([heading, tasks]): Item[] => [
      {
        heading,
        size: tasks.length,
        ended: tasks.filter(({ status }) => status === 'done' || status === 'failed').length,
      },
      ...tasks,
    ],
  );
}

interface Props {
  id: string;
  arm: string;
  seed: number | null;
  selected: number;
}

/** The tasks of one arm and seed, by domain. */
export const Stream = memo(function Stream({ selected, ...input }: Props): ReactNode {
  const rows = useQuery(
    api.studies.stream.queryOptions({ input, meta: paced, placeholderData: keepPreviousData }),
  );
  const [filter, setFilter] = useState('');
  const items = useMemo(() => itemsOf(rows.data ?? [], filter), [rows.data, filter]);

  function step(by: number): void {
    const runs = items.flatMap((item) => ('run' in item ? item.run : []));
    const next = runs[runs.indexOf(selected) + by];
    if (next !== undefined) showRun(input.id, next);
  }
  useShortcuts('Study', [
    { title: 'Next task', keys: 'j', run: () => step(1) },
    { title: 'Previous task', keys: 'k', run: () => step(-1) },
  ]);

  return (
    <>
      <Toolbar>
        <SearchInput label="Filter tasks" className={styles.filter} value={filter} onChange={setFilter} />
      </Toolbar>
      <Loaded query={rows}>
        {() => (
          <List
            label="Tasks"
            items={items}
            rowHeight={30}
            keyOf={(item) => ('run' in item ? String(item.run) : `/${item.heading}`)}
            isHeading={(item) => 'heading' in item}
            selected={String(selected)}
            onSelect={(item) => 'run' in item && showRun(input.id, item.run)}
            empty={<p className={styles.none}>No task matches. Try a name, or a status such as “failed”.</p>}
          >
            {(item) =>
              'run' in item ? (
                <Task {...item} />
              ) : (
                <>
                  <span className="truncate">{item.heading}</span>
                  <Spacer />
                  <span className="tabular">
                    {item.ended}/{item.size}
                  </span>
                </>
              )
            }
          </List>
        )}
      </Loaded>
    </>
  );
});

function Task({ task, domain, status, fraction, score, baseline }: StreamRow): ReactNode {
  const change = score === null || baseline === null ? 0 : score - baseline;
  return (
    <>
      <StatusIcon status={status} />
      <span className="truncate" title={task}>
        {task.startsWith(`${domain}/`) ? task.slice(domain.length + 1) : task}
      </span>
      <Spacer />
      {fraction > 0 && <Meter label="Jobs done" value={fraction} max={1} />}
      {score !== null && (
        <span
          className={styles.scores}
          data-tone={change > 0 ? 'success' : change < 0 ? 'failure' : 'neutral'}
        >
          {baseline !== null && (
            <>
              <span title="In the base arm">{percent(baseline)}</span>
              <ArrowRight aria-label="to" />
            </>
          )}
          <strong>{percent(score)}</strong>
        </span>
      )}
    </>
  );
}

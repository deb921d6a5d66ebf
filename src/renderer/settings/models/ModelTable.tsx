import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import {
  api,
  formatBytes,
  formatTokens,
  live,
  Row,
  SearchInput,
  Section,
  StatusIcon,
  Table,
  useSearchParam,
} from '../../ui/index.ts';
import { useOperations } from '../operations.ts';
import styles from '../Settings.module.css';
import { ModelDialog } from './ModelDialog.tsx';
import { formatPrice, type ModelRecord, type Provider, type Served } from './providers.ts';

const MOST_LISTED = 100;

export function ModelTable({ provider, served }: { provider: Provider; served: Served }): ReactNode {
  const [open, setOpen] = useSearchParam('model');
  const [search, setSearch] = useState('');
  const preflights = useOperations('preflight');
  const wanted = search.trim();

  const known = [...new Set([...served.map(({ id }) => id), ...Object.keys(provider.block.prices ?? {})])];
  const matching = known.filter((id) => id.toLowerCase().includes(wanted.toLowerCase()));
  // Not every server lists all that it serves.
  const listed = matching.length === 0 && wanted ? [wanted] : matching.slice(0, MOST_LISTED);
  const models = [...new Set([...listed, ...(open ? [open] : [])])];
  const { data: records = [] } = useQuery(
    api.settings.records.queryOptions({
      input: { provider: provider.name, models },
      meta: live,
      placeholderData: keepPreviousData,
    }),
  );
  const operationOf = (id: string): (typeof preflights)[number] | undefined =>
    preflights.find(({ subject }) => subject === `${provider.name}/${id}`);
  const opened = records.find(({ id }) => id === open);

  function sizeOf({ id }: ModelRecord): string {
    const { parameters, bytes } = served.find((model) => model.id === id) ?? {};
    return (
      [parameters && formatTokens(parameters), bytes && formatBytes(bytes)].filter(Boolean).join(' · ') || '–'
    );
  }

  function verdictOf({ id, preflight }: ModelRecord): ReactNode {
    const status = operationOf(id)?.status;
    if (status === 'running' || status === 'failed')
      return (
        <Row>
          <StatusIcon status={status} />
          {status === 'running' ? 'Running' : 'Failed'}
        </Row>
      );
    if (!preflight) return <span className="faint">Not run</span>;
    const sound = preflight.exchange !== 'failed' && preflight.warnings.length === 0;
    return (
      <Row>
        <StatusIcon status={sound ? 'done' : 'warning'} />
        {preflight.context === null ? 'Context unknown' : `${formatTokens(preflight.context)} context`}
      </Row>
    );
  }

  return (
    <Section
      title="Models"
      description="Open one to run its preflight or set its price."
      actions={<SearchInput label="Filter, or type a name" value={search} onChange={setSearch} />}
    >
      {records.length === 0 ? (
        <p className={styles.checking}>
          It lists no models.{' '}
          {['ollama', 'embedded'].includes(provider.settings.type)
            ? 'Pull one below.'
            : 'Type the name of one above.'}
        </p>
      ) : (
        <div className={styles.framed}>
          <Table
            label="Models"
            items={records}
            keyOf={({ id }) => id}
            onOpen={({ id }) => setOpen(id)}
            columns={[
              {
                header: 'Name',
                grow: true,
                cell: ({ id }) => (
                  <span className="mono" title={id}>
                    {id}
                  </span>
                ),
              },
              { header: 'Size', cell: sizeOf },
              {
                header: 'Per million tokens',
                cell: ({ price }) => (
                  <span className={price ? undefined : 'faint'}>{formatPrice(price)}</span>
                ),
              },
              { header: 'Preflight', cell: verdictOf },
            ]}
          />
        </div>
      )}
      {matching.length > MOST_LISTED && (
        <p className="faint small">
          The first {MOST_LISTED} of {matching.length}. Filter to find the others.
        </p>
      )}
      {opened && (
        <ModelDialog
          provider={provider}
          record={opened}
          operation={operationOf(opened.id)}
          onClose={() => setOpen(undefined)}
        />
      )}
    </Section>
  );
}

import { useQuery } from '@tanstack/react-query';
import { Plus, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  agoColumn,
  api,
  Badge,
  Button,
  type Column,
  EmptyState,
  formatCount,
  formatStanding,
  LinkButton,
  Loaded,
  Menu,
  Meter,
  type Outputs,
  paced,
  PageHeader,
  Row,
  ScriptedBadge,
  SearchInput,
  StatusLabel,
  Table,
  useSearchParam,
} from '../../ui/index.ts';
import { openStudy, studyCommands } from '../actions.ts';
import { ImportBundle } from '../bundle/ImportBundle.tsx';
import { Welcome } from '../welcome/Welcome.tsx';
import styles from './StudyList.module.css';

type Listed = Outputs['studies']['list'][number];

const PAGE = 100;
const ARMS_SHOWN = 3;

const COLUMNS: Column<Listed>[] = [
  {
    header: 'Study',
    grow: true,
    cell: ({ name, scripted, imported }) => (
      <Row>
        <strong className="truncate" title={name}>
          {name}
        </strong>
        {imported && <Badge>Imported</Badge>}
        {scripted && <ScriptedBadge />}
      </Row>
    ),
  },
  {
    header: 'Status',
    cell: ({ status, fraction }) => (
      <Row>
        <StatusLabel status={status} />
        {status !== 'done' && status !== 'partial' && <Meter label="Progress" value={fraction} max={1} />}
      </Row>
    ),
  },
  {
    header: 'Mean of graded tasks',
    cell: ({ standings }) => (
      <div className={styles.standings}>
        {standings.slice(0, ARMS_SHOWN).map(({ arm, ...standing }) => (
          <Row key={arm} gap={1}>
            <span className={`${styles.arm} truncate faint`}>{arm}</span>
            <span className="tabular">{formatStanding(standing)}</span>
          </Row>
        ))}
        {standings.length > ARMS_SHOWN && <span className="faint">+{standings.length - ARMS_SHOWN}</span>}
      </div>
    ),
  },
  { header: 'Tasks', numeric: true, cell: ({ standings }) => formatCount(standings[0]?.runs) },
  {
    header: 'Solver',
    cell: ({ solver }) => <div className={`${styles.solver} truncate muted`}>{solver}</div>,
  },
  agoColumn('Started', 'createdAt'),
  { header: '', cell: (study) => <Menu items={studyCommands(study)} /> },
];

export function StudyList(): ReactNode {
  const studies = useQuery(api.studies.list.queryOptions({ meta: paced }));
  return (
    <Loaded query={studies}>{(data) => (data.length ? <Listing studies={data} /> : <Welcome />)}</Loaded>
  );
}

function Listing({ studies }: { studies: Listed[] }): ReactNode {
  const [filter = '', setFilter] = useSearchParam('q');
  const [shown, setShown] = useState(PAGE);
  const wanted = filter.trim().toLowerCase();
  const found = studies.filter(({ id, name, solver, status }) =>
    [id, name, solver, status].some((text) => text.toLowerCase().includes(wanted)),
  );
  return (
    <>
      <PageHeader
        title="Studies"
        actions={
          <>
            <SearchInput
              label="Filter studies"
              className={styles.filter}
              value={filter}
              onChange={setFilter}
            />
            <ImportBundle />
            <LinkButton href="/studies/new" variant="primary" icon={Plus}>
              New study
            </LinkButton>
          </>
        }
      >
        {formatCount(studies.length)}
      </PageHeader>
      {found.length === 0 ? (
        <EmptyState icon={SearchX} title="No study matches">
          Try a name, a model, a status or an id.
        </EmptyState>
      ) : (
        <div className={styles.table}>
          <Table
            label="Studies"
            items={found.slice(0, shown)}
            keyOf={({ id }) => id}
            columns={COLUMNS}
            onOpen={({ id }) => openStudy(id)}
          />
          {found.length > shown && (
            <Button variant="ghost" onClick={() => setShown(shown + PAGE)}>
              Show older studies
            </Button>
          )}
        </div>
      )}
    </>
  );
}

import { useMutation, useQuery } from '@tanstack/react-query';
import { FolderOpen } from 'lucide-react';
import { type ReactNode, use } from 'react';
import {
  api,
  Button,
  Checkbox,
  chooseFolder,
  Columns,
  Field,
  paced,
  Row,
  Section,
  Select,
} from '../../ui/index.ts';
import { ChoiceSetting, FormContext, ListSetting, NumberSetting, useSetting } from './controls.tsx';
import styles from './NewStudy.module.css';

const SPLITS = [
  { value: 'all', label: 'Every task' },
  { value: 'train', label: 'Train' },
  { value: 'test', label: 'Test' },
];

/** `path` is the draft's, where a relative suite is looked for. */
export function TasksSection({ path }: { path: string }): ReactNode {
  const { change } = use(FormContext);
  const suite = useSetting('tasks');
  const domains = useSetting('select.domains');
  const named = useSetting('select.tasks');
  const { data: suites = [] } = useQuery(api.tasks.suites.queryOptions({ meta: paced }));
  const { data: offered = [] } = useQuery(
    api.studies.drafts.domains.queryOptions({
      input: { tasks: suite.text ?? '', path },
      enabled: !!suite.text,
    }),
  );

  // What was selected belongs to the suite before.
  const choose = (tasks: string): void =>
    change({ tasks, 'select.domains': undefined, 'select.tasks': undefined });
  const add = useMutation(api.tasks.add.mutationOptions({ onSuccess: choose }));
  async function browse(): Promise<void> {
    const folder = await chooseFolder('Choose a folder of tasks');
    if (folder) add.mutate({ folder });
  }

  const names = offered.map(({ domain }) => domain);
  const chosen = names.filter(
    (name) =>
      !domains.list.length || domains.list.some((each) => String(each).toLowerCase() === name.toLowerCase()),
  );
  function toggle(domain: string, on: boolean): void {
    const next = names.filter((name) => (name === domain ? on : chosen.includes(name)));
    domains.set(next.length === names.length ? undefined : next);
  }

  return (
    <Section title="Tasks">
      <Field label="Suite" error={suite.error}>
        <Row>
          <Select
            className={styles.grow}
            value={suite.text}
            options={suites.map(({ location, name }) => ({ value: location, label: name }))}
            onChange={choose}
          />
          <Button icon={FolderOpen} busy={add.isPending} onClick={() => void browse()}>
            Add a folder…
          </Button>
        </Row>
      </Field>
      {offered.length > 1 && (
        <Row wrap role="group" aria-label="Domains" className={styles.domains}>
          {offered.map(({ domain, tasks }) => (
            <Checkbox
              key={domain}
              label={
                <>
                  {domain} <span className="faint tabular">{tasks}</span>
                </>
              }
              checked={chosen.includes(domain)}
              onChange={(on) => (on || chosen.length > 1) && toggle(domain, on)}
            />
          ))}
        </Row>
      )}
      {named.value !== undefined && <ListSetting path="select.tasks" label="Only these tasks" />}
      <Columns>
        <NumberSetting path="select.perDomain" label="Tasks per domain" placeholder="All" />
        <ChoiceSetting path="select.split" label="Split" options={SPLITS} />
        <ListSetting path="seeds" label="Seeds" placeholder="One stream, sorted" />
      </Columns>
    </Section>
  );
}

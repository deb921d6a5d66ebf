import { useQuery } from '@tanstack/react-query';
import { FileText, FlaskConical, FolderOpen, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  api,
  EmptyState,
  formatCount,
  LinkButton,
  Loaded,
  Markdown,
  Row,
  Scroll,
  Section,
  Tabs,
  useSearchParam,
} from '../ui/index.ts';
import { Grading } from './Grading.tsx';
import { Results } from './Results.tsx';
import { ON_DISK, type TaskAddress, withQuery } from './suites.ts';
import { TaskFiles } from './TaskFiles.tsx';

const INPUTS_NAMED = 8;

export function TaskPane(address: TaskAddress): ReactNode {
  const [chosenTab, setTab] = useSearchParam('tab');
  const task = useQuery(api.tasks.get.queryOptions({ input: address, ...ON_DISK }));
  const newStudy = withQuery('/studies/new', { tasks: address.suite, task: address.task });
  const tabs = [
    { value: 'assignment', label: 'Assignment' },
    { value: 'inputs', label: 'Inputs', count: task.data?.inputs.length },
    { value: 'results', label: 'Results' },
    { value: 'grading', label: 'Grading', icon: Lock },
  ];
  const tab = tabs.find(({ value }) => value === chosenTab)?.value ?? 'assignment';

  return (
    <Tabs
      label="Task"
      value={tab}
      onChange={setTab}
      tabs={tabs}
      actions={
        <LinkButton size="small" variant="ghost" icon={FlaskConical} href={newStudy}>
          Run this task
        </LinkButton>
      }
    >
      <Loaded query={task}>
        {({ prompt, inputs }) => (
          <>
            {tab === 'assignment' && (
              <Scroll narrow>
                <Section title={address.task}>
                  <Markdown text={prompt} />
                </Section>
                {inputs.length > 0 && (
                  <Row wrap>
                    {inputs.slice(0, INPUTS_NAMED).map(({ path }) => (
                      <LinkButton
                        key={path}
                        size="small"
                        icon={FileText}
                        href={withQuery('/tasks', { ...address, tab: 'inputs', file: path })}
                      >
                        {path.split('/').at(-1)}
                      </LinkButton>
                    ))}
                    {inputs.length > INPUTS_NAMED && (
                      <span className="faint small">
                        and {formatCount(inputs.length - INPUTS_NAMED)} more
                      </span>
                    )}
                  </Row>
                )}
              </Scroll>
            )}
            {tab === 'inputs' &&
              (inputs.length > 0 ? (
                <TaskFiles address={address} part="input" files={inputs} />
              ) : (
                <EmptyState icon={FolderOpen} title="No inputs">
                  The agent gets the assignment alone. To give it files, put them in this task’s inputs
                  folder.
                </EmptyState>
              ))}
            {tab === 'results' && <Results address={address} newStudy={newStudy} />}
            {tab === 'grading' && <Grading address={address} />}
          </>
        )}
      </Loaded>
    </Tabs>
  );
}

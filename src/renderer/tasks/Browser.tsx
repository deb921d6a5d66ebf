import { useMutation, useQuery } from '@tanstack/react-query';
import { FilePlus2, FlaskConical, FolderMinus, FolderPlus, Plus, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import {
  api,
  Button,
  client,
  counted,
  EmptyState,
  LinkButton,
  Loaded,
  Menu,
  PageHeader,
  queryClient,
  Select,
  Split,
  toast,
  useCommands,
  useSearchParam,
} from '../ui/index.ts';
import { addSuite, ON_DISK, type Suite, withQuery } from './suites.ts';
import { TaskList } from './TaskList.tsx';
import { TaskPane } from './TaskPane.tsx';
import styles from './Tasks.module.css';

const showSuite = (suite: string): void => navigate(withQuery('/tasks', { suite }));

export function Browser({ suites }: { suites: Suite[] }): ReactNode {
  const [suite = 'starter'] = useSearchParam('suite');
  const [chosenTask, setTask] = useSearchParam('task');
  const listing = useQuery(api.tasks.list.queryOptions({ input: { suite }, ...ON_DISK }));
  const add = useMutation({ mutationFn: addSuite, onSuccess: (added) => added && showSuite(added) });
  const tasks = listing.error ? [] : (listing.data?.tasks ?? []);
  const bundled = suite === 'starter';
  const newTask = withQuery('/tasks/new', { suite });
  const newStudy = withQuery('/studies/new', { tasks: suite });

  async function forget(): Promise<void> {
    await client.tasks.forget({ suite });
    navigate('/tasks');
    toast.done('Removed from the list. Its folder is untouched.', {
      label: 'Undo',
      run: () => void client.tasks.add({ folder: suite }).then(showSuite, toast.error),
    });
  }

  const more = [
    {
      title: 'New study of this suite',
      icon: FlaskConical,
      disabled: tasks.length === 0,
      run: () => navigate(newStudy),
    },
    {
      title: 'Read the folder again',
      icon: RefreshCw,
      disabled: bundled,
      run: () => queryClient.invalidateQueries({ queryKey: api.tasks.key() }),
    },
    { title: 'Remove from the list', icon: FolderMinus, disabled: bundled, run: forget },
  ];
  useCommands('Tasks', [
    { title: 'New task', icon: Plus, keys: 'n', run: () => navigate(newTask) },
    { title: 'Add a suite from a folder…', icon: FolderPlus, keys: 'o', run: add.mutate },
    ...more,
  ]);

  return (
    <>
      <PageHeader
        title="Tasks"
        actions={
          <>
            <Button icon={FolderPlus} busy={add.isPending} onClick={() => add.mutate()}>
              Add suite…
            </Button>
            <LinkButton variant="primary" icon={Plus} href={newTask}>
              New task
            </LinkButton>
            <Menu label="Suite actions" items={more} />
          </>
        }
      >
        <Select
          aria-label="Suite"
          className={styles.suite}
          value={suite}
          onChange={showSuite}
          options={suites.map(({ location, name }) => ({ value: location, label: name }))}
        />
        {tasks.length > 0 && <span>{counted(tasks.length, 'task')}</span>}
        <span className="faint truncate" title={suite}>
          {bundled ? 'Comes with Tackroom' : suite}
        </span>
      </PageHeader>
      <Loaded query={listing}>
        {() => {
          const task = chosenTask ?? tasks[0]?.id;
          return task === undefined ? (
            <EmptyState
              icon={FilePlus2}
              title="This suite has no tasks yet"
              actions={<LinkButton href={newTask}>Write the first</LinkButton>}
            >
              A task is an assignment, the files that it needs, and a checker to score what comes back.
            </EmptyState>
          ) : (
            <Split id="tasks" size={264}>
              <TaskList key={suite} tasks={tasks} selected={task} onSelect={setTask} />
              <TaskPane key={`${suite}\n${task}`} suite={suite} task={task} />
            </Split>
          );
        }}
      </Loaded>
    </>
  );
}

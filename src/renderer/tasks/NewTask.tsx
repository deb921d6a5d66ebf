import { useMutation, useQuery } from '@tanstack/react-query';
import { FolderPlus, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { nameFault } from '../../engine/tasks/write-names.pure.ts';
import { signal, useSignal } from '../lib/signal.ts';
import {
  api,
  Button,
  Callout,
  Columns,
  Editor,
  Field,
  inlineError,
  Input,
  PageHeader,
  queryClient,
  Row,
  Scroll,
  Section,
  Segmented,
  Select,
  Stack,
  Textarea,
  toast,
  useCommands,
  useSearchParam,
} from '../ui/index.ts';
import { Attachments, MAX_ATTACHED_BYTES, sizeOf } from './Attachments.tsx';
import { type Grader, GRADERS } from './graders.ts';
import { addSuite, type Suite, withQuery } from './suites.ts';
import styles from './Tasks.module.css';

const BLANK = {
  domain: '',
  name: '',
  prompt: '',
  inputs: [] as File[],
  grader: 'none' as Grader | 'none',
  texts: { 'check.py': GRADERS['check.py'].template, 'rubric.yaml': GRADERS['rubric.yaml'].template },
};

/** Outside React, so that a look at another view loses nothing. */
const typed = signal(BLANK);

const change = (changed: Partial<typeof BLANK>): void => typed.set({ ...typed.get(), ...changed });

export function NewTask({ suites }: { suites: Suite[] }): ReactNode {
  const { domain, name, prompt, inputs, grader, texts } = useSignal(typed);
  const [chosen, setSuite] = useSearchParam('suite');
  const own = suites.filter(({ bundled }) => !bundled);
  const suite = (own.find(({ location }) => location === chosen) ?? own[0])?.location;
  const listing = useQuery(api.tasks.list.queryOptions({ input: { suite: suite ?? '' }, enabled: !!suite }));
  const tasks = listing.data?.tasks ?? [];

  const add = useMutation({ mutationFn: addSuite, onSuccess: (added) => added && setSuite(added) });
  const write = useMutation(
    api.tasks.write.mutationOptions({
      meta: inlineError,
      async onSuccess(task, input) {
        await queryClient.invalidateQueries({ queryKey: api.tasks.list.key() });
        navigate(withQuery('/tasks', { suite: input.suite, task }));
        typed.set({ ...BLANK, domain });
        toast.done(`Wrote ${task}`);
      },
    }),
  );

  const id = `${domain.trim()}/${name.trim()}`;
  const faultOf = (text: string): string | undefined =>
    text.trim() ? nameFault(text.trim(), 'folder') : undefined;
  const taken = tasks.some((task) => task.id.toLowerCase() === id.toLowerCase());
  const [domainFault, ownFault] = [faultOf(domain), taken ? `${id} exists already.` : faultOf(name)];
  const filled = [domain, name, prompt].every((text) => text.trim());
  const ready =
    suite && filled && !domainFault && !ownFault && sizeOf(inputs) <= MAX_ATTACHED_BYTES && !write.isPending;

  function submit(): void {
    const grading = grader === 'none' ? null : { file: grader, text: texts[grader] };
    if (suite) write.mutate({ suite, domain, name, prompt, inputs, grading });
  }
  useCommands('Tasks', [
    { title: 'Create the task', icon: Plus, keys: 'mod+enter', disabled: !ready, run: submit },
  ]);

  return (
    <>
      <PageHeader
        crumbs={[{ label: 'Tasks', href: suite ? withQuery('/tasks', { suite }) : '/tasks' }]}
        title="New task"
        actions={
          <Button variant="primary" disabled={!ready} busy={write.isPending} onClick={submit}>
            Create task
          </Button>
        }
      />
      {write.error && (
        <div className={styles.failure}>
          <Callout tone="failure">{write.error.message}</Callout>
        </div>
      )}
      <Scroll narrow>
        <Stack gap={4}>
          <Field
            label="Suite"
            error={listing.error?.message}
            hint={suite ?? 'Tasks are plain files. Choose a folder to keep them in; an empty one will do.'}
          >
            <Row>
              <Select
                className={styles.wide}
                value={suite}
                onChange={setSuite}
                disabled={!suite}
                placeholder="No folder yet"
                options={own.map(({ location, name: label }) => ({ value: location, label }))}
              />
              <Button icon={FolderPlus} busy={add.isPending} onClick={() => add.mutate()}>
                Add a folder…
              </Button>
            </Row>
          </Field>
          <Columns>
            <Field label="Domain" hint="Tasks of one domain share their lessons." error={domainFault}>
              <Input
                list="domains"
                placeholder="sales"
                value={domain}
                onChange={(text) => change({ domain: text })}
              />
            </Field>
            <Field label="Name" error={ownFault}>
              <Input
                placeholder="revenue-by-region"
                value={name}
                onChange={(text) => change({ name: text })}
              />
            </Field>
          </Columns>
          <datalist id="domains">
            {Array.from(new Set(tasks.map((task) => task.domain)), (known) => (
              <option key={known} value={known} />
            ))}
          </datalist>
          <Field
            label="Assignment"
            hint="In Markdown. Name the files that the agent is to write into output/."
          >
            <Textarea
              className={styles.assignment}
              placeholder="Add up the orders in inputs/orders.csv, and write the total to output/answer.json."
              value={prompt}
              onChange={(text) => change({ prompt: text })}
            />
          </Field>
        </Stack>
        <Section title="Inputs" description="The agent finds them in inputs/.">
          <Attachments files={inputs} onChange={(files) => change({ inputs: files })} />
        </Section>
        <Section title="Grading" description="No agent or stage ever sees it.">
          <Row gap={3}>
            <Segmented
              label="Graded by"
              value={grader}
              onChange={(next) => change({ grader: next })}
              options={[
                { value: 'none', label: 'Ungraded' },
                ...(['check.py', 'rubric.yaml'] as const).map((value) => ({
                  value,
                  label: GRADERS[value].label,
                })),
              ]}
            />
            <span className="faint small">{grader !== 'none' && GRADERS[grader].about}</span>
          </Row>
          {grader !== 'none' && (
            <div className={styles.checker}>
              <Editor
                label={grader}
                path={grader}
                fitUpTo={480}
                value={texts[grader]}
                onChange={(text) => change({ texts: { ...texts, [grader]: text } })}
              />
            </div>
          )}
        </Section>
      </Scroll>
    </>
  );
}

import { useMutation, useQuery } from '@tanstack/react-query';
import { Save } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { useLocation } from 'wouter';
import {
  api,
  Button,
  client,
  Columns,
  Dialog,
  Field,
  inlineError,
  Input,
  type Inputs,
  Loaded,
  type Outputs,
  PageHeader,
  Segmented,
  useCommands,
  useSearchParam,
} from '../../ui/index.ts';
import { announce, useChange } from '../changes.ts';
import { Changes } from '../lesson/History.tsx';
import { dayOf, FormError, harnessOf, lessonPath, timeOf, titleOf, type Viewed } from '../shared.tsx';
import { type Draft, useDraft } from './draft.ts';
import { LessonForm } from './LessonForm.tsx';

const LIBRARY = { label: 'Library', href: '/library' };

const revisionOf = ({
  files,
  expires,
  ...text
}: Draft): Omit<Inputs['library']['edit'], 'id' | 'from' | 'reason'> => ({
  ...text,
  files: harnessOf(files),
  expires: timeOf(expires),
});

export function EditLesson({ id }: { id: string }): ReactNode {
  // Fetched once, so that the version being edited does not move under the curator.
  const lesson = useQuery({
    queryKey: ['editing', id],
    queryFn: () => client.library.lesson({ id }),
    gcTime: 0,
    staleTime: Infinity,
  });
  return <Loaded query={lesson}>{(loaded) => <Editing lesson={loaded} />}</Loaded>;
}

function Editing({ lesson }: { lesson: Viewed }): ReactNode {
  const { id, version, cue, evidence, confidence, edits, applies, distrust, owner, files } = lesson;
  const start = {
    cue,
    lesson: lesson.lesson,
    evidence,
    confidence,
    edits,
    applies,
    distrust,
    owner,
    files,
    expires: dayOf(lesson.expires),
  };
  const { draft, dirty, change, forget } = useDraft(`${id} ${version}`, start);
  const [, navigate] = useLocation();
  const [saving, setSaving] = useState(false);
  const [reason, setReason] = useState('');
  const leave = (): void => {
    forget();
    // Back leads to the queue or the page that the curator came from, if there was one.
    if (history.state === 'library') history.back();
    else navigate(lessonPath(id), { replace: true });
  };
  const save = useChange(() => client.library.edit({ ...revisionOf(draft), id, from: version, reason }), {
    onClose: leave,
  });
  useCommands('Lesson', [
    { title: 'Save…', keys: 'mod+s', icon: Save, disabled: !dirty, run: () => setSaving(true) },
  ]);
  return (
    <>
      <PageHeader
        title="Edit"
        crumbs={[LIBRARY, { label: titleOf(lesson), href: lessonPath(id) }]}
        actions={
          <>
            <Button onClick={leave}>{dirty ? 'Discard' : 'Cancel'}</Button>
            <Button variant="primary" disabled={!dirty} onClick={() => setSaving(true)}>
              Save…
            </Button>
          </>
        }
      >
        From version {version}. Tasks that have begun keep the one that they saw.
      </PageHeader>
      <LessonForm draft={draft} change={change} surface={lesson.surface} base={lesson.baseFiles} />
      {saving && (
        <Dialog
          size="medium"
          title="Save a new version"
          onClose={() => setSaving(false)}
          submit={{ label: 'Save', run: save.mutate, busy: save.isPending, disabled: !reason.trim() }}
        >
          <Field label="Reason" hint="It is kept in the audit log.">
            <Input value={reason} onChange={setReason} />
          </Field>
          <FormError error={save.error} />
          <Changes before={start} after={draft} />
        </Dialog>
      )}
    </>
  );
}

type Origin = Inputs['library']['draft'];

export function NewLesson(): ReactNode {
  const [[rollout], [step], [surface]] = [
    useSearchParam('rollout'),
    useSearchParam('step'),
    useSearchParam('surface'),
  ];
  const origin: Origin = {
    rollout,
    step: Number.parseInt(step ?? '') || undefined,
    surface: surface === 'codex' ? surface : undefined,
  };
  const start = useQuery(api.library.draft.queryOptions({ input: origin }));
  return (
    <Loaded query={start}>
      {(loaded) => <Writing key={JSON.stringify(origin)} origin={origin} start={loaded} />}
    </Loaded>
  );
}

function Writing({ origin, start }: { origin: Origin; start: Outputs['library']['draft'] }): ReactNode {
  const blank = {
    cue: '',
    lesson: '',
    confidence: '',
    edits: '',
    applies: '',
    distrust: '',
    owner: '',
    expires: '',
  };
  const { draft, change, forget } = useDraft(JSON.stringify(origin), {
    ...blank,
    evidence: start.evidence ?? '',
    files: Object.fromEntries(start.files ?? start.base),
  });
  const [, navigate] = useLocation();
  const [[given], [, setSurface]] = [useSearchParam('library'), useSearchParam('surface')];
  const [library, setLibrary] = useState(given ?? start.library);
  const [domain, setDomain] = useState(start.domain);
  const libraries = useQuery(api.library.libraries.queryOptions());
  const known = useQuery(
    api.library.list.queryOptions({ input: { filter: {}, limit: 1, newestFirst: false } }),
  );
  const write = useMutation({
    meta: inlineError,
    async mutationFn() {
      const written = await client.library.write({
        origin,
        lesson: { ...revisionOf(draft), library, domain },
      });
      forget();
      navigate(lessonPath(written.id), { replace: true });
      await announce(written.change);
    },
  });
  const ready = [library, domain, draft.cue, draft.lesson].every((text) => text.trim());
  useCommands('Lesson', [
    {
      title: 'Add the lesson',
      keys: 'mod+s',
      icon: Save,
      disabled: !ready || write.isPending,
      run: write.mutate,
    },
  ]);
  return (
    <>
      <PageHeader
        title="Write a lesson"
        crumbs={[LIBRARY]}
        actions={
          <Button variant="primary" disabled={!ready} busy={write.isPending} onClick={() => write.mutate()}>
            Add the lesson
          </Button>
        }
      >
        {start.source ? (
          `From ${start.source.adopted} of ${start.source.task}${origin.step ? `, step ${origin.step}` : ''}`
        ) : (
          <Segmented
            label="Surface"
            value={start.surface}
            onChange={setSurface}
            options={[
              { value: 'opencode', label: 'OpenCode' },
              { value: 'codex', label: 'Codex' },
            ]}
          />
        )}
      </PageHeader>
      <LessonForm draft={draft} change={change} surface={start.surface} base={Object.fromEntries(start.base)}>
        <FormError error={write.error} />
        <Columns>
          <Suggesting
            label="Library"
            hint="A new name makes one."
            value={library}
            onChange={setLibrary}
            among={libraries.data?.map(({ name }) => name)}
          />
          <Suggesting
            label="Domain"
            hint="Whose tasks are offered it."
            value={domain}
            onChange={setDomain}
            among={known.data?.domains}
          />
        </Columns>
      </LessonForm>
    </>
  );
}

function Suggesting({
  label,
  hint,
  among = [],
  ...input
}: {
  label: string;
  hint: string;
  among?: string[];
  value: string;
  onChange: (value: string) => void;
}): ReactNode {
  const id = useId();
  return (
    <Field label={label} hint={hint}>
      <Input list={id} {...input} />
      <datalist id={id}>
        {among.map((value) => (
          <option key={value} value={value} />
        ))}
      </datalist>
    </Field>
  );
}

import { useMutation, useQuery } from '@tanstack/react-query';
import { Copy, FlaskConical, FolderOutput, PenLine, Play, Save, Trash2, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { Edit } from '../../engine/harness/problem.pure.ts';
import {
  Ago,
  api,
  Badge,
  Button,
  client,
  confirm,
  counted,
  live,
  Loaded,
  Menu,
  PageHeader,
  Split,
  toast,
  useCommands,
  useSearchParam,
} from '../ui/index.ts';
import { ExportDialog, NameDialog } from './dialogs.tsx';
import { History } from './History.tsx';
import { ProbePanel } from './probe/ProbePanel.tsx';
import { CRUMBS, relativeOf, type Saved, type Stored, studyAddress, useLastingTree } from './trees.ts';
import { useDraft } from './useDraft.ts';
import { Workspace } from './Workspace.tsx';

export function SavedPage({ id }: { id: string }): ReactNode {
  const saved = useQuery(api.harnesses.get.queryOptions({ input: { id }, meta: live, gcTime: 0 }));
  return (
    <>
      {!saved.data && saved.error && <PageHeader crumbs={CRUMBS} title="Harness" />}
      <Loaded query={saved}>{(found) => <Opening saved={found} />}</Loaded>
    </>
  );
}

function Opening({ saved }: { saved: Saved }): ReactNode {
  const tree = useLastingTree(saved.tree);
  const draft = useQuery(api.harnesses.draft.queryOptions({ input: { id: saved.id }, gcTime: 0 }));
  return (
    <Loaded query={tree}>
      {(latest) => (
        <Loaded query={draft}>{(stored) => <Editing saved={saved} latest={latest} stored={stored} />}</Loaded>
      )}
    </Loaded>
  );
}

function Editing({ saved, latest, stored }: { saved: Saved; latest: Stored; stored: Edit[] }): ReactNode {
  const { id, name, surface, pins, versions } = saved;
  const { files, edits, setFiles, kept } = useDraft(id, latest.files, stored);
  const [dialog, setDialog] = useState<'rename' | 'duplicate' | 'export'>();
  const [probing, setProbing] = useSearchParam('probe');
  const [, setTab] = useSearchParam('tab');
  const [against] = useSearchParam('against');
  const dirty = edits.length > 0;

  const first = versions.at(-1)?.tree ?? saved.tree;
  const { data: lineage = [] } = useQuery(api.harnesses.lineage.queryOptions({ input: { tree: first } }));
  const ancestors = lineage.filter((ancestor) => ancestor.by !== 'hand' || ancestor.harness !== id);
  const relatives = [
    ...versions.map(({ tree, version, note }) => ({ tree, name: `Version ${version}`, detail: note })),
    ...ancestors.map(relativeOf),
  ];
  const parent = dirty ? latest.id : relatives.find(({ tree }) => tree !== latest.id)?.tree;

  const pin = useMutation(api.harnesses.pin.mutationOptions());
  const save = useMutation({
    async mutationFn() {
      await kept();
      return client.harnesses.save({ id, edits });
    },
    onSuccess: ({ version }) => toast.done(`Saved version ${version}`),
  });

  async function replaceDraft(tree: string): Promise<void> {
    const description = `Your changes to ${counted(edits.length, 'file')} were never saved, and will be lost.`;
    if (
      dirty &&
      !(await confirm({ title: 'Discard unsaved changes?', description, action: 'Discard', danger: true }))
    )
      return;
    setFiles((await client.harnesses.tree({ id: tree })).files);
    setTab('files');
  }

  async function startStudy(): Promise<void> {
    const description = 'A study runs a saved version, so your changes are saved first.';
    if (dirty && !(await confirm({ title: 'Save and use as base?', description, action: 'Save' }))) return;
    await kept();
    const { tree, pins: holding } = await client.harnesses.save({ id, edits });
    navigate(studyAddress(tree, surface, holding));
  }

  async function remove(): Promise<void> {
    const description = `Its ${counted(versions.length, 'version')} and any draft go for good. Studies keep what they ran.`;
    if (!(await confirm({ title: `Delete ${name}?`, description, action: 'Delete harness', danger: true })))
      return;
    await kept();
    navigate('/harnesses');
    await client.harnesses.remove({ id });
  }

  const more = [
    { title: 'Use as the base of a study', icon: FlaskConical, run: startStudy },
    { title: 'Export to a folder…', icon: FolderOutput, run: () => setDialog('export') },
    { title: 'Duplicate…', icon: Copy, run: () => setDialog('duplicate') },
    { title: 'Rename…', icon: PenLine, run: () => setDialog('rename') },
    { title: 'Discard unsaved changes…', icon: Undo2, disabled: !dirty, run: () => replaceDraft(latest.id) },
    { title: 'Delete harness…', icon: Trash2, danger: true, run: remove },
  ];
  useCommands('Harness', [
    { title: 'Save a new version', icon: Save, keys: 'mod+s', disabled: !dirty, run: save.mutate },
    {
      title: 'Probe this edit',
      icon: Play,
      keys: 'mod+enter',
      disabled: !!probing,
      run: () => setProbing('1'),
    },
    ...more,
  ]);
  const close = (): void => setDialog(undefined);

  return (
    <>
      <PageHeader
        crumbs={CRUMBS}
        title={name}
        actions={
          <>
            <Button
              icon={Play}
              aria-pressed={!!probing}
              onClick={() => setProbing(probing ? undefined : '1')}
            >
              Probe this edit
            </Button>
            <Button variant="primary" disabled={!dirty} busy={save.isPending} onClick={() => save.mutate()}>
              Save
            </Button>
            <Menu label="Harness actions" items={more} />
          </>
        }
      >
        <span>
          Version {saved.version}, saved <Ago time={saved.savedAt} />
        </span>
        {dirty && <Badge title="They are kept as a draft, even through a crash.">Unsaved changes</Badge>}
      </PageHeader>
      <Split id="harness-probe" size={380} sized="second">
        <Workspace
          editor={{
            surface,
            value: files,
            onChange: setFiles,
            original: latest.files,
            pins,
            onPins: (next) => pin.mutate({ id, pins: next }),
          }}
          parent={parent}
          relatives={relatives}
          past={{
            title: 'History',
            content: (
              <History
                saved={saved}
                ancestors={ancestors}
                dirty={dirty}
                onRestore={(tree) => void replaceDraft(tree).catch(toast.error)}
              />
            ),
          }}
        />
        {probing && (
          <ProbePanel
            saved={saved}
            files={files}
            parent={against ?? parent}
            relatives={relatives}
            onClose={() => setProbing(undefined)}
          />
        )}
      </Split>
      {dialog === 'rename' && (
        <NameDialog
          title="Rename harness"
          action="Rename"
          initial={name}
          onName={(next) => client.harnesses.rename({ id, name: next })}
          onClose={close}
        />
      )}
      {dialog === 'duplicate' && (
        <NameDialog
          title="Duplicate harness"
          description={`The copy starts from version ${saved.version}, with the same pins.`}
          action="Duplicate"
          initial={`${name} copy`}
          onName={async (next) =>
            navigate(`/harnesses/${await client.harnesses.copy({ name: next, tree: latest.id, pins })}`)
          }
          onClose={close}
        />
      )}
      {dialog === 'export' && <ExportDialog name={name} surface={surface} files={files} onClose={close} />}
    </>
  );
}

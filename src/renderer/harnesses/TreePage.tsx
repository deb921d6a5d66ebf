import { useQuery } from '@tanstack/react-query';
import { FlaskConical, FolderOutput, PenLine } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import {
  api,
  Badge,
  Button,
  client,
  CopyButton,
  LinkButton,
  Loaded,
  PageHeader,
  ScriptedBadge,
  Scroll,
  useCommands,
} from '../ui/index.ts';
import { ExportDialog, NameDialog } from './dialogs.tsx';
import styles from './Harnesses.module.css';
import { Ancestors } from './Lineage.tsx';
import { CRUMBS, nameOf, relativeOf, shortId, type Stored, studyAddress, useTree } from './trees.ts';
import { Workspace } from './Workspace.tsx';

/** Any stored harness, read-only. */
export function TreePage({ id }: { id: string }): ReactNode {
  const tree = useTree(id);
  return (
    <>
      {!tree.data && <PageHeader crumbs={CRUMBS} title={`Harness ${shortId(id)}`} />}
      <Loaded query={tree}>{(stored) => <StoredHarness {...stored} />}</Loaded>
    </>
  );
}

function StoredHarness({ id, surface, files }: Stored): ReactNode {
  const [dialog, setDialog] = useState<'save' | 'export'>();
  const { data: lineage = [] } = useQuery(api.harnesses.lineage.queryOptions({ input: { tree: id } }));
  const [self, ...ancestors] = lineage;
  const parent = useTree(ancestors[0]?.tree).data;
  const title = self ? nameOf(self) : `Harness ${shortId(id)}`;
  const pins = self && 'pins' in self ? self.pins : [];
  const newStudy = studyAddress(id, surface, pins);
  const close = (): void => setDialog(undefined);

  useCommands('Harness', [
    { title: 'Save a copy to edit…', icon: PenLine, keys: 'mod+s', run: () => setDialog('save') },
    { title: 'Use as the base of a study', icon: FlaskConical, run: () => navigate(newStudy) },
    { title: 'Export to a folder…', icon: FolderOutput, run: () => setDialog('export') },
  ]);

  return (
    <>
      <PageHeader
        crumbs={CRUMBS}
        title={title}
        actions={
          <>
            <Button icon={FolderOutput} onClick={() => setDialog('export')}>
              Export…
            </Button>
            <LinkButton icon={FlaskConical} href={newStudy}>
              Use as base
            </LinkButton>
            <Button variant="primary" icon={PenLine} onClick={() => setDialog('save')}>
              Save a copy to edit
            </Button>
          </>
        }
      >
        <Badge>Read-only</Badge>
        {self?.by === 'stage' && self.scripted && <ScriptedBadge />}
        <span className="mono">{shortId(id)}</span>
        <CopyButton text={id} label="Copy its id" />
      </PageHeader>
      <Workspace
        editor={{ surface, value: files, original: parent?.files, pins }}
        parent={ancestors[0]?.tree}
        relatives={ancestors.map(relativeOf)}
        past={{
          title: 'Lineage',
          content: (
            <Scroll narrow>
              <ol aria-label="Lineage" className={styles.timeline}>
                <Ancestors lineage={lineage} current={id} />
              </ol>
            </Scroll>
          ),
        }}
      />
      {dialog === 'save' && (
        <NameDialog
          title="Save a copy to edit"
          description="The copy gets versions of its own, and this harness stays as it is."
          action="Save"
          initial={title}
          onName={async (name) =>
            navigate(`/harnesses/${await client.harnesses.copy({ name, tree: id, pins })}`)
          }
          onClose={close}
        />
      )}
      {dialog === 'export' && <ExportDialog name={title} surface={surface} files={files} onClose={close} />}
    </>
  );
}

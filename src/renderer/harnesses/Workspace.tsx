import { GitCompareArrows } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { applyEdits } from '../../engine/harness/problem.pure.ts';
import { EmptyState, Loaded, Tabs, useCommands, useSearchParam } from '../ui/index.ts';
import { editsBetween } from './changes.ts';
import { ComparePicker, type Relative } from './ComparePicker.tsx';
import { HarnessEditor } from './editor/HarnessEditor.tsx';
import { HarnessDiff } from './HarnessDiff.tsx';
import styles from './Harnesses.module.css';
import { PromptPreview } from './PromptPreview.tsx';
import { useTree } from './trees.ts';

interface Props {
  editor: Omit<ComponentProps<typeof HarnessEditor>, 'file' | 'onFile' | 'line'>;
  /** What Changes compares with, unless the address says otherwise. */
  parent: string | undefined;
  relatives: readonly Relative[];
  past: { title: string; content: ReactNode };
}

/** Returns a function that shows the changes from a stored harness. */
export function useCompare(): (tree: string) => void {
  const [, setTab] = useSearchParam('tab');
  const [, setAgainst] = useSearchParam('against', { push: true });
  return (tree) => {
    setAgainst(tree);
    setTab('changes');
  };
}

/** One harness under four tabs. What is shown is all in the address. */
export function Workspace({ editor, parent, relatives, past }: Props): ReactNode {
  const [chosenTab, setTab] = useSearchParam('tab');
  const [file, setFile] = useSearchParam('file');
  const [line, setLine] = useSearchParam('line');
  const [against, setAgainst] = useSearchParam('against');
  const { value, onChange } = editor;
  const other = useTree(against ?? parent);
  const changed = other.data && editsBetween(other.data.files, value).map(({ path }) => path);

  const tabs = [
    { value: 'files', label: 'Files' },
    { value: 'changes', label: 'Changes', count: changed?.length },
    { value: 'prompt', label: 'Prompt' },
    { value: 'past', label: past.title },
  ];
  const linkedToChange = against && !line && (!file || changed?.includes(file) !== false);
  const tab =
    tabs.find((known) => known.value === chosenTab)?.value ?? (linkedToChange ? 'changes' : 'files');
  useCommands(
    'Harness',
    tabs.map((known) => ({ title: `Show ${known.label.toLowerCase()}`, run: () => setTab(known.value) })),
  );

  function openFile(path: string): void {
    setTab(tab);
    setLine(undefined);
    setFile(path);
  }

  return (
    <Tabs
      label="Harness"
      value={tab}
      onChange={setTab}
      tabs={tabs}
      lasting
      actions={
        tab === 'changes' && (
          <>
            <span className="faint small">Compared with</span>
            <ComparePicker value={against ?? parent} onChange={setAgainst} relatives={relatives} />
          </>
        )
      }
    >
      {/* Hidden and not removed, so that undo and the cursor outlast a look at another tab. */}
      <div className={styles.kept} inert={tab !== 'files'}>
        <HarnessEditor {...editor} file={file} onFile={openFile} line={Number(line) || undefined} />
      </div>
      {tab === 'changes' &&
        ((against ?? parent) ? (
          <Loaded query={other}>
            {({ files }) => (
              <HarnessDiff
                before={files}
                after={value}
                file={file}
                onFile={openFile}
                onRevert={onChange && ((edit) => onChange(applyEdits(value, [edit])))}
              />
            )}
          </Loaded>
        ) : (
          <EmptyState icon={GitCompareArrows} title="Nothing came before this harness">
            Choose another above to compare it with.
          </EmptyState>
        ))}
      {tab === 'prompt' && <PromptPreview surface={editor.surface} files={value} />}
      {tab === 'past' && past.content}
    </Tabs>
  );
}

import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Harness } from '../../../engine/harness/harness.pure.ts';
import { applyEdits, type Fix } from '../../../engine/harness/problem.pure.ts';
import { componentOf, type SurfaceName, SURFACES } from '../../../engine/harness/surface.pure.ts';
import { Button, Editor, Menu, Spacer, Split, Toolbar, useCommands } from '../../ui/index.ts';
import { AddDialog } from './AddDialog.tsx';
import { ComponentTree } from './ComponentTree.tsx';
import styles from './Editor.module.css';
import { FileBar } from './FileBar.tsx';
import { Problems } from './Problems.tsx';
import { type Template, templatesFor, withComponent } from './templates.ts';
import { useProblems } from './useProblems.ts';

interface Props {
  surface: SurfaceName;
  value: Harness;
  /** Without it the harness is read-only. */
  onChange?: (harness: Harness) => void;
  /** Files that differ from this one's are marked. */
  original?: Harness;
  pins?: readonly string[];
  onPins?: (pins: string[]) => void;
  /** Give both to keep the open file outside, as in the address. */
  file?: string;
  onFile?: (path: string) => void;
  /** Where the cursor starts. */
  line?: number;
}

/** A harness by component, in Monaco, with the engine's validation as markers. It fills a flex column. */
export function HarnessEditor(props: Props): ReactNode {
  const { value: harness, onChange, original = harness, pins = [], onPins, line } = props;
  const surface = SURFACES[props.surface];
  const [ownFile, setOwnFile] = useState<string>();
  const [reveal, setReveal] = useState<{ line?: number } | undefined>(line ? { line } : undefined);
  const [adding, setAdding] = useState<Template>();
  const findings = useProblems(surface.name, harness);

  const wanted = props.file ?? ownFile ?? '';
  const path = harness.has(wanted) || surface.alwaysOn.includes(wanted) ? wanted : surface.alwaysOn[0];
  const onFile = props.onFile ?? setOwnFile;
  const shared = { surface, harness, original, pins };

  function show(place: { path: string; line?: number }): void {
    onFile(place.path);
    setReveal({ line: place.line });
  }

  function applyFix({ edits }: Fix): void {
    const fixed = applyEdits(harness, edits);
    onChange?.(fixed);
    const renamed = edits.find(({ text }) => text !== null);
    if (renamed && harness.has(path) && !fixed.has(path)) onFile(renamed.path);
  }

  const component = componentOf(surface, path);
  const additions = templatesFor(surface, component?.kind === 'skill' ? component.root : undefined).map(
    (template) => ({
      title: `New ${template.title.toLowerCase()}…`,
      disabled: !onChange,
      run: () => setAdding(template),
    }),
  );
  useCommands('Harness file', additions);

  const markers = findings.problems
    .filter((problem) => problem.path === path)
    .map(({ message, line, fix }) => ({
      message,
      line,
      fixes: fix && onChange && [{ title: fix.title, run: () => applyFix(fix) }],
    }));

  return (
    <>
      <Split id="harness-editor" size={264}>
        <>
          <Toolbar className={styles.bar}>
            <span className="muted small">{surface.title} surface</span>
            <Spacer />
            {onChange && (
              <Menu
                items={additions}
                trigger={
                  <Button size="small" variant="ghost" icon={Plus}>
                    Add
                  </Button>
                }
              />
            )}
          </Toolbar>
          <ComponentTree
            {...shared}
            problems={findings.problems}
            selected={path}
            onSelect={onFile}
            onOpen={() => setReveal({})}
          />
        </>
        <>
          <FileBar {...shared} path={path} onChange={onChange} onPins={onPins} onFile={onFile} />
          <Editor
            label={path}
            path={path}
            value={harness.get(path) ?? ''}
            onChange={onChange && ((text) => onChange(applyEdits(harness, [{ path, text }])))}
            markers={markers}
            reveal={reveal}
          />
          <Problems {...findings} file={path} onShow={show} onFix={onChange && applyFix} />
        </>
      </Split>
      {adding && (
        <AddDialog
          surface={surface}
          harness={harness}
          template={adding}
          onClose={() => setAdding(undefined)}
          onAdd={(added, text) => {
            onChange?.(withComponent(surface, harness, added, text));
            show({ path: added });
          }}
        />
      )}
    </>
  );
}

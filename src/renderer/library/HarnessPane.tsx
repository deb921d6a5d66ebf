import { FilePlus, Trash2 } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { applyEdits } from '../../engine/harness/problem.pure.ts';
import { componentOf, type SurfaceName, SURFACES } from '../../engine/harness/surface.pure.ts';
import { validate } from '../../engine/harness/validate.pure.ts';
import {
  Badge,
  Dialog,
  DiffEditor,
  Editor,
  Field,
  FileTree,
  IconButton,
  Input,
  Segmented,
  Spacer,
  Split,
  Toolbar,
} from '../ui/index.ts';

type Files = Record<string, string>;

interface Props {
  surface: SurfaceName;
  base: Files;
  files: Files;
  /** Without it the harness is read-only. */
  onChange?: (files: Files) => void;
}

/** A lesson's whole harness, with what it changed in the base marked. */
export function HarnessPane({ surface: name, base, files, onChange }: Props): ReactNode {
  const surface = SURFACES[name];
  const paths = useMemo(() => Object.keys({ ...base, ...files }).sort(), [base, files]);
  const [picked, setPicked] = useState(() => paths.find((path) => files[path] !== base[path] && files[path]));
  const path = paths.find((each) => each === picked) ?? surface.alwaysOn[0];
  const [show, setShow] = useState<'file' | 'diff'>('file');
  const [adding, setAdding] = useState(false);
  const problems = useMemo(
    () => (onChange ? validate(surface, new Map(Object.entries(files))) : []),
    [surface, files, onChange],
  );
  const apply = (edits: Parameters<typeof applyEdits>[1]): void =>
    onChange?.(Object.fromEntries(applyEdits(new Map(Object.entries(files)), edits)));

  function mark(each: string): ReactNode {
    if (problems.some((problem) => problem.path === each)) return <Badge tone="failure">problem</Badge>;
    if ((files[each] ?? '') === (base[each] ?? '')) return null;
    return (
      <span className="faint small">{!(each in files) ? 'removed' : each in base ? 'changed' : 'added'}</span>
    );
  }
  const markers = problems
    .filter((problem) => problem.path === path)
    .map(({ line, message, fix }) => ({
      line,
      message,
      fixes: fix && [{ title: fix.title, run: () => apply(fix.edits) }],
    }));

  return (
    <Split id={onChange ? 'lesson-editing' : 'lesson-harness'} size={onChange ? 240 : 300}>
      <>
        <Toolbar>
          <span className="muted small" style={{ paddingLeft: 'var(--space-2)' }}>
            {surface.title} harness
          </span>
          <Spacer />
          {onChange && (
            <IconButton size="small" icon={FilePlus} label="Add a file" onClick={() => setAdding(true)} />
          )}
        </Toolbar>
        <FileTree label="Files" paths={paths} selected={path} onSelect={setPicked} detail={mark} />
        {adding && (
          <AddFile
            surface={name}
            onClose={() => setAdding(false)}
            onAdd={(added) => {
              apply([{ path: added, text: files[added] ?? '' }]);
              setPicked(added);
            }}
          />
        )}
      </>
      <>
        <Toolbar style={{ flexWrap: 'nowrap' }}>
          <span className="mono truncate" style={{ paddingLeft: 'var(--space-2)' }}>
            {path}
          </span>
          <Spacer />
          {onChange && !surface.alwaysOn.includes(path) && (
            <IconButton
              size="small"
              icon={Trash2}
              label="Remove this file"
              onClick={() => apply([{ path, text: null }])}
            />
          )}
          <Segmented
            label="Show"
            value={show}
            onChange={setShow}
            options={[
              { value: 'file', label: 'File' },
              { value: 'diff', label: 'Against the base' },
            ]}
          />
        </Toolbar>
        {show === 'diff' ? (
          <DiffEditor
            label={`${path} against the base`}
            path={path}
            original={base[path] ?? ''}
            modified={files[path] ?? ''}
          />
        ) : (
          <Editor
            label={path}
            path={path}
            value={files[path] ?? ''}
            markers={markers}
            onChange={onChange && ((text) => apply([{ path, text }]))}
          />
        )}
      </>
    </Split>
  );
}

function AddFile({
  surface,
  onAdd,
  onClose,
}: {
  surface: SurfaceName;
  onAdd: (path: string) => void;
  onClose: () => void;
}): ReactNode {
  const [path, setPath] = useState('');
  const places = SURFACES[surface].places
    .map(({ template }) => template)
    .filter((template) => template.includes('NAME'));
  const run = (): void => {
    onAdd(path.trim());
    onClose();
  };
  return (
    <Dialog
      title="Add a file"
      onClose={onClose}
      submit={{ label: 'Add', run, disabled: !componentOf(SURFACES[surface], path.trim()) }}
    >
      <Field label="Path" hint={`One of ${places.join(', ')}.`}>
        <Input mono value={path} onChange={setPath} />
      </Field>
    </Dialog>
  );
}

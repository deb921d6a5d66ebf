import { useQuery } from '@tanstack/react-query';
import { FileText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, Button, Dialog, Field, FolderPicker, Input, Row, useDebounced } from '../../ui/index.ts';

interface Props {
  verb: 'Open' | 'Save';
  /** The path to begin from. */
  start: string;
  onChoose: (path: string) => void;
  onClose: () => void;
}

const FILES_SHOWN = 24;

/** Names a file on the engine's computer, in a browser, whose own dialogs give no path. */
export function FileDialog({ verb, start, onChoose, onClose }: Props): ReactNode {
  const [, startFolder = '', startName = ''] = /^(.*)[\\/](.*)$/.exec(start) ?? [];
  const [folder, setFolder] = useState(startFolder);
  const [name, setName] = useState(startName);
  const files = useQuery(
    api.studies.drafts.filesIn.queryOptions({ input: { folder: useDebounced(folder) } }),
  );
  return (
    <Dialog
      title={`${verb} a study file`}
      size="medium"
      onClose={onClose}
      submit={{
        label: verb,
        disabled: !folder.trim() || !name.trim(),
        run: () => onChoose(`${folder.trim()}/${name.trim()}`),
      }}
    >
      <Field label="Folder" hint="Paths in the file start here.">
        <FolderPicker title="Choose a folder" value={folder} onChange={setFolder} />
      </Field>
      <Field label="File">
        <Input mono value={name} onChange={setName} />
      </Field>
      <Row wrap>
        {files.data?.slice(0, FILES_SHOWN).map((file) => (
          <Button
            key={file}
            size="small"
            icon={FileText}
            aria-pressed={file === name}
            onClick={() => setName(file)}
          >
            {file}
          </Button>
        ))}
      </Row>
    </Dialog>
  );
}

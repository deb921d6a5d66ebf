import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ArrowUp, Folder } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '../lib/api.ts';
import { useDebounced } from '../lib/hooks.ts';
import { Button, IconButton } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import styles from './FolderBrowser.module.css';
import { Input } from './Inputs.tsx';
import { Row } from './Layout.tsx';
import { List } from './List.tsx';

interface Props {
  title: string;
  start: string | undefined;
  onAnswer: (path: string | null) => void;
}

/** Stands in for the native folder dialog, which a browser does not have. */
export function FolderBrowser({ title, start, onAnswer }: Props): ReactNode {
  const [typed, setTyped] = useState(start);
  const [selected, setSelected] = useState<string>();
  const path = useDebounced(typed, 100);
  const { data, error, isPlaceholderData } = useQuery(
    api.system.browse.queryOptions({ input: { path }, placeholderData: keepPreviousData }),
  );
  // A typed path is taken as it stands, so that it can name a folder that an export will make.
  const shown = typed ?? data?.path ?? '';
  const chosen = selected ?? (path === typed && !isPlaceholderData ? data?.path : undefined) ?? shown;

  function go(to: string): void {
    setTyped(to);
    setSelected(undefined);
  }

  return (
    <Dialog
      title={title}
      size="medium"
      onClose={() => onAnswer(null)}
      submit={{ label: 'Choose folder', disabled: !chosen, run: () => onAnswer(chosen) }}
    >
      <Row>
        <Input mono aria-label="Path" value={shown} onChange={go} />
        <IconButton
          variant="default"
          icon={ArrowUp}
          label="Parent folder"
          disabled={!data?.parent}
          onClick={() => go(data?.parent ?? shown)}
        />
      </Row>
      <div className={styles.folders}>
        <List
          label="Folders"
          items={data?.folders ?? []}
          keyOf={(folder) => folder.path}
          selected={selected}
          onSelect={(folder) => setSelected(folder.path)}
          onOpen={(folder) => go(folder.path)}
          empty={
            <p>
              {error?.message ??
                (data &&
                  (data.folders ? 'There are no folders in here.' : 'This folder does not exist yet.'))}
            </p>
          }
        >
          {({ name }) => (
            <>
              <Folder className="faint" />
              <span className="truncate">{name}</span>
            </>
          )}
        </List>
      </div>
      <Row gap={1}>
        {data?.places.map((place) => (
          <Button key={place.name} size="small" onClick={() => go(place.path)}>
            {place.name}
          </Button>
        ))}
      </Row>
    </Dialog>
  );
}

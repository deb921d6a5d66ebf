import { useQuery } from '@tanstack/react-query';
import { ChevronsUpDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, Button, List, Popover, SearchInput, Spacer } from '../ui/index.ts';
import styles from './Harnesses.module.css';
import { shortId } from './trees.ts';

export interface Relative {
  tree: string;
  name: string;
  detail: string;
}

interface Props {
  value: string | undefined;
  onChange: (tree: string) => void;
  /** This harness's own versions and ancestors, which come first. */
  relatives: readonly Relative[];
}

/** Chooses any stored harness: a relative, a saved one, an adopted one, or one by its id. */
export function ComparePicker({ value, onChange, relatives }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState('');
  const [cursor, setCursor] = useState(0);
  const saved = useQuery(api.harnesses.list.queryOptions({ enabled: open })).data ?? [];
  const adopted = useQuery(api.harnesses.adopted.queryOptions({ enabled: open })).data ?? [];

  const others = saved.filter(({ tree }) => !relatives.some((relative) => relative.tree === tree));
  const all = [
    ...relatives,
    ...others.map(({ tree, name, version }) => ({ tree, name, detail: `version ${version}` })),
    ...adopted.map(({ tree, label, task, studyName }) => ({
      tree,
      name: `${label} of ${task}`,
      detail: studyName,
    })),
  ];
  const wanted = search.trim().toLowerCase();
  const matching = all.filter(({ name, detail }) => `${name} ${detail}`.toLowerCase().includes(wanted));
  const byId = /^[0-9a-f]{6,}$/.test(wanted)
    ? [{ tree: wanted, name: `Harness ${shortId(wanted)}`, detail: 'by id' }]
    : [];
  const choices = [...matching, ...byId].map((choice, index) => ({ ...choice, index }));
  const name = value && (all.find(({ tree }) => tree.startsWith(value))?.name ?? `Harness ${shortId(value)}`);

  function choose(choice: Relative | undefined): void {
    if (!choice) return;
    onChange(choice.tree);
    setOpen(false);
  }

  return (
    <Popover
      label="Compare with"
      open={open}
      onOpenChange={setOpen}
      trigger={
        <Button size="small" className={styles.picker} aria-label={`Compare with ${name ?? 'a harness'}`}>
          <span className="truncate">{name ?? 'Choose a harness'}</span>
          <ChevronsUpDown />
        </Button>
      }
    >
      <div className={styles.choices}>
        <SearchInput
          label="Find a harness, or paste its id"
          value={search}
          onChange={(text) => {
            setSearch(text);
            setCursor(0);
          }}
          onKeyDown={({ key }) => {
            if (key === 'Enter') choose(choices[cursor]);
            if (key === 'ArrowDown') setCursor(Math.min(cursor + 1, choices.length - 1));
            if (key === 'ArrowUp') setCursor(Math.max(cursor - 1, 0));
          }}
        />
        <List
          label="Harnesses"
          items={choices}
          keyOf={({ index }) => String(index)}
          selected={String(cursor)}
          onSelect={({ index }) => setCursor(index)}
          onOpen={choose}
          rowProps={(choice) => ({ onClick: () => choose(choice) })}
          empty={<p className="faint">No harness matches.</p>}
        >
          {(choice) => (
            <>
              <span className="truncate">{choice.name}</span>
              <Spacer />
              <span className="faint small truncate">{choice.detail}</span>
            </>
          )}
        </List>
      </div>
    </Popover>
  );
}

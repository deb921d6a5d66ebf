import { Columns3, Search as SearchIcon } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import {
  Button,
  EmptyState,
  LinkButton,
  Loaded,
  Split,
  Tooltip,
  useCommands,
  useSearchParam,
  useShortcuts,
} from '../ui/index.ts';
import { go, lanesFrom } from './address.ts';
import { Home } from './catalog/Home.tsx';
import { useImport } from './catalog/useImport.tsx';
import { useComparison } from './comparison.ts';
import { Search } from './panels/Search.tsx';
import { Viewer } from './Viewer.tsx';

export function Replay(): ReactNode {
  const [[param], [searched]] = [useSearchParam('lanes'), useSearchParam('q')];
  const ids = lanesFrom(param);
  const query = useComparison(ids);
  const lanes = ids.length > 0 ? (query.data?.lanes ?? []) : [];
  const importing = useImport();

  const [searching, setSearching] = useState(searched !== undefined);
  const searchInput = useRef<HTMLInputElement>(null);
  const search = (): void => {
    setSearching(true);
    searchInput.current?.select();
  };
  const closeSearch = (): void => {
    setSearching(false);
    go({ q: undefined, at: undefined }, { replace: true });
  };
  useCommands('Replay', [{ title: 'Search steps', icon: SearchIcon, keys: '/', run: search }]);
  // The browser's own search would see only the rows on screen.
  useShortcuts('Replay', [{ title: 'Find in steps', keys: 'mod+f', run: search }]);

  const actions = (
    <>
      {!searching && (
        <Tooltip text="Search steps" keys="/">
          <Button variant="ghost" icon={SearchIcon} onClick={search}>
            Search
          </Button>
        </Tooltip>
      )}
      {importing.button}
    </>
  );

  return (
    <>
      <Split id="replay-search" size={340} sized="second">
        {ids.length === 0 ? (
          <Home actions={actions} />
        ) : (
          <Loaded query={query}>
            {(comparison) =>
              comparison.lanes.length > 0 ? (
                <Viewer
                  key={comparison.lanes.map(({ trajectory }) => trajectory).join()}
                  comparison={comparison}
                  actions={actions}
                />
              ) : (
                <EmptyState
                  icon={Columns3}
                  title="Nothing to show here"
                  actions={<LinkButton href="/replay">Choose rollouts</LinkButton>}
                >
                  {comparison.missing.map(({ reason }) => reason).join(' ')}
                </EmptyState>
              )
            }
          </Loaded>
        )}
        {searching && <Search lanes={lanes} inputRef={searchInput} onClose={closeSearch} />}
      </Split>
      {importing.overlays}
    </>
  );
}

import { type ReactNode, useRef } from 'react';
import { FLAG_NAMES, FLAGS } from '../../../engine/library/labels.pure.ts';
import {
  formatCount,
  type Inputs,
  type Outputs,
  SearchInput,
  Select,
  useSearchParam,
  useShortcuts,
} from '../../ui/index.ts';
import styles from './Browse.module.css';

export type Filter = Inputs['library']['ids'];

const STATES = ['active', 'retired', 'expired'] as const;
const REVIEWS = ['pending', 'approved'] as const;

/** The filter that the address holds. A value that means nothing is ignored. */
export function useFilter(): Filter {
  const [[search], [domain], [state], [review], [flag]] = [
    useSearchParam('q'),
    useSearchParam('domain'),
    useSearchParam('state'),
    useSearchParam('review'),
    useSearchParam('flag'),
  ];
  return {
    search,
    domain,
    state: STATES.find((known) => known === state),
    review: REVIEWS.find((known) => known === review),
    flag: FLAG_NAMES.find((known) => known === flag),
  };
}

function Choice({
  param,
  label,
  any,
  options,
}: {
  param: string;
  label: string;
  any: string;
  options: [value: string, label: string][];
}): ReactNode {
  const [value = '', setValue] = useSearchParam(param);
  return (
    <Select
      aria-label={label}
      className={styles.filter}
      value={value}
      onChange={setValue}
      options={[['', any] as const, ...options].map(([value, label]) => ({ value, label }))}
    />
  );
}

/** The queue holds only new lessons in use, so it has no filter on those. */
export function Filters({ page, queue }: { page?: Outputs['library']['list']; queue: boolean }): ReactNode {
  const [search = '', setSearch] = useSearchParam('q');
  const input = useRef<HTMLInputElement>(null);
  useShortcuts('Lessons', [{ title: 'Search', keys: '/', run: () => input.current?.focus() }]);
  return (
    <>
      <SearchInput
        ref={input}
        label="Search cues, advice and files"
        className={styles.search}
        value={search}
        onChange={setSearch}
      />
      <Choice
        param="domain"
        label="Domain"
        any="Any domain"
        options={(page?.domains ?? []).map((domain) => [domain, domain])}
      />
      {!queue && (
        <Choice
          param="state"
          label="State"
          any="Any state"
          options={[
            ['active', 'In use'],
            ['retired', 'Retired'],
            ['expired', 'Expired'],
          ]}
        />
      )}
      {!queue && (
        <Choice
          param="review"
          label="Review status"
          any="New or approved"
          options={[
            ['pending', 'New'],
            ['approved', 'Approved'],
          ]}
        />
      )}
      <Choice
        param="flag"
        label="Flag"
        any="Any flags"
        options={FLAG_NAMES.map((flag) => [flag, `${FLAGS[flag].title} (${formatCount(page?.flags[flag])})`])}
      />
    </>
  );
}

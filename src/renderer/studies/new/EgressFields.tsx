import type { ReactNode } from 'react';
import {
  BENCHMARK_HOSTS,
  egressSchema,
  gapsOf,
  policyOf,
} from '../../../engine/sandbox/egress/policy.pure.ts';
import { Callout, Checkbox, Field, listed, Select } from '../../ui/index.ts';
import { ListSetting, useSetting } from './controls.tsx';
import { valueAt } from './document.ts';
import styles from './NewStudy.module.css';

const STARTS = { blocked: undefined, allow: { allow: [] }, deny: { deny: [], preset: 'benchmarks' } };

const POLICIES = [
  { value: 'blocked', label: 'Blocked' },
  { value: 'allow', label: 'Only these hosts' },
  { value: 'deny', label: 'All but these hosts' },
] as const;

export function EgressFields(): ReactNode {
  const { value, set, error } = useSetting('sandbox.egress');
  const preset = useSetting('sandbox.egress.preset');
  const policy = (['deny', 'allow'] as const).find((list) => valueAt(value, list) !== undefined) ?? 'blocked';
  const gaps = gapsOf(policyOf(egressSchema.safeParse(value).data));
  return (
    <>
      <div className={styles.egress}>
        <Field label="Network">
          <Select value={policy} options={POLICIES} onChange={(next) => set(STARTS[next])} />
        </Field>
        {policy !== 'blocked' && (
          <ListSetting
            keepsEmpty
            path={`sandbox.egress.${policy}`}
            label="Hosts"
            placeholder="pypi.org, *.example.com:443"
          />
        )}
      </div>
      {policy === 'deny' && (
        <Checkbox
          label={`Also deny the hosts that publish benchmark answers: ${listed(BENCHMARK_HOSTS, 1)}`}
          checked={preset.text === 'benchmarks'}
          onChange={(on) => preset.set(on ? 'benchmarks' : undefined)}
        />
      )}
      {error && <p className={styles.error}>{error}</p>}
      {policy !== 'blocked' && <Callout title="What this policy cannot cover">{gaps.join('\n')}</Callout>}
    </>
  );
}

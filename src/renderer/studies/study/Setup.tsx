import { useQuery } from '@tanstack/react-query';
import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeProfile } from '../../../engine/models/profile.pure.ts';
import { describePolicy } from '../../../engine/sandbox/egress/policy.pure.ts';
import {
  api,
  Callout,
  CodeBlock,
  Disclosure,
  Facts,
  formatTime,
  LinkButton,
  Loaded,
  Scroll,
  Section,
} from '../../ui/index.ts';
import type { Study } from './StudyPage.tsx';

export function Setup({ study: { id, createdAt, endedAt, egress, manifest } }: { study: Study }): ReactNode {
  const file = useQuery(api.studies.drafts.of.queryOptions({ input: { id } }));
  const { models, sandbox, tackroom, fingerprint, profiles = {} } = manifest;
  return (
    <Scroll narrow>
      <Section title="What it ran on">
        <Facts
          facts={{
            Id: <code>{id}</code>,
            Started: formatTime(Date.parse(createdAt)),
            Ended: endedAt && formatTime(Date.parse(endedAt)),
            Solver: models.solver,
            Improver: models.improver,
            Selector: models.selector,
            Reflector: models.reflector,
            Judge: models.judge,
            Sandbox: 'image' in sandbox ? `${sandbox.type}, ${sandbox.image}` : sandbox.type,
            Network: describePolicy(egress, 20),
            Tackroom: tackroom,
            Fingerprint: <code title={fingerprint}>{fingerprint.slice(0, 16)}</code>,
          }}
        />
        {egress.gaps.length > 0 && (
          <Callout title="What the network policy cannot cover">{egress.gaps.join('\n')}</Callout>
        )}
      </Section>
      {Object.entries(profiles).map(([model, profile]) => (
        <Section key={model} title={model} description={describeProfile(profile)}>
          {profile.warnings.map((warning) => (
            <Callout key={warning} tone="warning">
              {warning}
            </Callout>
          ))}
        </Section>
      ))}
      <Section
        title="Study file"
        description="Its settings, less those that were left at their defaults."
        actions={
          <LinkButton href={`/studies/new?from=${id}`} icon={Copy}>
            Duplicate
          </LinkButton>
        }
      >
        <Loaded query={file}>{({ text }) => <CodeBlock text={text} />}</Loaded>
        <Disclosure summary="The whole manifest">
          <CodeBlock text={JSON.stringify(manifest, null, 2)} />
        </Disclosure>
      </Section>
    </Scroll>
  );
}

import { useQuery } from '@tanstack/react-query';
import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  api,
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

export function Setup({ study: { id, createdAt, endedAt, manifest } }: { study: Study }): ReactNode {
  const file = useQuery(api.studies.drafts.of.queryOptions({ input: { id } }));
  const { models, sandbox, tackroom, fingerprint } = manifest;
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
            Tackroom: tackroom,
            Fingerprint: <code title={fingerprint}>{fingerprint.slice(0, 16)}</code>,
          }}
        />
      </Section>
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

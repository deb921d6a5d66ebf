import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import { FolderSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RefineRequest } from '../../engine/study/refine/request.pure.ts';
import {
  api,
  Callout,
  EmptyState,
  formatBytes,
  formatCount,
  listed,
  Row,
  ScriptedBadge,
  Scroll,
  Section,
  Spinner,
  Stack,
  Stat,
  useDebounced,
} from '../ui/index.ts';
import { LeftOut } from './LeftOut.tsx';
import styles from './Refine.module.css';

const TYPING_MS = 400;
const PROTECTED_SHOWN = 20;

/** What would be taken, left out and run. */
export function Plan({ request }: { request: RefineRequest }): ReactNode {
  // Typing the task changes no plan, so it must not list the folder again.
  const settled = JSON.parse(
    useDebounced(JSON.stringify({ ...request, prompt: '' }), TYPING_MS),
  ) as RefineRequest;
  const { source, include, model, config } = settled;
  const named = source.trim() !== '';
  const options = { placeholderData: keepPreviousData, staleTime: 0 };
  const plannable = named && (model ?? config) !== undefined;
  const planned = useQuery(
    api.refine.plan.queryOptions({ input: plannable ? settled : skipToken, ...options }),
  );
  // A plan holds the listing too, and a large folder is slow to list.
  const unplanned = named && (!plannable || planned.isError);
  const snapshot = useQuery(
    api.refine.snapshot.queryOptions({ input: unplanned ? { source, include } : skipToken, ...options }),
  );
  if (!named) {
    return (
      <EmptyState icon={FolderSearch} title="Choose the project's folder">
        You will see here what its snapshot takes, and what it leaves out.
      </EmptyState>
    );
  }

  const plan = plannable ? planned.data : undefined;
  const listing = unplanned ? snapshot.data : (plan ?? snapshot.data);
  const protect = plan ? [...new Set([...plan.protect, ...plan.guarded])] : [];
  const error = snapshot.error ?? planned.error;
  return (
    <Scroll role="region" aria-label="Plan">
      <Stack gap={5} className={styles.plan}>
        <Stack>
          <Row>
            <h2>Plan</h2>
            {plan?.scripted && <ScriptedBadge />}
            {(snapshot.isFetching || planned.isFetching) && <Spinner />}
          </Row>
          {listing && (
            <div className={styles.figures}>
              <Stat label="Files" value={formatCount(listing.files)} />
              <Stat label="Size" value={formatBytes(listing.bytes)} />
              <Stat label="Rollouts" value={formatCount(plan?.jobs.rollouts)} />
              <Stat label="Edits to the harness" value={formatCount(plan?.jobs.stages)} />
            </div>
          )}
          {error ? (
            <Callout tone="failure">{error.message}</Callout>
          ) : (
            <p className="muted">
              {plannable
                ? plan && `${plan.model} solves. ${plan.estimate}`
                : 'Choose a model to see what it would cost.'}
            </p>
          )}
          {plan?.warnings.map((warning) => (
            <Callout key={warning} tone="warning">
              {warning}
            </Callout>
          ))}
        </Stack>
        {protect.length > 0 && (
          <Section title="Protected" description="A change that touches one of these cannot be applied.">
            <p className="muted">{listed(protect, PROTECTED_SHOWN)}</p>
          </Section>
        )}
        {listing && (
          <Section
            title="Left out"
            description="These reach no sandbox and no model, and apply never touches them."
          >
            <LeftOut entries={listing.leftOut} />
          </Section>
        )}
      </Stack>
    </Scroll>
  );
}

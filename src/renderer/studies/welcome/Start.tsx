import { useMutation, useQuery } from '@tanstack/react-query';
import { BookOpen, Play, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, Button, Callout, formatBytes, inlineError, LinkButton, Row, Stack } from '../../ui/index.ts';
import { openStudy, useDemo } from '../actions.ts';
import { Starting } from '../Starting.tsx';
import styles from './Welcome.module.css';

/** The ways to a first study: a real model on this computer, a finished example, or the scripted demo. */
export function Start(): ReactNode {
  const scripted = useDemo();
  const real = useMutation(api.studies.demo.mutationOptions({ meta: inlineError, onSuccess: openStudy }));
  const example = useMutation(api.bundles.example.mutationOptions({ onSuccess: openStudy }));
  const { data } = useQuery(api.settings.embedded.queryOptions());
  const model = data?.models.find(({ name }) => name === `embedded/${data.auto ?? ''}`);

  return (
    <Stack gap={3}>
      <Row wrap>
        <Button
          variant="primary"
          icon={Play}
          busy={real.isPending}
          disabled={!model}
          onClick={() => real.mutate({ model: 'auto' })}
        >
          Run a study on Gemma
        </Button>
        <Button icon={BookOpen} busy={example.isPending} onClick={() => example.mutate(undefined)}>
          Open a finished study
        </Button>
        <Button icon={Play} busy={scripted.isPending} onClick={() => scripted.mutate(undefined)}>
          Run the demo
        </Button>
        <LinkButton href="/studies/new" icon={Plus}>
          New study
        </LinkButton>
      </Row>
      <p className={styles.aside}>
        {data && !model && 'This computer has too little memory for Gemma. '}
        {model && (
          <>
            Gemma runs inside Tackroom as <code>{model.name}</code>, with no account
            {model.downloaded ? '' : `, after a download of about ${formatBytes(model.bytes)}`}.{' '}
          </>
        )}
        The finished study was run on SmolLM3-3B, a real model. The demo takes seconds: its model is scripted,
        and its commands and grades are real.
      </p>
      {real.isPending && <Starting meanwhile="Looking for the model…" />}
      {real.error && (
        <Callout tone="failure" title="The study did not start">
          {real.error.message}
        </Callout>
      )}
    </Stack>
  );
}

import fc from 'fast-check';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { sum } from '../../src/engine/collections.pure.ts';
import { exportAtif } from '../../src/engine/study/export/atif.ts';
import { importPath } from '../../src/engine/study/import/import.ts';
import { findRollout } from '../../src/engine/study/rollouts.ts';
import { readStep } from '../../src/engine/trajectory/detail.ts';
import { addNote, listNotes } from '../../src/engine/trajectory/notes.ts';
import { unpackOutline } from '../../src/engine/trajectory/outline.pure.ts';
import { outlineOf } from '../../src/engine/trajectory/outline.ts';
import { readSteps } from '../../src/engine/trajectory/steps.ts';
import { describeUnless } from '../support/needs.ts';
import { ranStudy } from '../support/study.ts';
import { imported, recorderIn, tempStore } from './support.ts';

const extra = z.record(z.string(), z.unknown()).optional();
const whole = z.int().optional();

/** The rules of the ATIF v1.8 specification, for the fields that an export uses. Others are refused. */
const valid: z.ZodType = z
  .strictObject({
    schema_version: z.literal('ATIF-v1.8'),
    session_id: z.string().optional(),
    trajectory_id: z.string(),
    agent: z.strictObject({ name: z.string(), version: z.string(), model_name: z.string().optional() }),
    steps: z
      .array(
        z.strictObject({
          step_id: z.int(),
          timestamp: z.iso.datetime().optional(),
          source: z.enum(['system', 'user', 'agent']),
          message: z.string(),
          reasoning_content: z.string().optional(),
          tool_calls: z
            .array(
              z.strictObject({
                tool_call_id: z.string(),
                function_name: z.string(),
                arguments: extra.unwrap(),
                extra,
              }),
            )
            .optional(),
          observation: z
            .strictObject({
              results: z.array(
                z.strictObject({
                  source_call_id: z.string().optional(),
                  content: z.string().optional(),
                  subagent_trajectory_ref: z.array(z.strictObject({ trajectory_id: z.string() })).optional(),
                }),
              ),
            })
            .optional(),
          metrics: z
            .strictObject({
              prompt_tokens: whole,
              completion_tokens: whole,
              cached_tokens: whole,
              cost_usd: z.number().optional(),
            })
            .optional(),
          is_copied_context: z.boolean().optional(),
          extra,
        }),
      )
      .min(1),
    subagent_trajectories: z.array(z.lazy(() => valid)).optional(),
    notes: z.string().optional(),
    final_metrics: z.record(z.string().regex(/^total_(\w+_tokens|cost_usd)$/), z.number()).optional(),
    extra,
  })
  .refine(({ steps }) =>
    steps.every(
      ({ step_id, source, tool_calls, metrics, reasoning_content, observation }, index) =>
        step_id === index + 1 &&
        (source === 'agent' || !(tool_calls || metrics || reasoning_content)) &&
        (observation?.results ?? []).every(
          ({ source_call_id: id }) =>
            id === undefined || tool_calls?.some((call) => call.tool_call_id === id),
        ),
    ),
  );

/** Exports a trajectory, and checks that importing it elsewhere gives the same. Ids of calls may be made up. */
function roundTrip(store: ReturnType<typeof tempStore>, id: string, elsewhere = tempStore()) {
  const header = findRollout(store, id);
  const text = exportAtif(store, header);
  valid.parse(JSON.parse(text));
  const back = imported({ 'export.json': text }, elsewhere);

  const essence = (steps: typeof back.steps) =>
    steps.map((step) => ({ ...step, callId: null, modelCall: null, usd: header.study ? null : step.usd }));
  const notes = (from: typeof store, trajectory: string) =>
    listNotes(from, trajectory).map(({ seq, text, createdAt }) => ({ seq, text, createdAt }));
  expect(back.warnings).toEqual([]);
  expect(essence(back.steps)).toEqual(essence(readSteps(store, header.trajectory)));
  expect(back.header).toMatchObject({
    totals: header.totals,
    model: header.model,
    scripted: header.scripted,
  });
  expect(notes(elsewhere, back.header.trajectory)).toEqual(notes(store, header.trajectory));
  return { ...back, text };
}

test('any trajectory survives export and import, with its notes', () => {
  const [store, elsewhere] = [tempStore(), tempStore()];
  const text = fc.string({ unit: 'binary', maxLength: 8 });
  const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined });
  const reply = {
    text,
    reasoning: text,
    modelMs: maybe(fc.nat()),
    usage: maybe(fc.record({ input: fc.nat(), output: fc.nat(), cached: fc.nat() })),
  };
  const args = fc.oneof(
    fc.dictionary(text, fc.jsonValue({ maxDepth: 2 })).map((value) => JSON.stringify(value)),
    fc.constantFrom('', '{"cut": "of', '[1]', '{"id": 12345678901234567890}', '{ }'),
  );
  const start = fc.oneof(
    fc.record({ kind: fc.constantFrom('system', 'user', 'notice'), text }),
    fc.record({ kind: fc.constant('message'), ...reply }),
    fc.record({
      kind: fc.constant('call'),
      tool: text,
      callId: maybe(fc.constantFrom('a', 'b')),
      args,
      ...reply,
    }),
    fc.record({ kind: fc.constant('call'), tool: text, callId: maybe(fc.constantFrom('a', 'b')), args }),
  );
  const end = fc.record({
    output: text,
    failed: fc.boolean(),
    ms: fc.nat(),
    marks: fc.array(fc.record({ kind: fc.constantFrom('skill', 'hook'), path: text }), { maxLength: 1 }),
    changes: fc.array(fc.record({ change: fc.constant('added'), path: text }), { maxLength: 1 }),
  });
  const steps = fc.array(fc.record({ start, end: maybe(end), depth: fc.nat(3), noted: fc.boolean() }), {
    minLength: 1,
    maxLength: 25,
  });

  fc.assert(
    fc.property(steps, (planned) => {
      const recorder = recorderIn(store);
      const { trajectory } = recorder;
      let ancestors: number[] = [];
      for (const { start, end, depth, noted } of planned) {
        ancestors = ancestors.slice(0, depth);
        const seq = recorder.start({ ...start, parent: ancestors.at(-1) });
        if (end || start.kind !== 'call') recorder.end(seq, end ?? {});
        if (noted) addNote(store, { trajectory, seq, text: `On step ${seq}` });
        ancestors.push(seq);
      }
      const { text, rollouts } = roundTrip(store, trajectory, elsewhere);
      expect(imported({ again: text }, elsewhere).rollouts).toEqual(rollouts);
      expect(listNotes(elsewhere, rollouts[0]!)).toHaveLength(planned.filter(({ noted }) => noted).length);
    }),
  );
});

test("a study's rollouts and stages survive too, and stay labelled scripted", async () => {
  const { store, view } = await ranStudy();
  const { rollouts, stages } = view().tasks[0]!;
  expect([rollouts.length, stages.length]).toEqual([4, 3]);
  for (const { id } of [...rollouts, ...stages]) expect(roundTrip(store, id).header.scripted).toBe(true);
});

const SHARED_DATA = resolve('../shared/data');
const missing = existsSync(join(SHARED_DATA, 'atif')) ? undefined : `There is no ${SHARED_DATA}/atif.`;

describeUnless(missing, 'published files', () => {
  const filesIn = (folder: string) =>
    readdirSync(join(SHARED_DATA, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => /\.jsonl?$/.test(name))
      .map((name) => join(SHARED_DATA, folder, name));

  async function importedAndBack(file: string) {
    const store = tempStore();
    const { rollouts, warnings } = await importPath(store, file);
    expect([rollouts.length, warnings], file).toEqual([1, []]);
    const [id] = rollouts as [string];
    for (const { seq, title } of unpackOutline(outlineOf(store, id)))
      expect(readStep(store, id, seq).title).toBe(title);
    const back = roundTrip(store, id);
    expect(back.rollouts).toEqual(rollouts);
    return back;
  }

  test('each ATIF file keeps its calls, outputs and token counts', async () => {
    expect(filesIn('atif')).toHaveLength(6);
    for (const file of filesIn('atif')) {
      const { steps, header } = await importedAndBack(file);
      const own = steps.filter(({ parent }) => parent === undefined);
      const source = JSON.parse(readFileSync(file, 'utf8'));
      const all = (of: (turn: (typeof source)['steps'][0]) => unknown) => source.steps.flatMap(of);

      expect(
        own
          .filter(({ tool }) => tool)
          .map(({ tool, args }) => ({ function_name: tool, arguments: JSON.parse(args!) })),
      ).toEqual(
        all(({ tool_calls = [] }) => tool_calls).map((call: object) => ({
          ...call,
          tool_call_id: undefined,
        })),
      );
      expect(own.flatMap(({ output }) => output || [])).toEqual(
        all(({ observation }) => observation?.results ?? []).flatMap(
          ({ content }: { content?: string }) => content ?? [],
        ),
      );
      expect(own.flatMap(({ usage }) => usage?.input ?? [])).toEqual(
        all(({ metrics }) => metrics?.prompt_tokens ?? []),
      );
      expect(header.totals.inputTokens).toBe(source.final_metrics?.total_prompt_tokens ?? null);
      expect(header.totals.outputTokens).toBe(source.final_metrics?.total_completion_tokens ?? null);
    }
  });

  test('so does each log of an executor', async () => {
    expect(filesIn('executor-logs')).toHaveLength(3);
    for (const file of filesIn('executor-logs')) {
      const { steps, header } = await importedAndBack(file);
      expect(header.totals).toMatchObject({ calls: 3, failures: 0, inputTokens: 5000, outputTokens: 80 });
      expect(steps.filter(({ output }) => output?.endsWith('README.md\n'))).toHaveLength(1);
      expect(steps.at(-1)).toMatchObject({ kind: 'message', text: 'Wrote hello.txt.' });
    }
  });

  test('in a folder, subagent files are part of their parent', async () => {
    const store = tempStore();
    const { rollouts } = await importPath(store, join(SHARED_DATA, 'atif'));
    expect(rollouts).toHaveLength(3);
    expect(sum(rollouts.map((id) => readSteps(store, id).filter(({ parent }) => parent).length))).toBe(14);
  });
});

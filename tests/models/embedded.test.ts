import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { OutageError } from '../../src/engine/errors.ts';
import { type ChatOptions, type ChatRequest, OverflowError } from '../../src/engine/models/chat.ts';
import { embeddedProvider } from '../../src/engine/models/embedded/provider.ts';
import { settingsOf } from '../../src/engine/models/settings.ts';
import { cli } from '../support/cli.ts';
import { describeUnless, posixMissing, runtimeMissing, skipIf } from '../support/needs.ts';
import { tasks } from '../support/study.ts';
import { tempDir, writeFiles } from '../support/temp.ts';
import { tinyGguf } from './tiny-gguf.ts';

function opened(block = {}, file: Uint8Array = tinyGguf()) {
  const folder = tempDir({ 'm.gguf': file });
  const provider = embeddedProvider({ ...settingsOf('embedded', { context: 2048, ...block }), folder });
  onTestFinished(() => provider.close());
  const ask = (content: string, request: Partial<ChatRequest> = {}, options: Partial<ChatOptions> = {}) =>
    provider.chat(
      './m.gguf',
      { messages: [{ role: 'user', content }], tools: [], temperature: 0, ...request },
      { signal: new AbortController().signal, maxOutput: 24, ...options },
    );
  return { provider, ask, folder };
}

describeUnless(runtimeMissing, 'an embedded model, in the real runtime', () => {
  test('starts from a prefix that another slot read, or that was put aside, and says what it would have said', async () => {
    const { ask } = opened({ concurrency: 2 });
    const [oats, hay] = ['oats, '.repeat(80), 'hay; '.repeat(80)];
    const cachedShare = ({ usage }: Awaited<ReturnType<typeof ask>>) => usage!.cached / usage!.input;

    const siblings = await Promise.all([ask(`${oats}one`), ask(`${oats}two`)]);
    await Promise.all([ask(`${hay}one`), ask(`${hay}two`)]);
    const later = await ask(`${oats}one`);

    expect(siblings.map(cachedShare)).toEqual([0, expect.closeTo(0.97, 1)]);
    expect(cachedShare(later)).toBeGreaterThan(0.95);
    expect(later.content).toBe(siblings[0].content);
    expect(siblings[1].content).toBe((await opened().ask(`${oats}two`)).content);
  });

  test('samples siblings apart, although they start in the same second', async () => {
    const { ask } = opened();
    const replies = await Promise.all([1, 2, 3, 4].map(() => ask('Go.', { temperature: 2 })));
    expect(new Set(replies.map(({ content }) => content)).size).toBe(4);
  });

  test('holds a reply to a schema, and ends it with the value', async () => {
    const schema = { type: 'object', properties: { gait: { enum: ['walk', 'trot'] } } };
    const reply = await opened().ask('Name one.', { schema }, { maxOutput: 200 });
    expect([reply.content, reply.cutOff]).toEqual([
      expect.stringMatching(/^\{\s*"gait": ?"(walk|trot)"\s*\}$/),
      false,
    ]);
  });

  test('refuses a prompt over its context, cuts a late reply off, and goes on after a stopped one', async () => {
    const { ask } = opened();
    await expect(ask('x'.repeat(3000))).rejects.toThrow(OverflowError);
    expect(await ask('Go.', {}, { maxOutput: 1500, isLate: () => true })).toMatchObject({ cutOff: true });

    const stop = new AbortController();
    const onSign = () => stop.abort(new Error('Stopped'));
    await expect(ask('Go.', {}, { signal: stop.signal, onSign })).rejects.toThrow('Stopped');
    expect((await ask('Go.')).usage!.output).toBeGreaterThan(0);
  });

  test('a crash is an outage, and the next call starts it again', async (context) => {
    skipIf(context, posixMissing);
    const { ask, folder } = opened();
    const before = await ask('Go.');
    const kill = () => execFileSync('pkill', ['-KILL', '-f', `model-worker.*${folder}`]);
    const crashed = ask('Go.');
    kill();
    await expect(crashed).rejects.toThrow(OutageError);
    expect((await ask('Go.')).content).toBe(before.content);
  });

  test.each([
    ['cut short', tinyGguf().subarray(0, 40_000), /^m\.gguf could not be loaded: .*Download it again/s],
    ['of a base model', tinyGguf({ template: '' }), /^m\.gguf has no chat template/],
  ])('a file that is %s is named', async (_, file, message) => {
    await expect(opened({}, file).ask('Go.')).rejects.toThrow(message);
  });

  test('runs a study from a file beside it, on every slot, and will not resume on other weights', async () => {
    const study = [
      'tasks: ./tasks',
      'arms: [base]',
      'models: { solver: embedded/./m.gguf }',
      'providers: { embedded: { maxOutput: 16 } }',
      'sandbox: { type: embedded }',
      'limits: { tokens: 1 }',
    ].join('\n');
    const dir = tempDir({ ...tasks('d/t1'), 'm.gguf': tinyGguf(), 'study.yaml': study });
    const data = join(dir, 'data');
    const ran = await cli(['run', join(dir, 'study.yaml'), '--json'], { data });
    expect(ran.stderr).toMatch(/constrained tools · one-shot stages .* 8 slots · node-llama-cpp/);
    expect(ran.json()).toMatchObject({ status: 'budget-exhausted', scripted: false });

    const resume = () => cli(['resume', ran.json().id, '--tokens', '100000', '--json'], { data });
    writeFiles(dir, { 'm.gguf': tinyGguf({ seed: 'other' }) });
    expect((await resume()).stderr).toContain('is no longer the model that this study began with');
    writeFiles(dir, { 'm.gguf': tinyGguf() });
    expect((await resume()).json().status).toBe('done');
  });
});

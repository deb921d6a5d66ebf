import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import type { Message } from '../../src/engine/models/chat.ts';
import { readRequest, Recording } from '../../src/engine/models/recording.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { tempDir } from '../support/temp.ts';

const usage = { input: 1, output: 1, cached: 0 };
const said = (content: string) => ({
  reply: { content, reasoning: '', calls: [], cutOff: false, usage },
  usage,
  usd: 0,
  ms: 1,
});
const request = (texts: string[]) => ({
  messages: texts.map((content): Message => ({ role: 'user', content })),
  tools: [],
});

function recordings() {
  const store = openStore(tempDir());
  onTestFinished(() => store.close());
  store.db.pragma('foreign_keys = OFF');
  return {
    store,
    open: (job: string) => new Recording(store, { job, name: 'main', role: 'solver', model: 'p/m' }),
  };
}

test('every request is read back exactly, however it differs from the one before, also across a resume', () => {
  const { store, open } = recordings();
  const requests = fc.array(fc.array(fc.constantFrom('a', 'b'), { minLength: 1, maxLength: 5 }), {
    maxLength: 6,
  });
  let jobs = 0;
  fc.assert(
    fc.property(requests, requests, (firstRun, secondRun) => {
      const job = String(jobs++);
      const saved = new Map<number, string[]>();
      for (const run of [firstRun, secondRun]) {
        const recording = open(job);
        run.forEach((texts, position) => {
          const recorded = recording.next(request(texts));
          if (!recorded) return void saved.set(recording.save(request(texts), said(`${position}`)).id, texts);
          expect(recorded).toMatchObject({
            content: `${position}`,
            drifted: String(firstRun[position]) !== String(texts),
          });
        });
      }
      for (const [id, texts] of saved) expect(readRequest(store, id)).toMatchObject(request(texts));
    }),
  );
});

test('a conversation costs its length, not its length squared', () => {
  const { store, open } = recordings();
  const recording = open('job');
  const texts: string[] = [];
  for (let turn = 0; turn < 100; turn++) {
    texts.push(`turn ${turn}`);
    recording.next(request(texts));
    recording.save(request(texts), said('ok'));
  }
  expect(store.one('SELECT count(*) AS n FROM call_messages')).toEqual({ n: 100 });
});

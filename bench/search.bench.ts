import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openStore } from '../src/engine/store/store.ts';
import { readRange, readStep } from '../src/engine/trajectory/detail.ts';
import { unpackOutline } from '../src/engine/trajectory/outline.pure.ts';
import { outlineOf } from '../src/engine/trajectory/outline.ts';
import { Recorder } from '../src/engine/trajectory/recorder.ts';
import { indexSteps } from '../src/engine/trajectory/search-index.ts';
import { search } from '../src/engine/trajectory/search.ts';

const STEPS = Number(process.argv[2] ?? 1_000_000);
const LANE = 10_000;

const dir = mkdtempSync(join(tmpdir(), 'tackroom-bench-'));
const store = openStore(dir);
const newRecorder = () => new Recorder(store, { executor: 'builtin', model: null, scripted: true });

let state = 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const pick = <T>(items: readonly T[]) => items[Math.floor(items.length ** random()) - 1]!;
const LETTERS = [...'etaoinshrdlcumwfgypbvk '];
const invented = () => Array.from({ length: 4 + random() * 6 }, () => pick(LETTERS)).join('');
/** Picked by Zipf's law. */
const WORDS = ['the', 'of', 'total', 'error', 'file', '売上', ...Array.from({ length: 20_000 }, invented)];
const words = (count: number) => Array.from({ length: count }, () => pick(WORDS)).join(' ');

/** Every output is distinct, which is the worst case for the index. */
function record(recorder: Recorder, n: number, outputWords: number) {
  const args = JSON.stringify({ command: `cat inputs/ledger_${n % 5000}.csv` });
  const seq = recorder.start({ kind: 'call', tool: 'bash', args, text: n % 5 ? '' : words(10) });
  recorder.end(seq, { output: `invoice ${n}: ${words(outputWords)}`, ms: 1 });
}

function ms(work: () => unknown) {
  const started = performance.now();
  work();
  return performance.now() - started;
}

const line = (name: string, figure: string) => console.log(`${name.padEnd(52)}${figure}`);
const megabytes = (sql: string) => `${(store.one<{ bytes: number }>(sql).bytes / 1e6).toFixed(0)} MB`;

try {
  const lanes: string[] = [];
  const filling = ms(() => {
    for (let start = 0; start < STEPS; start += LANE) {
      const recorder = newRecorder();
      lanes.push(recorder.trajectory);
      store.write(() => {
        for (let n = start; n < start + LANE; n++) record(recorder, n, 20);
      });
    }
    indexSteps(store);
  });
  line(`write and index ${STEPS.toLocaleString('en-US')} steps`, `${(filling / 1000).toFixed(0)} s`);
  line('  their texts', megabytes('SELECT sum(size) AS bytes FROM blobs'));
  line('  the trigram index', megabytes('SELECT sum(length(block)) AS bytes FROM trigrams_data'));
  line(
    '  the database',
    megabytes('SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size'),
  );

  const four = lanes.slice(0, 4);
  const queries = [
    'the',
    'total error',
    'of',
    '売上',
    'ledger_4242.csv',
    'invoice 31337:',
    'the of the of the',
    'zzz',
    'zq',
  ];
  for (const [scope, trajectories] of [
    ['everything', undefined],
    ['four lanes', four],
  ] as const) {
    for (const text of queries) {
      const { hits, next } = search(store, { text, trajectories });
      const times = Array.from({ length: 5 }, () => ms(() => search(store, { text, trajectories })));
      const median = times.sort((a, b) => a - b)[2]!;
      line(
        `first page of "${text}" in ${scope}`,
        `${median.toFixed(1)} ms, ${hits.length} hits${next ? ', more to search' : ''}`,
      );
    }
  }

  line(
    'outline four lanes and unpack them',
    `${ms(() => four.map((id) => unpackOutline(outlineOf(store, id)))).toFixed(0)} ms`,
  );
  for (const [name, size] of [
    ['150 B', 20],
    ['4 kB', 600],
  ] as const) {
    const recorder = newRecorder();
    const total = ms(() => {
      for (let n = 0; n < 2000; n++) record(recorder, n, size);
    });
    line(`record, commit and index a step of ${name}`, `${(total / 2000).toFixed(2)} ms`);
  }

  const ranges = { seq: 1, field: 'output' as const, start: 25e6, length: 100_000 };
  const big = newRecorder();
  big.add({
    kind: 'call',
    tool: 'bash',
    output: words(10_000).replaceAll('売上', 'sales').repeat(1000).slice(0, 50e6),
  });
  line('index an output of 50 MB', `${ms(() => indexSteps(store)).toFixed(0)} ms`);
  line('  open its step', `${ms(() => readStep(store, big.trajectory, 1)).toFixed(0)} ms`);
  line(
    '  read a range of it',
    `${ms(() => readRange(store, { trajectory: big.trajectory, ...ranges })).toFixed(1)} ms`,
  );
} finally {
  store.close();
  rmSync(dir, { recursive: true, force: true });
}

// The process in which an embedded model runs, so that a crash of llama.cpp cannot take the engine with it.
import { rmSync } from 'node:fs';
import { InputError, messageOf } from '../../errors.ts';
import { OverflowError } from '../chat.ts';
import { Generator } from './generate.ts';
import { loadModel } from './load.ts';
import type { FromWorker, Launch, ToWorker } from './protocol.ts';

const launch = JSON.parse(process.argv[2] ?? '') as Launch;
const stops = new Map<number, AbortController>();

function send(message: FromWorker): void {
  process.send?.(message);
}

function fail(error: unknown, id?: number): void {
  const fault =
    error instanceof OverflowError ? 'overflow' : error instanceof InputError ? 'input' : 'outage';
  send({ kind: 'failure', id, fault, message: messageOf(error) });
}

async function serve(generator: Generator, message: ToWorker): Promise<void> {
  const { id } = message;
  if (message.kind === 'stop') return stops.get(id)?.abort();
  const stop = new AbortController();
  stops.set(id, stop);
  try {
    const reply = await generator.answer(message.question, {
      stop: stop.signal,
      onSign: (sign) => send({ kind: 'sign', id, sign }),
    });
    send({ kind: 'reply', id, reply });
  } catch (error) {
    fail(error, id);
  } finally {
    stops.delete(id);
  }
}

// However the engine ended. An ordinary exit would wait for llama.cpp's threads.
process.on('disconnect', () => {
  rmSync(launch.scratch, { recursive: true, force: true });
  process.kill(process.pid, 'SIGKILL');
});

try {
  const model = await loadModel(launch);
  const generator = new Generator(model, launch.scratch);
  process.on('message', (message: ToWorker) => void serve(generator, message));
  send({ kind: 'loaded', loaded: model.loaded });
} catch (error) {
  fail(error);
}

import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import type {
  Script,
  ScriptedReply,
  ScriptedRequest,
  ScriptedTurn,
} from '../../src/engine/models/scripted/script.ts';
import { serveScript } from '../../src/engine/models/scripted/server.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { createStudy } from '../../src/engine/study/create.ts';
import { planStudy } from '../../src/engine/study/plan.ts';
import { reportOf } from '../../src/engine/study/report/report.ts';
import { reopenStudy, runStudy } from '../../src/engine/study/run.ts';
import { readStudy } from '../../src/engine/study/spec.ts';
import { findStudy } from '../../src/engine/study/studies.ts';
import { viewOf } from '../../src/engine/study/view.ts';
import { tempDir, writeFiles } from './temp.ts';

type Proposer = 'invariant' | 'domain' | 'generic' | 'revision' | 'direct' | 'search';

export type Part = 'solver' | Proposer | 'compose' | 'select' | 'reflect';

export interface Asked extends ScriptedRequest {
  part: Part;
  /** How many replies the model has given in this conversation. */
  turn: number;
  system: string;
  /** The first user message. */
  prompt: string;
  /** The last message: usually a tool's output. */
  last: string;
  /** It is a stage's corrective retry. */
  retry: boolean;
}

/** A part's replies in order. Once they run out it says "Done." */
export type Play =
  ScriptedTurn[] | ((asked: Asked) => ScriptedReply | ScriptedTurn[] | Promise<ScriptedReply>);

export const call = (name: string, args: object | string): ScriptedTurn => ({ calls: [{ name, args }] });
export const bash = (command: string) => call('bash', { command });
export const write = (path: string, content: string) => call('write', { path, content });

const STOCK: Partial<Record<Part, Play>> = {
  solver: [write('output/answer.txt', 'right')],
  select: [call('choose', { id: 'A', why: 'It came first.' })],
};

function describe(request: ScriptedRequest): Asked {
  const textOf = (role: string) => request.messages.find((message) => message.role === role)?.content ?? '';
  const stage = /^Your stage: (?:propose \()?(\w+)/m.exec(textOf('user'))?.[1];
  return {
    ...request,
    part: (stage ?? 'solver') as Part,
    turn: request.messages.filter(({ role }) => role === 'assistant').length,
    system: textOf('system'),
    prompt: textOf('user'),
    last: request.messages.at(-1)?.content ?? '',
    retry: textOf('user').includes('# Second attempt'),
  };
}

/** A scripted model server that plays each part as told, and keeps every request. */
export async function modelServer(plays: Partial<Record<Part, Play>> = {}) {
  const requests: Asked[] = [];
  const script: Script = async (request) => {
    const asked = describe(request);
    requests.push(asked);
    const play = plays[asked.part] ?? STOCK[asked.part] ?? [];
    const played = typeof play === 'function' ? await play(asked) : play;
    return Array.isArray(played) ? (played[asked.turn] ?? { text: 'Done.' }) : played;
  };
  const server = await serveScript(script);
  onTestFinished(() => server.close());
  return { url: server.url, requests, of: (part: Part) => requests.filter((asked) => asked.part === part) };
}

/** Passes when output/answer.txt says "right". */
export const CHECK = `import json, os
path = "/workspace/output/answer.txt"
print(json.dumps({"passed": int(os.path.exists(path) and open(path).read().strip() == "right"), "total": 1}))
`;

/** Tasks with no grading part, whose prompts name them. */
export function tasks(...ids: string[]): Record<string, string> {
  return Object.fromEntries(ids.map((id) => [`tasks/${id}/task.md`, `Do ${id}.`]));
}

export interface StudyOptions {
  plays?: Partial<Record<Part, Play>>;
  /** Files beside study.yaml. By default, one task. */
  files?: Record<string, string | Uint8Array>;
  /** Top-level settings of the study file. */
  spec?: Record<string, unknown>;
  provider?: Record<string, unknown>;
  /** To share a data folder with an earlier study. */
  data?: string;
}

/** A folder with a study file that names a scripted model and the embedded sandbox. */
export async function studyFolder({ plays, files = tasks('d/t1'), spec, provider, data }: StudyOptions = {}) {
  const model = await modelServer(plays);
  const dir = tempDir(files);
  const local = {
    url: model.url,
    concurrency: 4,
    context: 1_000_000,
    tools: 'native',
    scripted: true,
    ...provider,
  };
  const stock = {
    tasks: './tasks',
    providers: { local },
    models: { solver: 'local/m' },
    sandbox: { type: 'embedded' },
  };
  writeFiles(dir, { 'study.yaml': stringify({ ...stock, ...spec }) });
  return { model, dir, file: join(dir, 'study.yaml'), data: data ?? join(dir, 'data') };
}

/** Runs a study in this process, to its end or until `signal` aborts. */
export async function ranStudy(options: StudyOptions & { signal?: AbortSignal } = {}) {
  const folder = await studyFolder(options);
  const store = openStore(folder.data);
  onTestFinished(() => store.close());
  const notices: string[] = [];
  const onNotice = (line: string) => void notices.push(line);

  const owned = await createStudy(store, await planStudy(readStudy(folder.file), store), onNotice);
  await runStudy(store, owned, { signal: options.signal ?? new AbortController().signal, onNotice });

  const study = () => findStudy(store, owned.id);
  return {
    ...folder,
    id: owned.id,
    store,
    notices,
    study,
    view: () => viewOf(store, study()),
    report: () => reportOf(store, study()),
    resume: (limits = {}) =>
      runStudy(store, reopenStudy(store, study(), limits), {
        signal: new AbortController().signal,
        onNotice,
      }),
  };
}

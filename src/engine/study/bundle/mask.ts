import { isUtf8 } from 'node:buffer';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { InputError } from '../../errors.ts';
import { keysFrom } from '../../models/keys.ts';
import { listProviders } from '../../models/saved.ts';
import { resourcePath } from '../../paths.ts';
import type { Store } from '../../store/store.ts';
import type { Manifest } from '../manifest.ts';
import type { Study } from '../studies.ts';

/** A local server is often given a plain word for a key, which is no secret and may stand in any text. */
const REAL_KEY = /.{20}|^(?=.*\d).{8}/;
/** Such as /root, /app or /workspace/inputs: they tell nothing of this machine, and an agent's commands use them. */
const COMMON_PATH = /^(\/[^/]*|\/workspace\/(inputs|output|context))?$/;

/** What follows the colon in a grader's error is its own output, which may give an answer away. */
export function withoutGraderOutput(error: string): string {
  return error.replace(/(?<=[a-z]): .*/s, '.');
}

/** Takes this machine's keys, folders and servers out of whatever leaves it. */
export class Mask {
  readonly #standIns = new Map<string, string>();
  readonly #pattern: RegExp;

  constructor(store: Store, study: Study) {
    const paths = Object.entries(pathsOf(store, study)).flatMap(([name, own]) =>
      own.flatMap(spellingsOf).map((path) => [path, `[${name}]`] as const),
    );
    for (const [text, standIn] of [
      ...paths,
      ...addressesOf(study.manifest).map((text) => [text, '" at [address]'] as const),
      ...keysOf(store, study.manifest).map((key) => [key, '[key]'] as const),
    ])
      this.#standIns.set(Buffer.from(text).toString('latin1'), standIn);
    const longestFirst = [...this.#standIns].sort(([a], [b]) => b.length - a.length);
    const alternatives = longestFirst.map(
      ([text, standIn]) =>
        text.replace(/[^\w\x80-\xff]/g, '\\$&') + (standIn === '[key]' ? '' : '(?![\\w-])'),
    );
    this.#pattern = new RegExp(alternatives.join('|') || '(?!)', 'g');
  }

  /** The same buffer if there is nothing to take out. A binary file keeps its length, and so its offsets. */
  bytes(bytes: Buffer): Buffer {
    if (![...this.#standIns.keys()].some((text) => bytes.includes(text, 0, 'latin1'))) return bytes;
    const isText = isUtf8(bytes) && !bytes.includes(0);
    const masked = bytes
      .toString('latin1')
      .replace(this.#pattern, (found) => (isText && this.#standIns.get(found)) || '_'.repeat(found.length));
    return Buffer.from(masked, 'latin1');
  }

  text(text: string): string {
    const isPlain = !/[\u0080-\uffff]/.test(text);
    return isPlain && text.search(this.#pattern) < 0 ? text : this.bytes(Buffer.from(text)).toString();
  }
}

function pathsOf(
  store: Store,
  { id, manifest: { folder, spec, sandbox } }: Study,
): Record<string, unknown[]> {
  return {
    tackroom: [dirname(resourcePath())],
    data: [store.dir],
    harness: [spec.harness, ...spec.arms.map((arm) => typeof arm !== 'string' && arm.harness)],
    tasks: [spec.tasks, spec.select.splitFile],
    engine: [sandbox.type === 'docker' && sandbox.endpoint.replace(/^unix:\/\//, '')],
    study: [folder],
    project: [store.get<{ source: string }>('SELECT source FROM refinements WHERE study = ?', id)?.source],
    home: [homedir()],
  };
}

/** An absolute path as it stands, in JSON and in a URL. */
function spellingsOf(path: unknown): string[] {
  if (typeof path !== 'string' || !/^([/\\]|[a-z]:\\.)/i.test(path) || COMMON_PATH.test(path)) return [];
  const slashed = path.replaceAll('\\', '/');
  return [path, JSON.stringify(path).slice(1, -1), slashed, encodeURI(slashed)];
}

/** As an error names a model server. The address alone may also stand in a task. */
function addressesOf({ providers }: Manifest): string[] {
  return Object.values(providers).flatMap((settings) => {
    const origin = settings.type === 'demo' ? undefined : /^https?:\/\/[^/]+/.exec(settings.url)?.[0];
    return origin ? `" at ${origin}` : [];
  });
}

/** Why a study stopped, less the address that a connection was tried at. */
export function withoutAddress(reason: string): string {
  return reason
    .replace(/(?<=\bE[A-Z_]{6,}) [\w.:[\]-]*[\w\]]/g, '')
    .replace(/(?<=" at )https?:\/\/[^/\s]+/g, '[address]');
}

function keysOf(store: Store, { providers, folder }: Manifest): string[] {
  const keyIn = keysFrom([folder, store.dir]);
  return [...Object.values(providers), ...listProviders(store).map(({ settings }) => settings)]
    .flatMap((settings) => {
      try {
        return settings.type !== 'demo' && settings.keyEnv ? keyIn(settings.keyEnv) : [];
      } catch (error) {
        if (error instanceof InputError) return [];
        throw error;
      }
    })
    .filter((key) => REAL_KEY.test(key));
}

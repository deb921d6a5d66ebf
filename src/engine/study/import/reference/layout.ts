import { posix } from 'node:path';
import type { ImportFolder } from '../folder.ts';
import type { Mode, Summary } from './records.ts';
import type { Sweep } from './sweeps.ts';

const SESSIONS = [
  'opencode_session.jsonl',
  'codex_session.jsonl',
  'agent/oc-output.txt',
  'agent/codex-output.jsonl',
  'trajectory.md',
];

/** What is left of a rollout. Each is a name in the import's folder. */
export interface Remains {
  /** The executor's own log, and else the copies that stages were shown. */
  logs: string[];
  /** By the path that each is given. Undefined if there is no telling whether it delivered. */
  deliverables: Map<string, string> | undefined;
}

/**
 * Where the release puts the files of one task in one mode. The paths that its records hold are of another
 * machine, so they are rebuilt here, and only what lies in the import's folder is found.
 */
export class Layout {
  readonly #namespace: string;
  readonly #work: string;
  readonly #reflection: string;

  constructor(
    private readonly folder: ImportFolder,
    private readonly sweep: Sweep,
    private readonly task: { dir: string; summary: Summary },
    mode: Mode,
  ) {
    this.#namespace = sweep.name.replace(/-agg(?=\d+(-|$))/, `-${mode}`);
    this.#work =
      mode === 'agg' ? task.dir : posix.join(sweep.dir, '..', this.#namespace, posix.basename(task.dir));
    this.#reflection = `reflection/${mode}${task.summary.k}`;
  }

  harness(label: string): string | undefined {
    return this.#existing([
      `harnesses/${label}`,
      ...(label === 'base' ? [`${this.#reflection}/base_harness`] : []),
    ])[0];
  }

  evidence(label: string): string | undefined {
    return this.#existing([`context/${label}`])[0];
  }

  /** Something that each stage was given a copy of, wherever it is left. */
  shown(name: string): string[] {
    const contexts = this.folder.list(`${this.#work}/context`).map((entry) => `context/${entry.name}`);
    const places = [this.#reflection, `${this.#reflection}.experience`, ...contexts];
    return this.#existing(places.map((place) => `${place}/${name}`));
  }

  remains(label: string): Remains {
    const run = this.#runDir(label);
    const copies = [...this.shown(`rollouts/${label}.md`), ...this.shown(`pool/${label}/rollout.md`)];
    const texts = this.#filesIn(this.shown(`deliverables/${label}`)[0]).filter(
      ([path]) => path !== 'INDEX.md',
    );
    return {
      logs: [...(run?.logs ?? []).filter((name) => this.folder.stat(name)), ...copies],
      deliverables: run?.deliverables ?? (texts.length ? new Map(texts) : undefined),
    };
  }

  /** Each benchmark has a store of its own shape. */
  #runDir(label: string): Remains | undefined {
    const { sweep, task } = this;
    const runId = `${label.startsWith('base') ? sweep.name : this.#namespace}/${task.summary.task_id}/${label}`;
    const flat = runId.replaceAll('/', '__');
    const at = (...segments: string[]): string | undefined => {
      const name = [posix.join(sweep.dir, '../..'), ...segments].join('/');
      return this.folder.stat(name) && name;
    };
    const sessionsIn = (dir: string): string[] => SESSIONS.map((name) => `${dir}/${name}`);

    const lab = at('results', sweep.substrate, runId);
    if (lab) return { logs: sessionsIn(lab), deliverables: new Map(this.#filesIn(`${lab}/output`)) };

    const demo = at('executions', runId);
    if (demo) {
      const answer = this.#filesIn(demo).filter(([path]) => path === 'answer.txt');
      return { logs: sessionsIn(demo), deliverables: new Map(answer) };
    }

    const [output, logs] = ['model_output', 'model_traj'].map((dir) =>
      at('dataset', task.summary.task_id, dir, flat),
    );
    if (output ?? logs) {
      const stamp = (name: string): string => name.slice(-'YYYYMMDD_HHMMSS.jsonl'.length);
      const sessions = this.#filesIn(logs).flatMap(([, name]) => (name.endsWith('.jsonl') ? name : []));
      return {
        logs: sessions.sort((a, b) => stamp(b).localeCompare(stamp(a))),
        deliverables: new Map(this.#filesIn(output)),
      };
    }

    // Several bases share a job's folder there, and only the summary tells their trials apart.
    const recorded = task.summary.base.find((base) => base?.label === label)?.run_dir ?? '';
    const trial =
      at(/\/(rollouts(\/[^/]+){3})$/.exec(recorded)?.[1] ?? '..') ??
      this.#latestIn(this.#latestIn(at('rollouts', flat.replace(/[^\w.-]/g, '-'))));
    if (!trial) return undefined;
    // The rest of that folder is the grader's.
    const made = this.#filesIn(`${trial}/verifier`).filter(([path]) =>
      /^(raw_artifacts\/|agent\.)/.test(path),
    );
    return { logs: sessionsIn(trial), deliverables: new Map(made) };
  }

  #existing(names: string[]): string[] {
    return names.map((name) => `${this.#work}/${name}`).filter((name) => this.folder.stat(name));
  }

  #filesIn(dir: string | undefined): [path: string, name: string][] {
    return dir === undefined ? [] : this.folder.walk(dir).map((path) => [path, `${dir}/${path}`]);
  }

  #latestIn(dir: string | undefined): string | undefined {
    const latest = dir && this.folder.list(dir).findLast((entry) => entry.isDirectory());
    return latest ? `${dir}/${latest.name}` : undefined;
  }
}

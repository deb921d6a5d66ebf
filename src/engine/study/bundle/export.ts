import { mkdir, open, rm } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Writable } from 'node:stream';
import { InputError, messageOf } from '../../errors.ts';
import { INPUT_TEXTS } from '../../method/evidence.ts';
import { openStore, type Store } from '../../store/store.ts';
import { counted } from '../../text.pure.ts';
import { verifierEgressOf } from '../egress/statement.ts';
import { AnswerKeys } from '../grading/answer-keys.ts';
import { libraryChanges } from '../lessons/warnings.ts';
import { isImported } from '../manifest.ts';
import { findStudy, type Study } from '../studies.ts';
import { pinnedTask } from '../task-runs.ts';
import { type Cell, type Entry, writeEntries } from './file.ts';
import { detached } from './manifest.ts';
import { Mask, withoutAddress, withoutGraderOutput } from './mask.ts';
import { Packer } from './packer.ts';
import { selectFrom } from './selection.ts';
import { bundledOf, type Table, tablesOf } from './tables.ts';

export interface BundleChoices {
  /** The tasks' input files. Without them nothing can run again. */
  inputs: boolean;
  /** The answer keys. */
  grading: boolean;
  /** What a judge was asked and said, which quotes the rubrics. What its calls cost always comes along. */
  judgeCalls: boolean;
}

type Row = Record<string, Cell>;

const PAGE = { rows: 1000, characters: 2 ** 20 };
/** In place of a judge's reply. It holds no verdict, so a later grading asks anew. */
const SILENCE = Buffer.from(JSON.stringify({ content: '', reasoning: '', calls: [], cutOff: false }));

/** Writes a study to a new file. Gives what whoever shares it should know. */
export async function exportBundle(
  store: Store,
  typed: string,
  choices: BundleChoices,
  path: string,
): Promise<string[]> {
  if (existsSync(path)) throw new InputError(`${path} exists already. Remove it, or name another file.`);
  const file = await mkdir(dirname(path), { recursive: true })
    .then(() => open(path, 'wx'))
    .catch((error: unknown) => {
      throw new InputError(
        `Cannot write ${path} (${messageOf(error)}). Choose a place that you can write to.`,
      );
    });
  try {
    return await writeBundle(store, typed, choices, file.createWriteStream());
  } catch (error) {
    await file.close();
    await rm(path);
    throw error;
  }
}

async function writeBundle(
  { dir }: Store,
  typed: string,
  choices: BundleChoices,
  to: Writable,
): Promise<string[]> {
  // One transaction on a connection of its own, so that all rows are of one moment.
  const store = openStore(dir);
  try {
    store.db.exec('BEGIN');
    const study = findStudy(store, typed);
    if (study.status === 'running') {
      throw new InputError(
        `Study ${study.id} is running. Wait for it, or run \`tackroom cancel ${study.id}\`.`,
      );
    }
    return await new Bundling(store, study, choices).writeTo(to);
  } finally {
    store.close();
  }
}

class Bundling {
  readonly #mask: Mask;
  readonly #packer: Packer;

  constructor(
    private readonly store: Store,
    private readonly study: Study,
    private readonly choices: BundleChoices,
  ) {
    this.#mask = new Mask(store, study);
    this.#packer = new Packer(store, this.#mask);
  }

  async writeTo(to: Writable): Promise<string[]> {
    await writeEntries(this.#entries(), to).finally(() => this.#packer.close());
    const { masked } = this.#packer;
    return [
      !this.choices.inputs &&
        "The tasks' inputs are left out, but trajectories, evidence and deliverables may quote them.",
      masked > 0 &&
        `A key or a folder of this machine was masked in ${counted(masked, 'file or message', 'files and messages')}, so a rerun may differ there.`,
    ].filter((warning) => warning !== false);
  }

  async *#entries(): AsyncGenerator<Entry> {
    const tables = tablesOf(this.store);
    for (const table of bundledOf(tables)) {
      if (table.name === 'answer_keys') yield* this.#answerKeys();
      else yield* this.#pages(table, selectFrom(table, tables));
    }
  }

  *#pages({ name: table, columns }: Table, sql: string): Generator<Entry> {
    const parameters = { study: this.study.id, judgeCalls: Number(this.choices.judgeCalls) };
    const names = columns.map(({ name }) => name);
    const rows: Cell[][] = [];
    let characters = 0;
    for (const row of this.store.db.prepare<unknown[], Row>(sql).iterate(parameters)) {
      const replaced = yield* this.#replacements(table, row);
      const cells: Cell[] = [];
      for (const { name, parent } of columns) {
        const cell = replaced?.[name] ?? row[name] ?? null;
        if (typeof cell !== 'string') cells.push(cell);
        else if (parent === 'blobs') cells.push(replaced?.[name] ?? (yield* this.#packer.blob(cell)));
        else if (parent === 'trees') cells.push(replaced?.[name] ?? (yield* this.#packer.tree(cell)));
        else cells.push(this.#mask.text(cell));
        if (typeof cell === 'string') characters += cell.length;
      }
      if (rows.push(cells) < PAGE.rows && characters < PAGE.characters) continue;
      yield { table, columns: names, rows: rows.splice(0) };
      characters = 0;
    }
    if (rows.length > 0) yield { table, columns: names, rows };
  }

  /** The cells that take the place of what is left out. */
  *#replacements(table: string, row: Row): Generator<Entry, Row | null> {
    const { store, study, choices } = this;
    if (table === 'studies') {
      const inputs = choices.inputs && study.manifest.bundle?.inputs !== false;
      const bundle = {
        study: study.id,
        inputs,
        libraryChanges: libraryChanges(store, study),
        verifierEgress: verifierEgressOf(study.manifest),
      };
      const manifest = JSON.stringify({ ...detached(study.manifest), bundle });
      return { manifest, status: study.status, reason: study.reason && withoutAddress(study.reason) };
    }
    if (table === 'study_tasks' && !choices.inputs) return { inputs: yield* this.#packer.files(new Map()) };
    if (table === 'jobs' && typeof row.evidence === 'string' && !choices.inputs)
      return { evidence: yield* this.#packer.tree(row.evidence, INPUT_TEXTS) };
    if (table === 'calls' && row.role === 'judge' && !choices.judgeCalls)
      return { reply: yield* this.#packer.bytes(SILENCE) };
    if (table === 'grades' && typeof row.error === 'string' && !choices.grading)
      return { error: withoutGraderOutput(row.error) };
    return null;
  }

  /** The starter suite's keys come with Tackroom. A user's own project and a reference run have none. */
  async *#answerKeys(): AsyncGenerator<Entry> {
    const { store } = this;
    const { id, manifest } = this.study;
    if (
      !this.choices.grading ||
      isImported(manifest) ||
      ['starter', 'project'].includes(manifest.suiteFormat)
    )
      return;
    const answerKeys = new AnswerKeys(store, manifest);
    for (const { task } of store.all<{ task: string }>('SELECT task FROM study_tasks WHERE study = ?', id)) {
      const answerKey = await answerKeys.of(pinnedTask(store, id, task));
      if (!answerKey) continue;
      const { files, ...rest } = answerKey;
      const row = [id, task, yield* this.#packer.files(files), this.#mask.text(JSON.stringify(rest))];
      yield { table: 'answer_keys', columns: ['study', 'task', 'files', 'rest'], rows: [row] };
    }
  }
}

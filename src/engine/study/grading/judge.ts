import pLimit, { type LimitFunction } from 'p-limit';
import { sum } from '../../collections.pure.ts';
import { InputError } from '../../errors.ts';
import { Prompts } from '../../executors/prompts.ts';
import type { Files } from '../../files.ts';
import { hashOf } from '../../hash.ts';
import { type Message, OverflowError, RefusedError, type Reply } from '../../models/chat.ts';
import type { Conversation, Gateway } from '../../models/gateway.ts';
import { concurrencyOf, seesImages } from '../../models/settings.ts';
import type { Store } from '../../store/store.ts';
import { readTextTree } from '../../store/trees.ts';
import type { Criterion, Rubric } from '../../tasks/rubric.ts';
import { providerOf } from '../roles.ts';
import type { Study } from '../studies.ts';
import { type Exhibit, exhibitsOf } from './exhibits.ts';
import type { Grade } from './grades.ts';
import { type Verdict, VERDICT_FORM, verdictIn } from './verdict.ts';

const TRIES = 2;
const REPLY_MS = 900_000;

export interface Ruling extends Verdict, Pick<Criterion, 'id' | 'text' | 'weight'> {}

/** The judge's own failure, which leaves a rollout ungraded. */
class JudgeError extends Error {}

/**
 * Puts a rubric's criteria to a model, one a call. The calls for one grade are a job of the kind `judge`.
 * No task run asks for that job, so no arm is charged for it, and no stage, fork or rerun can come upon it.
 */
export class Judge {
  readonly model: string;
  /** Changes with the model or its prompts. */
  readonly identity: string;
  readonly #prompts: Prompts;
  readonly #slots: LimitFunction;
  readonly #sees: boolean;
  /** As the benchmarks' own judges have it. Some reasoning models refuse any but their own. */
  #temperature: 0 | undefined = 0;
  /** After an outage, or at the budget's end, the calls that wait are not tried one by one. */
  readonly #halt = new AbortController();

  constructor(
    private readonly store: Store,
    private readonly study: Study,
  ) {
    this.model = study.manifest.models.judge;
    this.#prompts = new Prompts(readTextTree(store, study.prompts));
    const own = [...this.#prompts.files].filter(([path]) => path.startsWith('judge/'));
    this.identity = JSON.stringify([this.model, own]);
    const { provider, settings } = providerOf(study.manifest, this.model);
    this.#slots = pLimit(concurrencyOf(provider, study.manifest.providers, study.manifest.profiles));
    this.#sees = seesImages(settings);
  }

  /** Verdicts that are on record under `key` are not paid for again. */
  async grade(
    open: () => Promise<Gateway>,
    key: string,
    rubric: Rubric,
    deliverables: Files,
  ): Promise<Grade> {
    const { store, study } = this;
    const job = judgeJob(study.id, key);
    store.run(
      "INSERT OR IGNORE INTO jobs (id, study, kind, label, result) VALUES (?, ?, 'judge', ?, '[]')",
      ...[job, study.id, this.model],
    );
    this.#halt.signal.throwIfAborted();
    const gateway = await open();
    const exhibit = await exhibitsOf(rubric, deliverables, this.#sees);
    if (!exhibit) return { error: 'Its deliverables hold too much text to judge.' };
    let failure: string | undefined;

    const rule = async (criterion: Criterion, index: number): Promise<Ruling[]> => {
      this.#halt.signal.throwIfAborted();
      if (failure) return [];
      const { id, text, weight } = criterion;
      try {
        const verdict = await this.#ask(
          gateway,
          job,
          index,
          this.#question(rubric, criterion, exhibit(criterion)),
        );
        return [{ id, text, weight, ...verdict }];
      } catch (error) {
        if (error instanceof JudgeError || error instanceof RefusedError) failure ??= this.#explain(error);
        else this.#halt.abort(error);
        return [];
      }
    };
    const asked = rubric.criteria.map((criterion, index) => this.#slots(rule, criterion, index));
    await Promise.allSettled(asked);
    const rulings = (await Promise.all(asked)).flat();
    if (failure) return { error: failure };
    if (rulings.length < asked.length) this.#halt.signal.throwIfAborted();

    store.run('UPDATE jobs SET result = ? WHERE id = ?', JSON.stringify(rulings), job);
    return { passed: weightOf(rulings.filter(({ passed }) => passed)), total: weightOf(rulings) };
  }

  /** The work is a message of its own before the criterion, so that it is cached and stored once for the whole rubric. */
  #question({ assignment }: Rubric, { text }: Criterion, { text: work, pictures }: Exhibit): Message[] {
    const content = this.#prompts.render('judge/work', {
      assignment: assignment && `# The assignment\n\n${assignment}\n\n`,
      // No text can hold its own hash, so the work cannot end its quotation early.
      boundary: hashOf(work).slice(0, 16),
      work,
    });
    const criterion = this.#prompts.render('judge/criterion', { criterion: text });
    return [
      { role: 'system', content: this.#prompts.render('judge/system') },
      { role: 'user', content },
      { role: 'assistant', content: this.#prompts.render('judge/ready'), reasoning: '', calls: [] },
      pictures.length === 0
        ? { role: 'user', content: criterion }
        : {
            role: 'user',
            content: `${this.#prompts.render('judge/images')}\n\n${criterion}`,
            images: pictures.map(({ mediaType, base64 }) => ({ mediaType, base64 })),
          },
    ];
  }

  /** The last recorded try is replayed. If it held no verdict, the model gets fresh ones. */
  async #ask(gateway: Gateway, job: string, criterion: number, messages: Message[]): Promise<Verdict> {
    const { tried } = this.store.one<{ tried: number }>(
      'SELECT count(*) AS tried FROM calls WHERE job = ? AND conversation BETWEEN ? AND ?',
      ...[job, `${criterion}:`, `${criterion};`],
    );
    for (let round = Math.max(1, tried); round <= tried + TRIES; round++) {
      const conversation = gateway.conversation({
        job,
        name: `${criterion}:${round}`,
        role: 'judge',
        model: this.model,
      });
      // At 0, a later try would only repeat the first.
      const { content, cutOff } = await this.#send(
        conversation,
        messages,
        round === 1 ? this.#temperature : undefined,
      );
      const verdict = cutOff
        ? null
        : verdictIn(content, messages.find(({ role }) => role === 'user')?.content);
      if (verdict) return verdict;
    }
    throw new JudgeError();
  }

  async #send(conversation: Conversation, messages: Message[], temperature: 0 | undefined): Promise<Reply> {
    try {
      return await conversation.ask({ messages, tools: [], schema: VERDICT_FORM, temperature }, REPLY_MS);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (temperature === 0 && /temperature/i.test(error.message)) {
        this.#temperature = undefined;
        return this.#send(conversation, messages, undefined);
      }
      // One rollout's broken image must not stop the grading of all the others.
      throw /image/i.test(error.message) && messages.some((message) => 'images' in message)
        ? new RefusedError()
        : error;
    }
  }

  /** Never quotes the judge or its server, which could quote the rubric. */
  #explain(error: Error): string {
    const cause =
      error instanceof OverflowError
        ? 'has too small a context for these deliverables'
        : error instanceof RefusedError
          ? 'refused the request'
          : `gave no clear verdict in ${TRIES} tries`;
    return `The judge ${this.model} ${cause}. Run \`tackroom grade\` again, or with another --judge.`;
  }
}

export function weightOf(criteria: readonly { weight: number }[]): number {
  return sum(criteria.map(({ weight }) => weight));
}

function judgeJob(study: string, key: string): string {
  return hashOf(`${study}:judge:${key}`).slice(0, 16);
}

/** What the judge said of each criterion, for the grade that a rollout has now. Null if no judge gave it. */
export function rulingsOn(store: Store, rollout: string): { judge: string; rulings: Ruling[] } | null {
  const grade = store.get<{ study: string; key: string }>(
    'SELECT study, key FROM grades JOIN jobs ON id = job WHERE job = ? AND score IS NOT NULL',
    rollout,
  );
  const job =
    grade &&
    store.get<{ label: string; result: string }>(
      'SELECT label, result FROM jobs WHERE id = ?',
      judgeJob(grade.study, grade.key),
    );
  return job ? { judge: job.label, rulings: JSON.parse(job.result) as Ruling[] } : null;
}

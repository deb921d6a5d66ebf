import type { Machine, Script, ScriptAnswer } from './machine.ts';
import { LIMITS, MIB } from './protocol.ts';

/** A script that takes one call at a time. Once it has died or run out of time, it stays ended. */
export class ScriptWorker {
  readonly #script: Script;
  #last: Promise<unknown> = Promise.resolve();
  #settle: ((answer: ScriptAnswer) => void) | undefined;
  #ended: ScriptAnswer | undefined;

  constructor(machine: Machine) {
    this.#script = machine.startScript({
      answered: (answer) => this.#settle?.(answer),
      died: (reason) => this.#end(`The worker died: ${reason}`),
    });
  }

  async call(text: string, timeoutMs: number): Promise<string> {
    const turn = this.#last.then(() => this.#ended ?? this.#ask(text, timeoutMs));
    this.#last = turn;
    const answer = await turn;
    if ('error' in answer) throw new Error(answer.error);
    if (Buffer.byteLength(answer.json) > LIMITS.answerBytes) {
      throw new Error(`The worker's answer is larger than the limit of ${LIMITS.answerBytes / MIB} MiB.`);
    }
    return answer.json;
  }

  #ask(text: string, timeoutMs: number): Promise<ScriptAnswer> {
    const timer = setTimeout(() => this.#end(`The worker ran out of time after ${timeoutMs} ms.`), timeoutMs);
    return new Promise<ScriptAnswer>((resolve) => {
      this.#settle = resolve;
      this.#script.send(text);
    }).finally(() => clearTimeout(timer));
  }

  #end(error: string): void {
    this.#ended ??= { error };
    this.#script.kill();
    this.#settle?.(this.#ended);
  }
}

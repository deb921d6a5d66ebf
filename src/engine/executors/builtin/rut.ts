/** How many turns running, of the same calls with the same results, bring a warning, and how many end the run. */
export const RUT = { warn: 4, stop: 7 };

/** Notices an agent that repeats one turn, or goes back and forth between two, and learns nothing new. */
export class Rut {
  #recent: string[] = [];
  #length = 0;

  /** Takes a turn's calls and their results, and says how long the rut now is. */
  add(turn: string): number {
    this.#length = this.#recent.includes(turn) ? this.#length + 1 : 1;
    this.#recent = [...this.#recent.slice(-1), turn];
    return this.#length;
  }
}

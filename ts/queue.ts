import type { Task } from "./task";

/** Runs jobs in the order of their arrival, a few at a time. A job whose task was cancelled meanwhile is skipped. */
export class Queue {
  readonly #waiting: (() => void)[] = [];
  #freeSlots: number;

  constructor(slots = 1) {
    this.#freeSlots = slots;
  }

  async run<T>(task: Task, job: () => Promise<T>): Promise<T> {
    if (this.#freeSlots > 0) this.#freeSlots--;
    else await new Promise<void>((start) => this.#waiting.push(start));
    try {
      task.signal.throwIfAborted();
      return await job();
    } finally {
      const startNext = this.#waiting.shift();
      if (startNext) startNext();
      else this.#freeSlots++;
    }
  }
}

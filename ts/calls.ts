import { Queue } from "./queue";
import type { Task } from "./task";
import { disposed } from "./thread/crew";

/** The calls on something that can be disposed of. They take turns, and closing rejects those that are unfinished. */
export class Calls {
  readonly #queue = new Queue();
  readonly #unfinished = new Set<Task>();
  #closed = false;

  async run<T>(task: Task, job: () => Promise<T>): Promise<T> {
    if (this.#closed) throw disposed();
    this.#unfinished.add(task);
    try {
      return await this.#queue.run(task, job);
    } finally {
      this.#unfinished.delete(task);
    }
  }

  close(): void {
    this.#closed = true;
    for (const task of this.#unfinished) task.cancel(disposed());
  }
}

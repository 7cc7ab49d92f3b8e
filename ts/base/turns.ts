import { disposed } from "./errors";
import type { Operation } from "./operation";

/** Runs calls in the order of their arrival, a few at a time. One that was cancelled meanwhile is skipped. */
export class Turns {
  readonly #waiting: (() => void)[] = [];
  readonly #unfinished = new Set<Operation>();
  #freeSlots: number;
  #closed = false;

  constructor(slots = 1) {
    this.#freeSlots = slots;
  }

  /** The call joins the line only after `downloads`, so that waiting for the network holds no turn. */
  async run<T>(operation: Operation, job: () => Promise<T>, downloads?: Promise<unknown>): Promise<T> {
    if (this.#closed) throw disposed();
    this.#unfinished.add(operation);
    try {
      if (downloads) await downloads;
      return await this.#inTurn(operation, job);
    } finally {
      this.#unfinished.delete(operation);
    }
  }

  /** Rejects the calls that are unfinished, and all later ones. */
  close(): void {
    this.#closed = true;
    for (const operation of this.#unfinished) operation.cancel(disposed());
  }

  async #inTurn<T>(operation: Operation, job: () => Promise<T>): Promise<T> {
    if (this.#freeSlots > 0) this.#freeSlots--;
    else await new Promise<void>((start) => this.#waiting.push(start));
    try {
      operation.throwIfCancelled();
      return await job();
    } finally {
      const startNext = this.#waiting.shift();
      if (startNext) startNext();
      else this.#freeSlots++;
    }
  }
}

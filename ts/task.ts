import { platform } from "#platform";
import { refusal } from "./base/errors";
import type { Work } from "./types";
import { isObject } from "./base/values";

export type Phase = "download" | "key" | "tables" | "witness" | "proof" | "setup" | "bases" | "msm";

/** Erasing and freeing all of a call's buffers at once would stall a page. */
const CLEAN_UP_TURN_MS = 2;

/** One public call: its cancellation, its progress and its clean-up. */
export class Task {
  readonly #controller = new AbortController();
  readonly #onCancel = new Set<() => void>();
  readonly #cleanUps: (() => Promise<void> | void)[] = [];
  readonly #reported = new Map<Phase, number>();
  readonly #onProgress: Work["onProgress"];

  private constructor(onProgress: Work["onProgress"]) {
    this.#onProgress = onProgress && this.guard(onProgress);
  }

  /** Rejects as soon as the task is aborted or any part of it fails; `body` then winds down unobserved. */
  static run<T>(work: Work, body: (task: Task) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      checkWork(work);
      const { signal, onProgress } = work;
      signal?.throwIfAborted();
      const task = new Task(onProgress);
      const abort = () => task.cancel(signal?.reason);
      const detach = () => signal?.removeEventListener("abort", abort);
      signal?.addEventListener("abort", abort);
      task.onCancel(() => {
        detach();
        reject(task.signal.reason as unknown);
      });
      void (async () => {
        try {
          const result = await body(task);
          await task.#cleanUp();
          detach();
          resolve(result);
        } catch (error) {
          task.cancel(error);
          await task.#cleanUp();
        }
      })();
    });
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get reportsProgress(): boolean {
    return this.#onProgress !== undefined;
  }

  /** The first reason stands. */
  cancel(reason: unknown): void {
    if (this.signal.aborted) return;
    this.#controller.abort(reason);
    for (const listener of this.#onCancel) listener();
  }

  /** Calls `listener` if the task is aborted or fails, or has. Returns the way to withdraw it. */
  onCancel(listener: () => void): () => void {
    if (this.signal.aborted) listener();
    else this.#onCancel.add(listener);
    return () => this.#onCancel.delete(listener);
  }

  /** Runs `cleanUp` once the task's body has ended, well or not. */
  defer(cleanUp: () => Promise<void> | void): void {
    this.#cleanUps.push(cleanUp);
  }

  /** Takes over an array and its whole buffer: it is erased, since it may be secret, and freed when the task ends. */
  own(bytes: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
    this.defer(() => platform.release(bytes.fill(0).buffer));
    return bytes;
  }

  /** Like `Promise.all`, but one failure cancels the task, and the other parts get to wind down. */
  async all<T extends readonly unknown[] | []>(parts: T): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
    await Promise.all(parts.map((part) => Promise.resolve(part).catch((error: unknown) => this.cancel(error))));
    this.signal.throwIfAborted();
    return Promise.all(parts);
  }

  /** Runs a part whose failure leaves this task alive. It ends with this task, if that fails now or later on. */
  attempt<T>(body: (part: Task) => Promise<T>): Promise<T> {
    return Task.run({ onProgress: ({ phase, fraction }) => this.report(phase as Phase, fraction) }, (part) => {
      this.onCancel(() => part.cancel(this.signal.reason));
      return body(part);
    });
  }

  /** Wraps a caller's callback: what it throws rejects the call, and it falls silent after that. */
  guard<A>(callback: (argument: A) => void): (argument: A) => void {
    return (argument) => {
      try {
        if (!this.signal.aborted) callback(argument);
      } catch (error) {
        this.cancel(error);
      }
    };
  }

  report(phase: Phase, fraction: number): void {
    if (fraction <= (this.#reported.get(phase) ?? -1)) return;
    this.#reported.set(phase, fraction);
    this.#onProgress?.({ phase, fraction });
  }

  /** Splits a phase among `parts` that run at once. Only `report` itself can bring it to 1. */
  meters(phase: Phase, parts: number): (part: number, fraction: number) => void {
    const fractions = new Array<number>(parts).fill(0);
    return (part, fraction) => {
      fractions[part] = fraction;
      this.report(phase, Math.min(0.999, fractions.reduce((sum, each) => sum + each) / parts));
    };
  }

  async #cleanUp(): Promise<void> {
    const started: Promise<void>[] = [];
    let turnStart = performance.now();
    for (const cleanUp of this.#cleanUps.splice(0)) {
      if (performance.now() - turnStart > CLEAN_UP_TURN_MS) {
        await platform.nextTask();
        turnStart = performance.now();
      }
      started.push((async () => cleanUp())().catch(() => undefined));
    }
    await Promise.all(started);
  }
}

function checkWork(work: unknown): void {
  if (!isObject(work)) throw refusal("INVALID_ARGUMENT", "The options must be an object.");
  const { signal, onProgress } = work;
  if (signal !== undefined && !(isObject(signal) && typeof signal.throwIfAborted === "function")) {
    throw refusal("INVALID_ARGUMENT", "The option signal must be an AbortSignal, such as controller.signal.");
  }
  if (onProgress !== undefined && typeof onProgress !== "function") {
    throw refusal("INVALID_ARGUMENT", "The option onProgress must be a function.");
  }
}

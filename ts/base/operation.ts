export type Phase = "download" | "key" | "tables" | "witness" | "proof" | "setup" | "pack" | "bases" | "msm";

export interface Progress {
  phase: Phase;
  /** Rises to 1 within a phase. Phases may overlap. */
  fraction: number;
  /** In "download": the bytes so far, of all the call's files. */
  loaded?: number;
  /** In "download": the bytes in all, or `null` while a server has not said. */
  total?: number | null;
}

export interface CallOptions {
  /** Rejects the call at once, with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** One public call, or a part of one: its cancellation, its progress and its clean-up. */
export class Operation {
  /** The public call. */
  readonly root: Operation;
  readonly #onCancel = new Set<(reason: unknown) => void>();
  readonly #cleanUps: (() => unknown)[] = [];
  readonly #reported = new Map<Phase, number>();
  readonly #onProgress: CallOptions["onProgress"];
  #cancelled: { reason: unknown } | undefined;
  #hasEnded = false;

  private constructor(onProgress: CallOptions["onProgress"], root?: Operation) {
    this.#onProgress = onProgress && this.guard(onProgress);
    this.root = root ?? this;
  }

  /** Rejects as soon as the call is aborted or any part of it fails; `body` then winds down unobserved. */
  static run<T>({ signal, onProgress }: CallOptions, body: (operation: Operation) => Promise<T>): Promise<T> {
    const operation = new Operation(onProgress);
    const abort = () => operation.cancel(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    return operation.#settle(body, () => signal?.removeEventListener("abort", abort));
  }

  get isCancelled(): boolean {
    return this.#cancelled !== undefined;
  }

  throwIfCancelled(): void {
    if (this.#cancelled) throw this.#cancelled.reason;
  }

  /** The first reason stands. */
  cancel(reason: unknown): void {
    if (this.#cancelled) return;
    this.#cancelled = { reason };
    for (const listener of this.#onCancel) listener(reason);
  }

  /** Calls `listener` if the operation is aborted or fails, or has. Returns the way to withdraw it. */
  onCancel(listener: (reason: unknown) => void): () => void {
    if (this.#cancelled) listener(this.#cancelled.reason);
    else this.#onCancel.add(listener);
    return () => this.#onCancel.delete(listener);
  }

  /** Runs `cleanUp` once the body has ended, well or not; at once if it has. */
  defer(cleanUp: () => unknown): void {
    if (this.#hasEnded) void runQuietly(cleanUp);
    else this.#cleanUps.push(cleanUp);
  }

  /** Like `Promise.all`, but one failure cancels the operation, and the other parts get to wind down. */
  async all<T extends readonly unknown[] | []>(parts: T): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
    await Promise.all(parts.map((part) => Promise.resolve(part).catch((error: unknown) => this.cancel(error))));
    this.throwIfCancelled();
    return Promise.all(parts);
  }

  /** For what is started now and awaited later, or never: its failure cancels the operation at once. */
  watch<T>(started: Promise<T>): Promise<T> {
    started.catch((error: unknown) => this.cancel(error));
    return started;
  }

  /** Runs a part whose failure leaves this operation alive. It is cancelled with this one, now or later on. */
  attempt<T>(body: (part: Operation) => Promise<T>): Promise<T> {
    const part = new Operation(undefined, this.root);
    this.onCancel((reason) => part.cancel(reason));
    return part.#settle(body);
  }

  /** Wraps a caller's callback: what it throws rejects the call, and it falls silent after that. */
  guard<A>(callback: (argument: A) => void): (argument: A) => void {
    return (argument) => {
      try {
        if (!this.#cancelled) callback(argument);
      } catch (error) {
        this.root.cancel(error);
      }
    };
  }

  report(phase: Phase, fraction: number, bytes?: Pick<Progress, "loaded" | "total">): void {
    const before = this.root.#reported.get(phase) ?? -1;
    if (this.#cancelled || (fraction <= before && !bytes)) return;
    this.root.#reported.set(phase, Math.max(before, fraction));
    this.root.#onProgress?.({ phase, fraction: Math.max(before, fraction), ...bytes });
  }

  /** Splits a phase among `parts` that run at once. Only `report` itself can bring it to 1. */
  meters(phase: Phase, parts: number): (part: number, fraction: number) => void {
    const fractions = new Array<number>(parts).fill(0);
    return (part, fraction) => {
      fractions[part] = fraction;
      this.report(phase, Math.min(0.999, fractions.reduce((sum, each) => sum + each) / parts));
    };
  }

  #settle<T>(body: (operation: Operation) => Promise<T>, detach?: () => void): Promise<T> {
    return new Promise((resolve, reject) => {
      this.onCancel((reason) => {
        detach?.();
        reject(reason);
      });
      this.throwIfCancelled();
      void (async () => {
        try {
          const result = await body(this);
          await this.#cleanUp();
          detach?.();
          resolve(result);
        } catch (error) {
          this.cancel(error);
          await this.#cleanUp();
        }
      })();
    });
  }

  async #cleanUp(): Promise<void> {
    this.#hasEnded = true;
    await Promise.all(this.#cleanUps.splice(0).map(runQuietly));
  }
}

async function runQuietly(cleanUp: () => unknown): Promise<void> {
  try {
    await cleanUp();
  } catch {
    // The call's own outcome matters more.
  }
}

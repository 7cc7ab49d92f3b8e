/** For a promise that is awaited later or never, and whose failure is then no unhandled rejection. */
export function forLater<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => undefined);
  return promise;
}

export interface Deferred<T> {
  promise: Promise<T>;
  resolve: (value: T) => void;
}

export function deferred<T = void>(): Deferred<T> {
  let resolve: (value: T) => void = () => undefined;
  const promise = new Promise<T>((settle) => (resolve = settle));
  return { promise, resolve };
}

/** Wakes whoever waits for something to change. */
export class Changes {
  #next: Deferred<void> | undefined;

  next(): Promise<void> {
    return (this.#next ??= deferred()).promise;
  }

  announce(): void {
    this.#next?.resolve();
    this.#next = undefined;
  }
}

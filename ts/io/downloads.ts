// The downloads of one call, taken together: their progress, and whether they have stalled.
import type { Operation } from "../base/operation";
import { type Chunks, chunksOfStream } from "./chunks";

const TICK_MS = 500;
/** The snarkjs functions have no signal, so a connection that died in silence must end somehow. */
const PATIENCE_MS = 120_000;

export interface Transfer {
  /** `total` is what the server announces, if that counts the bytes that will be read. */
  begin(total: number | undefined): void;
  advance(bytes: number): void;
  /** Also for one that is given up. */
  finish(): void;
}

interface Watch {
  /** For a transfer that is whole. */
  end: () => void;
  abort: () => void;
  /** Aborts, and throws the stall if that is what caused the error. */
  fail: (error: unknown) => never;
}

interface Count {
  loaded: number;
  total?: number | undefined;
  state: "expected" | "begun" | "finished";
  /** The parts of the same file. */
  group: Count[];
}

const ofCalls = new WeakMap<Operation, Downloads>();

export function downloadsOf({ root }: Operation): Downloads {
  const downloads = ofCalls.get(root) ?? new Downloads(root);
  ofCalls.set(root, downloads);
  return downloads;
}

class Downloads {
  /** How long all of them may be silent. */
  patienceMs = PATIENCE_MS;
  /** The files whose ends have not landed, streams and pipes included. */
  arrivingFiles = 0;
  readonly #counts: Count[] = [];
  #activity = 0;

  constructor(private readonly operation: Operation) {}

  /** Announces the parts of one file. */
  expect(parts: number): Transfer[] {
    const group: Count[] = [];
    for (let part = 0; part < parts; part++) group.push({ loaded: 0, state: "expected", group });
    this.#counts.push(...group);
    return group.map((count) => ({
      begin: (total) => this.#update(count, { state: "begun", total }),
      // Across origins a server's Content-Encoding is hidden, and shows only in passing its Content-Length.
      advance: (bytes) => {
        const loaded = count.loaded + bytes;
        this.#update(count, { loaded, total: loaded > (count.total ?? 0) ? undefined : count.total });
      },
      finish: () => this.#update(count, { state: "finished", total: count.loaded }),
    }));
  }

  /** The chunks of a caller's own stream, which may be a download too. */
  chunksOf(stream: ReadableStream<Uint8Array>, onClose: (cancel: () => void) => void): Chunks {
    let cancel: (() => void) | undefined;
    const next = chunksOfStream(stream, (own) => (cancel = own));
    const watch = this.watch(
      (seconds) => `its stream stalled, with no byte for ${seconds} s`,
      () => cancel?.(),
    );
    onClose(watch.abort);
    return async () => {
      const chunk = await next().catch(watch.fail);
      this.#activity++;
      if (!chunk) watch.end();
      return chunk;
    };
  }

  /** Cancels one of them once the silence has been too long. It counts ticks, since a clock also runs while a laptop sleeps. */
  watch(describeStall: (seconds: number) => string, cancel: () => void): Watch {
    let [seen, silentMs] = [this.#activity, 0];
    let stall: Error | undefined;
    const timer = setInterval(() => {
      [seen, silentMs] = [this.#activity, seen === this.#activity ? silentMs + TICK_MS : 0];
      if (silentMs < this.patienceMs) return;
      stall = new Error(describeStall(Math.round(silentMs / 1000)));
      abort();
    }, TICK_MS);
    const end = () => clearInterval(timer);
    const abort = () => {
      end();
      cancel();
    };
    const fail = (error: unknown) => {
      abort();
      throw stall ?? error;
    };
    return { end, abort, fail };
  }

  #update(count: Count, change: Partial<Count>): void {
    if (count.state === "finished") return;
    Object.assign(count, change);
    this.#activity++;
    let [loaded, total, estimate] = [0, 0, 0];
    for (const each of this.#counts) {
      loaded += each.loaded;
      total += each.total ?? Infinity;
      // A part that has not been asked for yet is taken to be as long as the first.
      estimate += each.total ?? (each.state === "expected" ? each.group[0]?.total : undefined) ?? Infinity;
    }
    const isFinished = this.#counts.every(({ state }) => state === "finished");
    const fraction = isFinished ? 1 : Math.min(0.999, loaded / estimate || 0);
    this.operation.report("download", fraction, { loaded, total: total === Infinity ? null : total });
  }
}

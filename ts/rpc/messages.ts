// What passes between the caller's thread and a service in a worker.
import type { ErrorCode } from "../base/errors";

export interface Request {
  /** A request without one gets no reply. */
  id?: number;
  method: string;
  argument: unknown;
}

/** `file` is the index of the call's file that is at fault. Only the caller knows its name. */
export interface Refusal {
  code: ErrorCode;
  message: string;
  file?: number;
}

export type Reply =
  | { kind: "started" }
  | { kind: "note"; id: number; note: unknown }
  | { kind: "result"; id: number; result: unknown; memoryBytes: number }
  | { kind: "refusal"; id: number; refusal: Refusal; memoryBytes: number }
  | { kind: "crash"; cause: string };

/** An object whose methods take one argument, and then a `Call`. */
export interface Service {
  /** Of its WebAssembly memory. */
  readonly memoryBytes: number;
  /** In place there is no worker whose end would close its ports and stop its waits. */
  close?(): void;
}

/** What a method of a service can do besides returning. */
export interface Call<Note = never> {
  /** Reaches the caller before the result does. */
  note: (note: Note, transfer?: Transferable[]) => void;
  /** Moves this buffer of the result, in place of copying it. */
  transfer(buffer: ArrayBuffer): void;
  /** For work that never returns. */
  afterReply(work: () => void): void;
}

/** A service, as a worker's source and as an object for hosts that have no workers. */
export interface Program<S extends Service> {
  source: string;
  create: (nextTask: () => Promise<void>) => S;
}

// What passes between the supervisor, on the caller's thread, and a worker.
import type { ErrorCode } from "../base/errors";

export interface Request {
  id: number;
  method: string;
  argument: unknown;
}

/** `file` is the index of the call's file that is at fault. Only the supervisor knows its name. */
export interface Refusal {
  code: ErrorCode;
  message: string;
  file?: number;
}

export type Reply =
  | { kind: "note"; id: number; note: unknown }
  | { kind: "result"; id: number; result: unknown; memoryBytes: number }
  | { kind: "refusal"; id: number; refusal: Refusal; memoryBytes: number }
  | { kind: "crash"; cause: string };

/** What a method in a worker can do besides returning. */
export interface Call<Note = never> {
  /** Reaches the supervisor before the result does. */
  note: (note: Note) => void;
  /** Moves this buffer of the result, in place of copying it. */
  transfer(buffer: ArrayBuffer): void;
  /** For work that never returns. */
  afterReply(work: () => void): void;
}

/** The supervisor's end of a worker. */
export interface Link {
  post(message: Request, transfer: Transferable[]): void;
  /** Whether the worker should keep a Node process from ending. */
  keepAlive(needed: boolean): void;
  close(): Promise<void>;
}

export interface LinkEvents {
  message: (reply: Reply) => void;
  failure: (cause: string) => void;
}

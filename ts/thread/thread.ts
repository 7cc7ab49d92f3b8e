import { causeOf, type FrumiousError, refusal } from "../base/errors";
import type { Call, Link, LinkEvents, Reply } from "./messages";
import type { Methods } from "./server";

type NoteOf<M extends keyof Methods> = Parameters<Methods[M]>[1] extends Call<infer Note> ? Note : never;

export interface CallOptions<Note> {
  transfer?: Transferable[];
  onNote?: (note: Note) => void;
  /** To name the file that a refusal blames. */
  fileNames?: string[];
}

interface Pending extends CallOptions<never> {
  resolve(result: never): void;
  reject(error: unknown): void;
}

const live = new Set<Thread>();

/** The size of every wasm memory, as of its worker's latest reply. */
export function liveMemoryBytes(): number {
  return [...live].reduce((sum, thread) => sum + thread.memoryBytes, 0);
}

/** The supervisor's handle on one worker. Every call settles: when the worker ends, those in flight reject. */
export class Thread {
  memoryBytes = 0;
  readonly #pending = new Map<number, Pending>();
  readonly #onFailure: (cause: string) => void;
  #state: { link: Link } | { ended: FrumiousError };
  #nextId = 0;

  /** `onFailure` hears of a crash or an exit, and must call `end`. */
  constructor(connect: (events: LinkEvents) => Link, onFailure: (cause: string) => void) {
    this.#onFailure = onFailure;
    this.#state = { link: connect({ message: (reply) => this.#receive(reply), failure: onFailure }) };
    live.add(this);
  }

  call<M extends keyof Methods>(
    method: M,
    argument: Parameters<Methods[M]>[0],
    options: CallOptions<NoteOf<M>> = {},
  ): Promise<Awaited<ReturnType<Methods[M]>>> {
    return new Promise((resolve, reject) => {
      if ("ended" in this.#state) throw this.#state.ended;
      const { link } = this.#state;
      const id = this.#nextId++;
      this.#pending.set(id, { ...options, resolve, reject });
      link.keepAlive(true);
      try {
        link.post({ id, method, argument }, options.transfer ?? []);
      } catch (error) {
        this.#onFailure(causeOf(error));
      }
    });
  }

  async end(reason: FrumiousError): Promise<void> {
    if ("ended" in this.#state) return;
    const { link } = this.#state;
    this.#state = { ended: reason };
    live.delete(this);
    for (const call of this.#pending.values()) call.reject(reason);
    this.#pending.clear();
    await link.close();
  }

  #receive(reply: Reply): void {
    if (reply.kind === "crash") this.#onFailure(reply.cause);
    else if (reply.kind === "note") this.#pending.get(reply.id)?.onNote?.(reply.note as never);
    else this.#settle(reply);
  }

  #settle(reply: Extract<Reply, { kind: "result" | "refusal" }>): void {
    const call = this.#pending.get(reply.id);
    if (!call || "ended" in this.#state) return;
    this.memoryBytes = reply.memoryBytes;
    this.#pending.delete(reply.id);
    if (this.#pending.size === 0) this.#state.link.keepAlive(false);
    if (reply.kind === "result") {
      call.resolve(reply.result as never);
      return;
    }
    const { code, message, file } = reply.refusal;
    const name = file === undefined ? undefined : call.fileNames?.[file];
    call.reject(refusal(code, name === undefined ? message : `${name}: ${message}`));
  }
}

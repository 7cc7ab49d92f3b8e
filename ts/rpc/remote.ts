import { causeOf, type FrumiousError, refusal } from "../base/errors";
import type { Link, LinkEvents } from "../host/contract";
import type { Call, Reply, Request, Service } from "./messages";

type MethodOf<S> = { [Name in keyof S]: S[Name] extends (...args: never[]) => unknown ? Name : never }[keyof S] &
  string;
type Signature<S, Name extends keyof S> = Extract<S[Name], (...args: never[]) => unknown>;
type ArgumentOf<S, Name extends keyof S> = Parameters<Signature<S, Name>>[0];
type NoteOf<S, Name extends keyof S> = Parameters<Signature<S, Name>>[1] extends Call<infer Note> ? Note : never;

export interface RemoteCallOptions<Note> {
  transfer?: Transferable[];
  onNote?: (note: Note) => void;
  /** To name the file that a refusal blames. */
  fileNames?: string[];
}

interface Pending extends RemoteCallOptions<never> {
  resolve(result: never): void;
  reject(error: unknown): void;
}

/** Some embedded browsers neither start a worker nor report an error. */
const START_TIMEOUT_MS = 15_000;

const live = new Set<{ memoryBytes: number }>();

/** The size of every wasm memory, as of its worker's latest reply. */
export function liveMemoryBytes(): number {
  return [...live].reduce((sum, remote) => sum + remote.memoryBytes, 0);
}

/** The caller's handle on one service. Calls need not wait for it to start, and every call settles. */
export class Remote<S extends Service> {
  memoryBytes = 0;
  readonly #pending = new Map<number, Pending>();
  readonly #onFailure: (cause: string) => void;
  readonly #startTimer: ReturnType<typeof setTimeout>;
  #state: { link: Link } | { ended: FrumiousError };
  #nextId = 0;

  /** `onFailure` hears of a crash or an exit, and must call `end`. */
  constructor(connect: (events: LinkEvents) => Link, onFailure: (cause: string) => void) {
    this.#onFailure = onFailure;
    this.#state = { link: connect({ message: (reply: Reply) => this.#receive(reply), failure: onFailure }) };
    this.#startTimer = setTimeout(() => onFailure("it did not start in time"), START_TIMEOUT_MS);
    live.add(this);
  }

  call<Name extends MethodOf<S>>(
    method: Name,
    argument: ArgumentOf<S, Name>,
    options: RemoteCallOptions<NoteOf<S, Name>> = {},
  ): Promise<Awaited<ReturnType<Signature<S, Name>>>> {
    return new Promise((resolve, reject) => {
      if ("ended" in this.#state) throw this.#state.ended;
      const id = this.#nextId++;
      this.#pending.set(id, { ...options, resolve, reject });
      this.#state.link.keepAlive(true);
      this.#post({ id, method, argument }, options.transfer);
    });
  }

  /** A call without an answer. It is dropped if the service has ended. */
  send<Name extends MethodOf<S>>(method: Name, argument: ArgumentOf<S, Name>, transfer?: Transferable[]): void {
    this.#post({ method, argument }, transfer);
  }

  async end(reason: FrumiousError): Promise<void> {
    if ("ended" in this.#state) return;
    const { link } = this.#state;
    this.#state = { ended: reason };
    clearTimeout(this.#startTimer);
    live.delete(this);
    for (const call of this.#pending.values()) call.reject(reason);
    this.#pending.clear();
    await link.close();
  }

  #post(request: Request, transfer: Transferable[] = []): void {
    try {
      if ("link" in this.#state) this.#state.link.post(request, transfer);
    } catch (error) {
      this.#onFailure(causeOf(error));
    }
  }

  #receive(reply: Reply): void {
    if (reply.kind === "started") clearTimeout(this.#startTimer);
    else if (reply.kind === "crash") this.#onFailure(reply.cause);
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

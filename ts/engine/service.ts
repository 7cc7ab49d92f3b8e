// The worker's side of an engine: one instance of the Rust module, and the jobs that run in it.
import { refusal } from "../base/errors";
import type { Call } from "../thread/messages";
import {
  type Binding,
  type FunctionRequest,
  type Glue,
  HAS_BYTES,
  type OwnerRequest,
  type Job,
  type JobRequest,
  MAX_READ_BYTES,
  NEEDS_BYTES,
  type PoolBuilder,
  WORKING,
} from "./binding";

const PAGE_BYTES = 2 ** 16;
/** Headers come in many small reads, which then need no round trip each. */
const READ_AHEAD_BYTES = 2 ** 18;

export interface EngineOptions {
  module: WebAssembly.Module;
  maxBytes: number;
  /** Heap to set aside now, so that small jobs never grow the memory. */
  reserveBytes?: number;
  /** The object whose jobs it will run. */
  owner?: OwnerRequest;
  /** One per pool thread. The memory goes straight to them: a copy on the caller's thread would outlive `dispose`. */
  poolPorts?: MessagePort[];
}

/** A range of one of a job's files. `buffer` travels to the supervisor empty and comes back filled. */
export interface Window {
  file: number;
  offset: number;
  length: number;
  buffer: ArrayBuffer;
}

/** A job that was ended early has no outcome. */
export type Outcome =
  { result: Uint8Array<ArrayBuffer> } | { piece: Uint8Array<ArrayBuffer> } | { wanted: Window } | undefined;

interface Running {
  job: Job;
  fileSizes: number[];
  window?: Window;
}

interface PoolInvitation {
  memory: WebAssembly.Memory;
  receiver: number;
}

/** iOS refuses a large maximum, even though none of it is used yet. */
function createMemory({ initialPages, memory64 }: Glue, maxBytes: number): WebAssembly.Memory {
  for (let maximum = Math.ceil(maxBytes / PAGE_BYTES); maximum >= initialPages; maximum = Math.floor(maximum * 0.75)) {
    try {
      const size = memory64
        ? { address: "i64", initial: BigInt(initialPages), maximum: BigInt(maximum) }
        : { initial: initialPages, maximum };
      return new WebAssembly.Memory({ ...size, shared: true } as WebAssembly.MemoryDescriptor);
    } catch (error) {
      if (!(error instanceof RangeError)) {
        throw refusal(
          "UNSUPPORTED_HOST",
          "This host cannot create the shared WebAssembly memory that the prover runs in.",
        );
      }
    }
  }
  throw refusal("OUT_OF_MEMORY", "The host has no memory for another prover. Dispose of those that are not in use.");
}

function present<T>(value: T | undefined): T {
  if (value === undefined) throw new Error("the engine was not set up for this call");
  return value;
}

function invoke(target: object, [name, ...args]: JobRequest | FunctionRequest): unknown {
  return (target as Record<typeof name, (...all: unknown[]) => unknown>)[name](...args);
}

export class EngineService {
  readonly #jobs = new Map<number, Running>();
  readonly #nextTask: () => Promise<void>;
  readonly #glue: Glue;
  #binding: Binding | undefined;
  #memory: WebAssembly.Memory | undefined;
  #owner: { forget?(): void } | undefined;
  #pool: { builder: PoolBuilder; ports: MessagePort[]; owner: OwnerRequest | undefined } | undefined;
  #spareBuffer: ArrayBuffer | undefined;

  constructor(glue: Glue, nextTask: () => Promise<void>) {
    this.#glue = glue;
    this.#nextTask = nextTask;
  }

  get memoryBytes(): number {
    return this.#memory?.buffer.byteLength ?? 0;
  }

  /** Returns the name of the arithmetic. With a pool, `buildPool` must follow once its threads have joined. */
  open({ module, maxBytes, reserveBytes, owner, poolPorts = [] }: EngineOptions): string {
    const memory = (this.#memory = createMemory(this.#glue, maxBytes));
    const binding = (this.#binding = this.#glue.createGlue((_module, _memory, builder) => {
      this.#pool = { builder, ports: poolPorts, owner };
      const invitation: PoolInvitation = { memory, receiver: builder.receiver() };
      // Each thread speaks first, because Firefox loses a memory that is sent to a port which is still in transit.
      for (const port of poolPorts) port.onmessage = () => port.postMessage(invitation);
    }));
    binding.initSync({ module, memory });
    if (reserveBytes) binding.reserveHeap(reserveBytes);
    if (poolPorts.length > 0) binding.initThreadPool(poolPorts.length);
    else this.#createOwner(owner);
    return binding.arithmetic();
  }

  /** Turns this worker into a thread of another's pool, for good. */
  async joinPool({ module, port }: { module: WebAssembly.Module; port: MessagePort }, call: Call): Promise<void> {
    const { memory, receiver } = await new Promise<PoolInvitation>((resolve, reject) => {
      port.onmessage = ({ data }: MessageEvent<PoolInvitation>) => resolve(data);
      port.onmessageerror = () => reject(new Error("the shared memory did not reach it"));
      port.postMessage("ready");
    });
    port.close();
    const binding = this.#glue.createGlue(() => undefined);
    binding.initSync({ module, memory });
    call.afterReply(() => binding.wbg_rayon_start_worker(receiver));
  }

  buildPool(): void {
    const { builder, ports, owner } = present(this.#pool);
    // In place, an open port would keep Node alive.
    for (const port of ports) port.close();
    builder.build();
    this.#createOwner(owner);
  }

  startJob(start: { id: number; request: JobRequest; fileSizes: number[] }, call: Call<number>): Promise<Outcome> {
    const [name] = start.request;
    const job = invoke(this.#owner && name in this.#owner ? this.#owner : present(this.#binding), start.request) as Job;
    this.#jobs.set(start.id, { job, fileSizes: start.fileSizes });
    return this.#advance(start.id, call);
  }

  resumeJob({ id, window }: { id: number; window?: Window }, call: Call<number>): Promise<Outcome> {
    const running = this.#jobs.get(id);
    if (running && window) {
      running.window = window;
      supplyFromWindow(running);
    }
    return this.#advance(id, call);
  }

  /** Cancels the job if it is still running. */
  endJob(id: number): void {
    const { job, window } = this.#jobs.get(id) ?? {};
    this.#jobs.delete(id);
    job?.free();
    // The window may have held a witness.
    if (window) this.#spareBuffer = new Uint8Array(window.buffer).fill(0).buffer;
  }

  forget(): void {
    this.#owner?.forget?.();
  }

  compute(request: FunctionRequest): unknown {
    return invoke(present(this.#binding), request);
  }

  #createOwner(request: OwnerRequest | undefined): void {
    if (!request) return;
    const [name, ...args] = request;
    this.#owner = Reflect.construct(present(this.#binding)[name], args) as object;
  }

  /** Steps until the job is done or needs bytes that are not here. Between steps, `endJob` can come in. */
  async #advance(id: number, call: Call<number>): Promise<Outcome> {
    for (let running = this.#jobs.get(id); running; running = this.#jobs.get(id)) {
      const { job } = running;
      const step = job.step();
      if (step === WORKING) {
        call.note(job.fraction());
        await this.#nextTask();
      } else if (step === HAS_BYTES) {
        const piece = job.take();
        call.note(job.fraction());
        call.transfer(piece.buffer);
        return { piece };
      } else if (step !== NEEDS_BYTES) {
        const result = job.take();
        this.endJob(id);
        call.transfer(result.buffer);
        return { result };
      } else if (!supplyFromWindow(running)) {
        call.note(job.fraction());
        const wanted = this.#nextWindow(running);
        call.transfer(wanted.buffer);
        return { wanted };
      }
    }
    return undefined;
  }

  #nextWindow(running: Running): Window {
    const { job, fileSizes } = running;
    const [file, offset] = [job.wantedFile(), job.wantedOffset()];
    const length = Math.min(Math.max(job.wantedLength(), READ_AHEAD_BYTES), present(fileSizes[file]) - offset);
    const buffer = running.window?.buffer ?? this.#spareBuffer ?? new ArrayBuffer(MAX_READ_BYTES);
    running.window = this.#spareBuffer = undefined;
    return { file, offset, length, buffer };
  }
}

function supplyFromWindow({ job, window }: Running): boolean {
  if (window?.file !== job.wantedFile()) return false;
  const [start, length] = [job.wantedOffset() - window.offset, job.wantedLength()];
  if (start < 0 || start + length > window.length) return false;
  job.supply(new Uint8Array(window.buffer, start, length));
  return true;
}

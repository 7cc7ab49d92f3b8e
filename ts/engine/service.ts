// The worker's side of an engine: one instance of the Rust module, and the jobs that run in it.
import type { Call, Service } from "../rpc/messages";
import type { Job, wbg_rayon_PoolBuilder } from "./exports";
import { type Binding, createMemory, type Glue, instantiate } from "./instance";
import { buffersOf, type Delivery, erase, type JobNote, Loans } from "./loans";
import type { Request } from "./requests";

/** Less is not worth a message. */
const LEAST_PROGRESS = 0.002;
/** Firefox now and then loses a memory on its way through a port that was just transferred. */
const MOST_INVITATIONS = 4;

export interface EngineOptions {
  module: WebAssembly.Module;
  maxBytes: number;
  /** Heap to set aside now, so that small jobs never grow the memory. */
  reserveBytes?: number;
  /** The object whose jobs it will run. */
  owner?: Request<"owner"> | undefined;
  /** One per pool thread. The memory goes straight to them: a copy on the caller's thread would outlive `dispose`. */
  poolPorts?: MessagePort[];
}

interface PoolInvitation {
  memory: WebAssembly.Memory;
  receiver: number;
}

function present<T>(value: T | undefined): T {
  if (value === undefined) throw new Error("the engine was not set up for this call");
  return value;
}

export class EngineService implements Service {
  readonly #running = new Map<number, Loans>();
  #binding: Binding | undefined;
  #memory: WebAssembly.Memory | undefined;
  #owner: object | undefined;
  #pool: { builder: wbg_rayon_PoolBuilder; ports: MessagePort[] } | undefined;

  constructor(
    private readonly glue: Glue,
    private readonly nextTask: () => Promise<void>,
  ) {}

  get memoryBytes(): number {
    return this.#memory?.buffer.byteLength ?? 0;
  }

  /** Replaces any earlier instance. With a pool, `buildPool` must follow once its threads have joined. */
  open({ module, maxBytes, reserveBytes, owner, poolPorts = [] }: EngineOptions): void {
    const memory = (this.#memory = createMemory(this.glue, maxBytes));
    const binding = (this.#binding = instantiate(this.glue, module, memory, (_module, _memory, builder) => {
      this.#pool = { builder, ports: poolPorts };
      const invitation: PoolInvitation = { memory, receiver: builder.receiver() };
      // Each thread speaks first, because Firefox loses a memory that is sent to a port which is still in transit.
      for (const port of poolPorts) port.onmessage = () => port.postMessage(invitation);
    }));
    if (reserveBytes) binding.reserveHeap(reserveBytes);
    if (poolPorts.length > 0) void binding.initThreadPool(poolPorts.length);
    if (owner) this.#owner = Reflect.construct(Reflect.get(binding, owner.name) as () => void, owner.args) as object;
  }

  /** Turns this worker into a thread of another's pool, for good. */
  async joinPool({ module, port }: { module: WebAssembly.Module; port: MessagePort }, call: Call): Promise<void> {
    const { memory, receiver } = await new Promise<PoolInvitation>((resolve, reject) => {
      let asked = 0;
      const ask = () =>
        asked++ < MOST_INVITATIONS
          ? port.postMessage("ready")
          : reject(new Error("the shared memory did not reach it"));
      port.onmessage = ({ data }: MessageEvent<PoolInvitation>) => resolve(data);
      port.onmessageerror = ask;
      ask();
    });
    port.close();
    const binding = instantiate(this.glue, module, memory);
    call.afterReply(() => binding.wbg_rayon_start_worker(receiver));
  }

  buildPool(): void {
    const { builder, ports } = present(this.#pool);
    // In place, an open port would keep Node alive.
    for (const port of ports) port.close();
    builder.build();
  }

  /** Calls an export, or a method of the owner, and steps the job that it may return. A cancelled job gives nothing. */
  async run({ id, name, args }: Request & { id: number }, call: Call<JobNote>): Promise<unknown> {
    const [binding, loans] = [present(this.#binding), new Loans(call.note)];
    const target = this.#owner && name in this.#owner ? this.#owner : binding;
    const borrowed = args.map((argument, index) => loans.borrow(argument, index));
    this.#running.set(id, loans);
    try {
      const outcome: unknown = Reflect.apply(Reflect.get(target, name) as () => unknown, target, borrowed);
      const result =
        outcome instanceof (binding.Job as unknown as new () => Job) ? await this.#drive(id, outcome, loans) : outcome;
      if (result instanceof Uint8Array) call.transfer(result.buffer as ArrayBuffer);
      return result;
    } finally {
      this.#running.delete(id);
      loans.end();
    }
  }

  deliver({ id, delivery }: { id: number; delivery: Delivery }): void {
    const loans = this.#running.get(id);
    if (loans) loans.take(delivery);
    else buffersOf(delivery).forEach(erase);
  }

  /** The job ends with its current step. */
  cancel(id: number): void {
    this.#running.get(id)?.changes.announce();
    this.#running.delete(id);
  }

  close(): void {
    for (const id of this.#running.keys()) this.cancel(id);
  }

  async #drive(id: number, job: Job, loans: Loans): Promise<unknown> {
    let [reported, hasTrapped] = [0, false];
    try {
      while (this.#running.has(id)) {
        const step = job.step();
        if (step === "done") return job.take();
        const [fraction, readFraction] = [job.fraction(), job.readFraction()];
        if (fraction + readFraction >= reported + LEAST_PROGRESS) {
          reported = fraction + readFraction;
          loans.note({ kind: "progress", fraction, readFraction }, []);
        }
        await (step === "waiting" ? loans.changes.next() : this.nextTask());
      }
      return undefined;
    } catch (error) {
      hasTrapped = error instanceof WebAssembly.RuntimeError;
      throw error;
    } finally {
      // After a trap the job is still borrowed, and its worker is about to end.
      if (!hasTrapped) job.free();
    }
  }
}

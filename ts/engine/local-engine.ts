// An engine on the caller's own thread, whose jobs can run to their end within one call.
import { thread } from "#thread";
import { disposed, type ErrorCode, refusal } from "../base/errors";
import type { Operation, Phase } from "../base/operation";
import { isObject } from "../base/values";
import { fileOf, type InputFile } from "../io/file";
import { loadBuild } from "./builds";
import { maxBytesFor, type Needs } from "./engine-set";
import type { HostFile, Job } from "./exports";
import { createMemory, instantiate } from "./instance";
import { PEERS, type Request } from "./requests";

export interface MemoryFile extends InputFile {
  bytes: Uint8Array;
}

/** A file that any engine can read, this one without waiting. */
export function inMemory(name: string, bytes: Uint8Array): MemoryFile {
  return { ...fileOf(name, bytes), bytes };
}

const isMemoryFile = (argument: unknown): argument is MemoryFile => isObject(argument) && "readInto" in argument;

function lend(argument: unknown, index: number): unknown {
  // A whole key never turns to its peers.
  if (!isMemoryFile(argument)) return argument === PEERS ? undefined : argument;
  const { bytes } = argument;
  return {
    index: () => index,
    size: () => bytes.length,
    landed: () => bytes.length,
    holds: () => true,
    copy: (offset, target) => target.set(bytes.subarray(offset, offset + target.length)),
  } satisfies HostFile;
}

export class LocalEngine {
  private constructor(private owner: object | undefined) {}

  static async start({ build, fileBytes, owner }: Required<Needs>, tableBytes: number): Promise<LocalEngine> {
    const { glue, module } = await loadBuild(build);
    const binding = instantiate(glue, await module, createMemory(glue, maxBytesFor(fileBytes, 1, tableBytes)));
    const { name, args } = owner(1, 0, 1);
    return new LocalEngine(Reflect.construct(Reflect.get(binding, name) as () => void, args) as object);
  }

  /** Blocks the thread until the job is done. */
  run<T>(request: Request<T>): T {
    const steps = this.#steps(request);
    for (;;) {
      const { done, value } = steps.next();
      if (done) return value;
    }
  }

  /** Runs a job as the whole of a phase, and returns to the event loop between its steps. */
  async runPhase(phase: Phase, request: Request, operation: Operation): Promise<void> {
    const meter = operation.meters(phase, 1);
    for (const fraction of this.#steps(request)) {
      meter(0, fraction);
      await thread.nextTask();
      operation.throwIfCancelled();
    }
    operation.report(phase, 1);
  }

  /** Leaves the memory to the garbage collector. */
  dispose(): void {
    this.owner = undefined;
  }

  /** Yields how much is done. */
  *#steps<T>({ name, args }: Request<T>): Generator<number, T> {
    const { owner } = this;
    if (!owner) throw disposed();
    let job: Job | undefined;
    try {
      job = Reflect.apply(Reflect.get(owner, name) as () => Job, owner, args.map(lend)) as Job;
      while (job.step() !== "done") yield job.fraction();
      return job.take() as T;
    } catch (error) {
      const { code, message, file } = error as { code?: ErrorCode; message: string; file?: number };
      const blamed = args[file ?? -1];
      if (code) throw refusal(code, isMemoryFile(blamed) ? `${blamed.name}: ${message}` : message);
      // After a trap, nothing in the instance can be trusted or freed.
      job = this.owner = undefined;
      throw error;
    } finally {
      job?.free();
    }
  }
}

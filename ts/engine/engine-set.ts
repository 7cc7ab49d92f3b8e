// The engines that one key, one set of bases or one long job lives in, from their start to their end.
import { host } from "#host";
import { thread } from "#thread";
import { hasCode, refusal } from "../base/errors";
import type { Operation, Phase } from "../base/operation";
import { forLater } from "../base/promises";
import type { Settings } from "../base/settings";
import { Turns } from "../base/turns";
import { MIB } from "../base/values";
import type { InputFile } from "../io/file";
import { WorkerGroup } from "../rpc/worker-group";
import { type BuildName, loadBuild, type LoadedBuild } from "./builds";
import { type Engine, type OnProgress, runOn, runOnEach } from "./engine";
import type { Description } from "./exports";
import { NO_MEMORY } from "./instance";
import { checkMemory64, MAX_BYTES } from "./memory64";
import { enginesRunInPlace, type Plan, plansFor, SINGLE } from "./plan";
import { type Request, rust } from "./requests";
import type { EngineOptions, EngineService } from "./service";

type Workers = WorkerGroup<EngineService>;

export interface Needs {
  build: BuildName;
  /** The size of what it will load, which bounds its memory. */
  fileBytes: number;
  /** The object that each engine keeps. */
  owner?: (threads: number, shard: number, shards: number) => Request<"owner">;
}

/** For engines whose needs depend on a file's header. Their workers start while it is on its way. */
export interface Guess {
  /** If the header asks for another, the workers are replaced. */
  build: BuildName;
  /** Whether it will have an owner. Without one there is nothing to shard. */
  hasOwner: boolean;
  file: Promise<InputFile>;
  needs: (description: Description, file: InputFile) => Needs | Promise<Needs>;
}

const HEADER_READING_BYTES = 16 * MIB;

/** In the order of starting. */
const live = new Set<EngineSet>();

/** The most memory that an engine may need for files of this size. It is address space until it is used. */
export function maxBytesFor(fileBytes: number, threads = 1, tableBytes = 0, memory64 = false): number {
  const wanted = 4 * fileBytes + 32 * MIB * threads + 128 * MIB + tableBytes;
  return Math.min(MAX_BYTES[memory64 ? "wasm64" : "wasm32"], wanted);
}

async function openPool([engine, ...pool]: Engine[], options: EngineOptions): Promise<void> {
  const poolPorts: MessagePort[] = [];
  const joining = pool.map((member) => {
    const { port1, port2 } = thread.createChannel();
    poolPorts.push(port1);
    return member.call("joinPool", { module: options.module, port: port2 }, { transfer: [port2] });
  });
  await Promise.all([engine?.call("open", { ...options, poolPorts }, { transfer: poolPorts }), ...joining]);
  await engine?.call("buildPool", undefined);
}

/** The first worker reads the header in an instance of its own, since the real one's memory is sized by it. */
async function needsOf(
  guess: Guess,
  { first }: Workers,
  { module }: LoadedBuild,
  operation: Operation,
): Promise<Needs> {
  const opening = module.then((compiled) => first.call("open", { module: compiled, maxBytes: HEADER_READING_BYTES }));
  const [file] = await Promise.all([guess.file, opening]);
  return guess.needs(await runOn(first, rust.describe(file), operation), file);
}

export class EngineSet {
  /** One for each shard. */
  readonly engines: Engine[];
  readonly #turns = new Turns();

  private constructor(
    private readonly workers: Workers,
    readonly plan: Plan & { memory64: boolean },
    private readonly tableBytes: number,
  ) {
    this.engines = plan.mode === "shared" ? [workers.first] : workers.members;
  }

  /** The one started last that is still alive. */
  static latest(): EngineSet | undefined {
    return [...live].findLast(({ alive }) => alive);
  }

  /** Takes the fastest plan that works here. If the operation fails, now or later on, the engines are ended. */
  static async start(wanted: Needs | Guess, settings: Settings, operation: Operation): Promise<EngineSet> {
    if ("file" in wanted) void forLater(wanted.file);
    checkMemory64(wanted.build, settings);
    const build = await loadBuild(wanted.build);
    const isShardable = "file" in wanted ? wanted.hasOwner : wanted.owner !== undefined;

    let failure = "this page is not cross-origin isolated, for which it needs COOP and COEP headers.";
    for (const planned of plansFor(settings)) {
      const plan = planned.mode === "sharded" && !isShardable ? SINGLE : planned;
      if (plan.mode === "shared" && !host.canShareMemory()) continue;
      const open = async (workers: Workers): Promise<EngineSet | Needs> => {
        const needs = "file" in wanted ? await needsOf(wanted, workers, build, operation) : wanted;
        if (needs.build === wanted.build) return EngineSet.#open(workers, plan, build, needs, settings);
        await workers.end();
        return needs;
      };
      // The pool's engine only coordinates, so it is not counted among the threads.
      const group = { size: plan.threads + Number(plan.mode === "shared"), inPlace: enginesRunInPlace() };
      let started: EngineSet | Needs;
      try {
        started = await (plan === SINGLE
          ? WorkerGroup.startOne(build, group.inPlace, open)
          : WorkerGroup.start(build, group, open));
      } catch (error) {
        if (hasCode(error, "OUT_OF_MEMORY") && error.message === NO_MEMORY && EngineSet.latest()) {
          throw refusal(error.code, `${NO_MEMORY} Or dispose of the provers that are not in use.`);
        }
        if (!hasCode(error, "WORKER_FAILED") || plan === SINGLE) throw error;
        failure = "its workers could not be started.";
        continue;
      }
      if (!(started instanceof EngineSet)) return EngineSet.start(started, settings, operation);
      const set = started;
      live.add(set);
      operation.onCancel(() => void set.dispose());
      return set;
    }
    const remedy = "Leave the mode out of configure to get one that can.";
    throw refusal("UNSUPPORTED_HOST", `The mode "${String(settings.mode)}" cannot run here: ${failure} ${remedy}`);
  }

  static async #open(
    workers: Workers,
    plan: Plan,
    build: LoadedBuild,
    { fileBytes, owner }: Needs,
    { tableBytes }: Settings,
  ) {
    const [module, { memory64 }, { threads }] = [await build.module, build.glue, plan];
    if (plan.mode === "shared") {
      const maxBytes = maxBytesFor(fileBytes, threads, tableBytes, memory64);
      await openPool(workers.members, { module, maxBytes, owner: owner?.(threads, 0, 1) });
    } else {
      const maxBytes = maxBytesFor(fileBytes, 1, tableBytes / threads, memory64);
      const options = (shard: number) => ({ module, maxBytes, owner: owner?.(1, shard, threads) });
      await Promise.all(workers.members.map((engine, shard) => engine.call("open", options(shard))));
    }
    return new EngineSet(workers, { ...plan, memory64 }, tableBytes);
  }

  get alive(): boolean {
    return this.workers.alive;
  }

  /** Calls take turns, and `dispose` rejects those that are unfinished. */
  inTurn<T>(operation: Operation, job: () => Promise<T>, downloads?: Promise<unknown>): Promise<T> {
    return this.#turns.run(operation, job, downloads);
  }

  runOnFirst<T>(request: Request<T>, operation: Operation): Promise<T> {
    return runOn(this.workers.first, request, operation);
  }

  runOnEach<T>(requestFor: (shard: number) => Request<T>, operation: Operation, onProgress?: OnProgress): Promise<T[]> {
    return runOnEach(this.engines, requestFor, operation, onProgress);
  }

  /** `runOnEach`, as the whole of a phase. */
  async runPhase<T>(phase: Phase, requestFor: (shard: number) => Request<T>, operation: Operation): Promise<T[]> {
    operation.report(phase, 0);
    const results = await this.runOnEach(requestFor, operation, operation.meters(phase, this.engines.length));
    operation.report(phase, 1);
    return results;
  }

  /** Fills the engines' owners, and builds the tables that the settings allow. Gives the first engine's result. */
  async load<T>(phase: Phase, requestFor: (shard: number) => Request<T>, operation: Operation): Promise<T> {
    const [first] = await this.runPhase(phase, requestFor, operation);
    if (this.tableBytes > 0) await this.runPhase("tables", () => rust.precompute(this.tableBytes), operation);
    return first as T;
  }

  /** `farewell` runs once the unfinished calls are rejected, and before the workers end. */
  async dispose(farewell?: () => Promise<void>): Promise<void> {
    this.#turns.close();
    live.delete(this);
    if (farewell) await farewell();
    await this.workers.end();
  }
}

/** Runs one long job, on a pool where there can be one. Its memory ends with it. */
export async function runLongJob<T>(
  wanted: Omit<Needs, "owner"> | Guess,
  job: { phase: Phase; settings: Settings; request: (threads: number) => Request<T> },
  operation: Operation,
): Promise<T> {
  const engines = await EngineSet.start(wanted, job.settings, operation);
  const [result] = await engines.runPhase(job.phase, () => job.request(engines.plan.threads), operation);
  await engines.dispose();
  return result as T;
}

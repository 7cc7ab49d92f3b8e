// Starts the workers and engines that one key, one set of bases or one long job lives in.
import { platform } from "#platform";
import { hasCode, refusal } from "../base/errors";
import type { Settings } from "../settings";
import type { Task } from "../task";
import { Crew, openOn, openOnOneThread } from "../thread/crew";
import type { Thread } from "../thread/thread";
import { MIB } from "../base/values";
import type { Build, BuildName, OwnerRequest } from "./binding";
import { checkMemory64, MAX_BYTES } from "./memory64";
import { loadBuild, moduleOf } from "./module";
import { enginesRunInPlace, type Plan, plansFor, SINGLE } from "./plan";
import type { EngineOptions } from "./service";

export interface Team extends Plan {
  crew: Crew;
  memory64: boolean;
  /** One per shard. */
  engines: Thread[];
}

export interface TeamRequest {
  build: BuildName;
  settings: Settings;
  /** The size of what it will load, which bounds its memory. Workers start while this is on its way. */
  fileBytes: Promise<number> | number;
  /** What fixed-base tables may take besides, in all its engines together. */
  tableBytes?: number;
  /** The object that each engine keeps. Without one there is nothing to shard. */
  owner?: (threads: number, shard: number, shards: number) => OwnerRequest;
}

/** In the order of starting. */
const teams = new Set<Team>();

/** How the most recent team that is still alive runs. */
export function latestPlan(): Team | undefined {
  return [...teams].findLast(({ crew }) => crew.alive);
}

export function endTeam(team: Team): Promise<void> {
  teams.delete(team);
  return team.crew.end();
}

/** The most memory that an engine may need for files of this size. It is address space until it is used. */
export function maxBytesFor(fileBytes: number, threads = 1, tableBytes = 0, memory64 = false): number {
  const wanted = 4 * fileBytes + 32 * MIB * threads + 128 * MIB + tableBytes;
  return Math.min(MAX_BYTES[memory64 ? "wasm64" : "wasm32"], wanted);
}

async function openPool(engine: Thread, pool: Thread[], options: EngineOptions): Promise<void> {
  const poolPorts: MessagePort[] = [];
  const joining = pool.map((thread) => {
    const { port1, port2 } = new MessageChannel();
    poolPorts.push(port1);
    return thread.call("joinPool", { module: options.module, port: port2 }, { transfer: [port2] });
  });
  await Promise.all([engine.call("openEngine", { ...options, poolPorts }, { transfer: poolPorts }), ...joining]);
  await engine.call("buildPool", undefined);
}

function startPlan(plan: Plan, build: Build, { fileBytes, tableBytes = 0, owner }: TeamRequest): Promise<Team> {
  const { mode, threads } = plan;
  const { memory64 } = build.glue;
  const compiling = moduleOf(build);
  const open = async (crew: Crew): Promise<Team> => {
    const [module, bytes] = await Promise.all([compiling, fileBytes]);
    if (mode === "shared") {
      const maxBytes = maxBytesFor(bytes, threads, tableBytes, memory64);
      const options = { module, maxBytes, owner: owner?.(threads, 0, 1) };
      await openPool(crew.first, crew.threads.slice(1), options);
      return { ...plan, crew, memory64, engines: [crew.first] };
    }
    const maxBytes = maxBytesFor(bytes, 1, tableBytes / threads, memory64);
    const options = (shard: number) => ({ module, maxBytes, owner: owner?.(1, shard, threads) });
    await Promise.all(crew.threads.map((engine, shard) => engine.call("openEngine", options(shard))));
    return { ...plan, crew, memory64, engines: crew.threads };
  };
  if (mode === "single") return openOnOneThread(build, open, enginesRunInPlace());
  // The pool's engine only coordinates, so it is not counted among the threads.
  return openOn(Crew.start(build, mode === "shared" ? threads + 1 : threads, enginesRunInPlace()), open);
}

/** Takes the fastest plan that works here. If the task fails, now or later on, the team is ended. */
export async function startTeam(request: TeamRequest, task: Task): Promise<Team> {
  // Each plan awaits it, but only after its workers have started.
  Promise.resolve(request.fileBytes).catch(() => undefined);
  checkMemory64(request.build, request.settings);
  const build = await loadBuild(request.build);

  let failure = "this page is not cross-origin isolated, for which it needs COOP and COEP headers.";
  for (const planned of plansFor(request.settings)) {
    const plan = planned.mode === "sharded" && !request.owner ? SINGLE : planned;
    if (plan.mode === "shared" && !platform.canShareMemory()) continue;
    try {
      const team = await startPlan(plan, build, request);
      teams.add(team);
      task.onCancel(() => void endTeam(team));
      return team;
    } catch (error) {
      if (!hasCode(error, "WORKER_FAILED") || plan.mode === "single") throw error;
      failure = "its workers could not be started.";
    }
  }
  const remedy = "Leave the mode out of configure to get one that can.";
  throw refusal(
    "UNSUPPORTED_HOST",
    `The mode "${String(request.settings.mode)}" cannot run here: ${failure} ${remedy}`,
  );
}

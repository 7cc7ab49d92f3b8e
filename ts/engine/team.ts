// Starts the workers and engines that one key lives in.
import { platform } from "#platform";
import { hasCode, refusal } from "../errors";
import type { Settings } from "../settings";
import { Crew, openOn, openOnOneThread } from "../thread/crew";
import type { Thread } from "../thread/thread";
import { GIB, MIB } from "../values";
import { engineModule } from "./module";
import { type Plan, plansFor } from "./plan";
import type { EngineOptions } from "./service";

export interface Team extends Plan {
  crew: Crew;
  /** One per shard. */
  engines: Thread[];
}

/** The most memory that an engine may need for files of this size. It is address space until it is used. */
export function maxBytesFor(fileBytes: number, threads = 1): number {
  return Math.min(4 * GIB, 4 * fileBytes + 32 * MIB * threads + 128 * MIB);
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

function startPlan(plan: Plan, needs: Promise<[WebAssembly.Module, number]>): Promise<Team> {
  const { mode, threads } = plan;
  const open = async (crew: Crew): Promise<Team> => {
    const [module, keyBytes] = await needs;
    if (mode === "shared") {
      const prover = { threads, shard: 0, shards: 1 };
      await openPool(crew.first, crew.threads.slice(1), { module, maxBytes: maxBytesFor(keyBytes, threads), prover });
      return { ...plan, crew, engines: [crew.first] };
    }
    const options = (shard: number) => ({
      module,
      maxBytes: maxBytesFor(keyBytes),
      prover: { threads: 1, shard, shards: threads },
    });
    await Promise.all(crew.threads.map((engine, shard) => engine.call("openEngine", options(shard))));
    return { ...plan, crew, engines: crew.threads };
  };
  // The pool's engine only coordinates, so it is not counted among the threads.
  return mode === "single"
    ? openOnOneThread(open)
    : openOn(Crew.ofWorkers(threads + (mode === "shared" ? 1 : 0)), open);
}

/** Takes the fastest plan that works here. Workers start, and the module compiles, while the key is on its way. */
export async function startTeam(settings: Settings, keyBytes: Promise<number>): Promise<Team> {
  const needs = Promise.all([engineModule(), keyBytes]);
  // Each plan awaits it, but only after its workers have started.
  needs.catch(() => undefined);

  let failure = "this page is not cross-origin isolated, for which it needs COOP and COEP headers.";
  for (const plan of plansFor(settings)) {
    try {
      if (plan.mode !== "shared" || platform.canShareMemory()) return await startPlan(plan, needs);
    } catch (error) {
      if (!hasCode(error, "WORKER_FAILED") || plan.mode === "single") throw error;
      failure = "its workers could not be started.";
    }
  }
  throw refusal(
    "UNSUPPORTED_HOST",
    `The mode "${String(settings.mode)}" cannot run here: ${failure} Leave the mode out of configure to get one that can.`,
  );
}

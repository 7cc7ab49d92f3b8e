// Fixed-base tables, for keys and for bases alike.
import type { JobRequest } from "./engine/binding";
import { runJob } from "./engine/job";
import type { Team } from "./engine/team";
import { refusal } from "./base/errors";
import type { Task } from "./task";

/** The option `precomputeBytes`, or `fallback` where it is left out. */
export function tableBudget(bytes: unknown, fallback = 0): number {
  if (bytes === undefined) return fallback;
  if (typeof bytes === "number" && bytes >= 0) return Math.floor(Math.min(bytes, Number.MAX_SAFE_INTEGER));
  throw refusal("INVALID_ARGUMENT", "The option precomputeBytes must be a number of bytes, such as 256 * 2 ** 20.");
}

/** Runs the job that builds them in each engine. */
export async function buildTables({ engines }: Team, request: JobRequest, task: Task): Promise<void> {
  task.report("tables", 0);
  const meter = task.meters("tables", engines.length);
  await task.all(engines.map((engine, shard) => runJob(engine, request, [], task, (done) => meter(shard, done))));
  task.report("tables", 1);
}

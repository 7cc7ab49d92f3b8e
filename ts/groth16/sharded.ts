import { runJob } from "../engine/job";
import { fromBytes, joined, named } from "../source/random-access";
import type { Task } from "../task";
import type { Thread } from "../thread/thread";
import { concatenate } from "../base/values";

/** Where each stage begins in a shard's progress, by its usual share of the time. */
const STAGE_STARTS = { evaluate: 0, sumWitness: 0.15, sumQuotient: 0.75, end: 1 };

/**
 * Proves on engines that each hold a slice of the key, and the whole witness once `loading` resolves.
 * They exchange only the results of their NTTs, and their partial sums, through this thread.
 */
export async function proveSharded(
  shards: { engine: Thread; loading: Promise<unknown> }[],
  verify: boolean,
  task: Task,
): Promise<Uint8Array> {
  const meter = task.meters("proof", shards.length);
  const stage = (shard: number, from: number, to: number) => (fraction: number) =>
    meter(shard, from + fraction * (to - from));
  const { evaluate, sumWitness, sumQuotient, end } = STAGE_STARTS;

  // Each result depends on the witness and is not blinded, so the task erases it.
  const evaluations = shards.map(async ({ engine, loading }, shard) => {
    await loading;
    return task.own(await runJob(engine, ["evaluate"], [], task, stage(shard, evaluate, sumWitness)));
  });
  const partials = await task.all(
    shards.map(async ({ engine }, shard) => {
      await evaluations[shard];
      await runJob(engine, ["sumWitness"], [], task, stage(shard, sumWitness, sumQuotient));
      const pieces = (await Promise.all(evaluations)).map((all) => {
        const length = all.length / shards.length;
        return fromBytes(all.subarray(shard * length, (shard + 1) * length));
      });
      const file = named("A shard's evaluations", joined(pieces));
      return task.own(await runJob(engine, ["sumQuotient", file.size], [file], task, stage(shard, sumQuotient, end)));
    }),
  );
  const [{ engine }] = shards as [(typeof shards)[number]];
  return runJob(engine, ["finish", task.own(concatenate(partials)), verify], [], task);
}

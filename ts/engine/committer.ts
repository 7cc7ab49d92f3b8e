// The engines of a commitment key, for PLONK and KZG. The first leads: it runs each job, and the others follow.
import { type Curve, CURVES, namesOf } from "../base/curves";
import { refusal } from "../base/errors";
import type { Operation, Phase } from "../base/operation";
import type { InputFile } from "../io/file";
import type { BuildName } from "./builds";
import type { EngineSet, Needs } from "./engine-set";
import { PEERS, type Request, rust } from "./requests";

/** The build that has PLONK and KZG for the curve of a file. */
export function committingBuild(curve: Curve, name: string): BuildName {
  if (curve.g2x) return curve.id;
  const others = CURVES.filter(({ g2x }) => g2x);
  throw refusal(
    "UNSUPPORTED_KEY",
    `${name} is for ${curve.name}, and PLONK and KZG are for ${namesOf(others, "and")}.`,
  );
}

export async function committerNeeds(curve: Curve, file: InputFile): Promise<Needs> {
  const build = committingBuild(curve, file.name);
  await file.arrival;
  return { build, fileBytes: file.size, owner: rust.Committer };
}

/** Runs a job that takes `PEERS`, as the whole of a phase. */
export async function lead<T>(engines: EngineSet, request: Request<T>, phase: Phase, operation: Operation): Promise<T> {
  const meter = operation.meters(phase, 1);
  const [result] = await engines.runOnEach<unknown>(
    (shard) => (shard === 0 ? request : rust.follow(PEERS)),
    operation,
    (shard, fraction) => shard === 0 && meter(0, fraction),
  );
  operation.report(phase, 1);
  return result as T;
}

/** Runs a job that commits to nothing, and gives a verdict. */
export async function judge(engines: EngineSet, request: Request<Uint8Array>, operation: Operation): Promise<boolean> {
  return (await engines.runOnFirst(request, operation))[0] === 1;
}

import { BLS12_377, type Curve } from "../curves";
import type { JobRequest, OwnerRequest } from "../engine/binding";
import { runJob } from "../engine/job";
import { endTeam, startTeam, type Team } from "../engine/team";
import { refusal } from "../base/errors";
import type { Settings } from "../settings";
import { fromBytes, type InputFile, joined, named } from "../source/random-access";
import { buildTables } from "../tables";
import type { Phase, Task } from "../task";
import { concatenate } from "../base/values";

const owner = (threads: number, shard: number, shards: number): OwnerRequest => ["Committer", threads, shard, shards];

/** The build that has PLONK and KZG for the curve of a file. */
export function buildFor(curve: Curve, name: string) {
  if (curve !== BLS12_377) return curve.fullBuild;
  throw refusal("UNSUPPORTED_KEY", `${name} is for bls12377, and PLONK and KZG are for bn128 and bls12381.`);
}

export interface Loading {
  curve: Curve;
  file: InputFile;
  request: JobRequest;
  settings: Settings;
  tableBytes: number;
}

export interface Work {
  request: JobRequest;
  input?: InputFile;
  /** The number of polynomials that it commits to in each round. */
  rounds: number[];
  phase: Phase;
}

/**
 * A commitment key inside its engines. The first one leads: it runs each job, and where there are more, it hands them
 * their ranges of the scalars through this thread.
 */
export class Committer {
  private constructor(
    private readonly team: Team,
    readonly curve: Curve,
  ) {}

  /** Also gives the leader's result. If the task fails, now or later on, the workers are ended. */
  static async load(
    { curve, file, request, settings, tableBytes }: Loading,
    task: Task,
  ): Promise<[Committer, Uint8Array]> {
    const build = buildFor(curve, file.name);
    const team = await startTeam({ build, settings, fileBytes: file.size, tableBytes, owner }, task);
    task.report("key", 0);
    const meter = task.meters("key", team.engines.length);
    const [record] = await task.all(
      team.engines.map((engine, shard) => runJob(engine, request, [file], task, (fraction) => meter(shard, fraction))),
    );
    task.report("key", 1);
    if (tableBytes > 0) await buildTables(team, ["precompute", tableBytes], task);
    return [new Committer(team, curve), record as Uint8Array];
  }

  get alive(): boolean {
    return this.team.crew.alive;
  }

  /** Runs a job that commits to nothing, and gives a verdict. */
  async judge(request: JobRequest, files: InputFile[], task: Task): Promise<boolean> {
    return (await runJob(this.team.crew.first, request, files, task))[0] === 1;
  }

  async run({ request, input, rounds, phase }: Work, task: Task): Promise<Uint8Array> {
    const others = this.team.engines.slice(1);
    const sums: Promise<Uint8Array[]>[] = [];
    // Scalars and partial sums may depend on a witness, so the task erases them.
    const handOut = (pieces: Uint8Array<ArrayBuffer>) => {
      const [size, polynomials] = [task.own(pieces).length / others.length, rounds[sums.length] ?? 0];
      const summing = others.map(async (engine, index) => {
        const piece = named("A shard's scalars", fromBytes(pieces.subarray(index * size, (index + 1) * size)));
        return task.own(await runJob(engine, ["sumRange", size, polynomials], [piece], task));
      });
      const round = task.all(summing);
      round.catch(() => undefined);
      sums.push(round);
    };
    const sumsOf = (polynomials: number, round: number): InputFile => ({
      name: "The shards' sums",
      size: others.length * polynomials * 2 * this.curve.coordinateBytes,
      readInto: async (target, offset) =>
        fromBytes(task.own(concatenate((await sums[round]) ?? []))).readInto(target, offset),
    });

    task.report(phase, 0);
    const meter = task.meters(phase, 1);
    const files = [input ?? named("The input", joined([])), ...rounds.map(sumsOf)];
    try {
      const result = await runJob(this.team.crew.first, request, files, task, (done) => meter(0, done), handOut);
      task.report(phase, 1);
      return result;
    } finally {
      await Promise.allSettled(sums);
    }
  }

  dispose(): Promise<void> {
    return endTeam(this.team);
  }
}

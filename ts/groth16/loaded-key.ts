import { BN254 } from "../curves";
import { runJob } from "../engine/job";
import type { Plan } from "../engine/plan";
import { startTeam, type Team } from "../engine/team";
import { Queue } from "../queue";
import type { Settings } from "../settings";
import type { InputFile } from "../source/random-access";
import type { Task } from "../task";
import type { ProofResult, VerificationKey } from "../types";
import { proveSharded } from "./sharded";
import { keyToJson, proofToJson, signalsToJson } from "./to-json";

/** In the order of loading. */
const teams = new Set<Team>();

/** How the most recently loaded key that is still alive runs. */
export function latestPlan(): Plan | undefined {
  return [...teams].findLast(({ crew }) => crew.alive);
}

/** A proving key inside its engines. Proofs take turns. */
export class LoadedKey {
  readonly #queue = new Queue();
  readonly #team: Team;
  readonly #record: Uint8Array;
  #verificationKey: VerificationKey | undefined;

  private constructor(team: Team, record: Uint8Array) {
    this.#team = team;
    this.#record = record;
  }

  /** If the task fails, now or later on, the workers are ended. */
  static async load(opening: Promise<InputFile>, settings: Settings, task: Task): Promise<LoadedKey> {
    const keyBytes = opening.then(({ size }) => size);
    const starting = startTeam(settings, keyBytes).then((team) => {
      task.onCancel(() => {
        teams.delete(team);
        void team.crew.end();
      });
      return team;
    });
    const [file, team] = await task.all([opening, starting]);

    task.report("key", 0);
    const meter = task.meters("key", team.engines.length);
    const [record] = await task.all(
      team.engines.map((engine, shard) =>
        runJob(engine, ["loadKey", file.size], [file], task, (fraction) => meter(shard, fraction)),
      ),
    );
    teams.add(team);
    task.report("key", 1);
    return new LoadedKey(team, record as Uint8Array);
  }

  get alive(): boolean {
    return this.#team.crew.alive;
  }

  get verificationKey(): VerificationKey {
    return (this.#verificationKey ??= keyToJson(this.#record, BN254));
  }

  prove(witness: InputFile, verify: boolean, task: Task): Promise<ProofResult> {
    return this.#queue.run(task, async () => {
      try {
        task.report("proof", 0);
        const [signals, proof] = await this.#runJobs(witness, verify, task);
        task.report("proof", 1);
        return { proof: proofToJson(proof, BN254), publicSignals: signalsToJson(signals, BN254) };
      } catch (error) {
        await Promise.allSettled(this.#team.engines.map((engine) => engine.call("forget", undefined)));
        throw error;
      }
    });
  }

  dispose(): Promise<void> {
    teams.delete(this.#team);
    return this.#team.crew.end();
  }

  async #runJobs(witness: InputFile, verify: boolean, task: Task): Promise<[signals: Uint8Array, proof: Uint8Array]> {
    const shards = this.#team.engines.map((engine) => ({
      engine,
      loading: runJob(engine, ["loadWitness", witness.size], [witness], task),
    }));
    const [{ engine, loading }] = shards as [(typeof shards)[number]];
    if (shards.length > 1) return task.all([loading, proveSharded(shards, verify, task)]);
    const signals = await loading;
    const meter = task.meters("proof", 1);
    return [signals, await runJob(engine, ["prove", verify], [], task, (fraction) => meter(0, fraction))];
  }
}

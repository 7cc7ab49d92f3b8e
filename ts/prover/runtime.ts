import { Operation } from "../base/operation";
import { currentSettings, type Mode } from "../base/settings";
import { EngineSet } from "../engine/engine-set";
import { plansFor, SINGLE } from "../engine/plan";
import { rust } from "../engine/requests";
import { runShared, sharedEngine } from "../engine/shared-engine";
import { liveMemoryBytes } from "../rpc/remote";
import { latestWitnessPath } from "../witness/calculator";

export interface Runtime {
  /** The field kernel. */
  arithmetic: string;
  /** These three are of the latest prover or bases still alive, or else of the next. */
  mode: Mode;
  threads: number;
  memory64: boolean;
  /** Of the live wasm memories. */
  memoryBytes: number;
  /** How the circuit that was loaded last runs. */
  witnessPath: "rewritten" | "original" | null;
}

/** What is really running. */
export async function runtime(): Promise<Runtime> {
  const arithmetic = await Operation.run({}, (operation) => runShared("basic", rust.arithmetic(), operation));
  const settings = currentSettings();
  const [planned = SINGLE] = (await sharedEngine("basic")).inPlace ? [] : plansFor(settings);
  const plan = EngineSet.latest()?.plan ?? { ...planned, memory64: settings.memory64 === true };
  return { arithmetic, ...plan, memoryBytes: liveMemoryBytes(), witnessPath: latestWitnessPath() };
}

import { runSmallJob } from "../engine/utility";
import { curveOfKey } from "../source/curve-of";
import { openFile } from "../source/open";
import { KEY } from "../source/roles";
import type { Task } from "../task";
import type { VerificationKey } from "../types";
import { keyFromJson } from "./from-json";
import { keyToJson } from "./to-json";

/** Reads only the start of the proving key. */
export async function readVerificationKey(zkey: unknown, task: Task): Promise<VerificationKey> {
  const file = await openFile(zkey, KEY, task);
  const curve = await curveOfKey(file);
  return keyToJson(await runSmallJob(curve.build, ["readVerificationKey", file.size], [file], task), curve);
}

/** γ = δ until the first contribution, and then anyone can move a proof to any public signals. */
export function lacksContribution(key: unknown, name: string): boolean {
  const { coordinates } = keyFromJson(key, name);
  const [gamma, delta] = [coordinates.slice(6, 10), coordinates.slice(10, 14)];
  return gamma.every((coordinate, index) => coordinate === delta[index]);
}

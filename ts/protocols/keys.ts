// Proving keys of either protocol.
import { BN254 } from "../curves";
import { loadBuild } from "../engine/module";
import { refusal } from "../base/errors";
import { Groth16Key } from "../groth16/loaded-key";
import { PlonkKey } from "../plonk/loaded-key";
import type { Settings } from "../settings";
import { protocolOfKey } from "../source/header";
import type { InputFile } from "../source/random-access";
import type { Task } from "../task";
import type { Protocol } from "../types";

export type Key = Groth16Key | PlonkKey;

/** A key in memory or on disk shows its header within this time. */
const AT_HAND_MS = 20;

const PROTOCOL_NAMES = { groth16: "Groth16", plonk: "PLONK" };

/** Refuses a key of the other protocol, for the calls and commands that name theirs. */
export async function keyFor(protocol: Protocol, opening: Promise<InputFile>): Promise<InputFile> {
  const file = await opening;
  const found = (await protocolOfKey(file)) ?? protocol;
  if (found === protocol) return file;
  const cause = `${file.name} is for ${PROTOCOL_NAMES[found]}, not ${PROTOCOL_NAMES[protocol]}`;
  throw refusal("UNSUPPORTED_KEY", `${cause}. Use ${found} in place of ${protocol}.`);
}

/** For a key that `keyFor` has passed. Knowing the protocol saves starting the wrong workers. */
export async function loadKey(
  protocol: Protocol,
  opening: Promise<InputFile>,
  settings: Settings,
  task: Task,
  tableBytes = 0,
): Promise<Key> {
  if (protocol === "plonk") return PlonkKey.load(await opening, settings, task, tableBytes);
  return Groth16Key.load(opening, settings, task, tableBytes);
}

/** Their code loads on demand, which a service worker forbids. They only add speed, so it proves without them. */
const canLoadTables = () => loadBuild(BN254.fullBuild).then(Boolean, () => false);

/** Most keys are for Groth16, so its workers start while a key is still on its way. */
export async function loadAnyKey(
  opening: Promise<InputFile>,
  settings: Settings,
  task: Task,
  tableBytes: number,
): Promise<Key> {
  const protocol = opening.then(protocolOfKey);
  const prompt = await Promise.race([protocol, new Promise((resolve) => setTimeout(resolve, AT_HAND_MS))]);
  try {
    if (prompt !== "plonk") {
      const budget = tableBytes > 0 && (await canLoadTables()) ? tableBytes : 0;
      return await task.attempt((attempt) => loadKey("groth16", keyFor("groth16", opening), settings, attempt, budget));
    }
  } catch (error) {
    if (task.signal.aborted || (await protocol) !== "plonk") throw error;
  }
  return loadKey("plonk", opening, settings, task, tableBytes);
}

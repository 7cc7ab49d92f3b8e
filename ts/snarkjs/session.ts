// What the drop-in keeps between calls, since snarkjs's API has no handle to keep it in.
import { keyToLoad } from "../groth16/large-key";
import { type Key, keyFor, loadKey } from "../protocols/keys";
import { Queue } from "../queue";
import { currentSettings } from "../settings";
import { openFile } from "../source/open";
import { CIRCUIT } from "../source/roles";
import type { Task } from "../task";
import type { Protocol } from "../types";
import { Calculator, type Witness } from "../witness/calculator";
import type { InputSignal } from "../witness/circuit/circuit";
import { ContentCache } from "./cache";
import { toSource } from "./files";
import type { ProverOptions } from "./types";

const keys = new ContentCache<Key>();
const calculators = new ContentCache<Calculator>();

/** A proof takes every core. A second slot lets the next call download and calculate meanwhile. */
export const turns = new Queue(2);

export function borrowKey(
  protocol: Protocol,
  zkey: unknown,
  options: ProverOptions | undefined,
  task: Task,
): Promise<Key> {
  const settings = options?.singleThread ? { ...currentSettings(), threads: 1 } : currentSettings();
  return keys.borrow(
    {
      opening: keyFor(protocol, openFile(toSource(zkey), keyToLoad(settings), task)),
      variant: JSON.stringify(settings),
      load: (opening, own) => loadKey(protocol, opening, settings, own),
    },
    task,
  );
}

export async function calculateWitness(signals: InputSignal[], wasm: unknown, task: Task): Promise<Witness> {
  const calculator = await calculators.borrow(
    {
      opening: openFile(toSource(wasm), CIRCUIT, task),
      variant: "",
      load: (opening, own) => Calculator.load(opening, own),
    },
    task,
  );
  return calculator.calculate(signals, task);
}

/** Calls in flight finish first, and later calls load afresh. */
export async function emptyCaches(): Promise<void> {
  await Promise.all([keys.clear(), calculators.clear()]);
}

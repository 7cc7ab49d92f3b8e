import { firstBrokenConstraint, readWitnessValues } from "../witness/files";
import { flattenInput } from "../witness/input";
import { dropInCall } from "./call";
import { toSource, writerFor } from "./files";
import { lacking } from "./lacking";
import { calculateWitness, turns } from "./session";
import type { CircuitSignals, FileDescription, Logger, WitnessOptions, ZKArtifact } from "./types";

interface Wtns {
  calculate(
    input: CircuitSignals,
    wasm: ZKArtifact,
    output: string | FileDescription,
    options?: WitnessOptions,
  ): Promise<void>;
  check(r1cs: ZKArtifact, wtns: ZKArtifact, logger?: Logger): Promise<boolean>;
  exportJson(wtns: ZKArtifact): Promise<bigint[]>;
  debug(...args: unknown[]): Promise<never>;
}

export const wtns: Wtns = {
  calculate: (input, wasm, output) =>
    dropInCall((task) => {
      const signals = flattenInput(input);
      const write = writerFor(output);
      return turns.run(task, async () => write((await calculateWitness(signals, wasm, task)).bytes));
    }),

  check: (r1cs, witness, logger) =>
    dropInCall(async (task) => {
      const [constraints, values] = [toSource(r1cs), toSource(witness)];
      const broken = await turns.run(task, () => firstBrokenConstraint(constraints, values, task));
      if (broken === undefined) logger?.info?.("WITNESS IS CORRECT");
      else logger?.warn?.(`WITNESS IS NOT CORRECT: it breaks constraint ${broken}`);
      return broken === undefined;
    }),

  exportJson: (witness) =>
    dropInCall((task) => {
      const source = toSource(witness);
      return turns.run(task, () => readWitnessValues(source, task));
    }),

  ...lacking("wtns", ["debug"]),
};

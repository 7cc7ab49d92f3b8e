import type { Input } from "../base/types";
import { erasedAtEnd } from "../io/file";
import { R1CS, WITNESS } from "../io/roles";
import { writeOutputs } from "../io/sinks";
import { calculateFromFile, inTurn } from "../prover/without-handles";
import { firstBrokenConstraint, readWitnessValues } from "../prover/witness-files";
import { flattenInput } from "../witness/input";
import { dropInCall } from "./call";
import { toSource, toTarget } from "./files";
import type { FileDescription, Logger, WitnessOptions, ZKArtifact } from "./types";
import { unsupportedCalls } from "./unsupported";

interface Wtns {
  calculate<T extends object>(
    input: Input<T>,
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
    dropInCall((operation) => {
      const [signals, source] = [flattenInput(input), toSource(wasm)];
      const target = toTarget(output, { format: "wtns", secret: true });
      return writeOutputs({ targets: [target] }, operation, async ([sink]) => {
        const bytes = await calculateFromFile(source, signals, operation);
        await sink.write("path" in target ? erasedAtEnd(operation, bytes) : bytes);
      });
    }),

  check: (r1cs, witness, logger) =>
    dropInCall(async (operation) => {
      const [constraints, values] = [toSource(r1cs), toSource(witness)];
      const broken = await inTurn(
        [
          [constraints, R1CS],
          [values, WITNESS],
        ],
        operation,
        () => firstBrokenConstraint(constraints, values, operation),
      );
      if (broken === undefined) logger?.info?.("WITNESS IS CORRECT");
      else logger?.warn?.(`WITNESS IS NOT CORRECT: it breaks constraint ${broken}`);
      return broken === undefined;
    }),

  exportJson: (witness) =>
    dropInCall((operation) => {
      const source = toSource(witness);
      return inTurn([[source, WITNESS]], operation, () => readWitnessValues(source, operation));
    }),

  ...unsupportedCalls("wtns", ["debug"]),
};

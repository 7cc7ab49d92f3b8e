import { solidityCallData } from "../groth16/calldata";
import { TITLES, verifyNamed } from "../groth16/verify";
import { openFile } from "../source/open";
import { WITNESS } from "../source/roles";
import type { Proof, ProofResult } from "../types";
import { flattenInput } from "../witness/input";
import { dropInCall } from "./call";
import { toSource } from "./files";
import { borrowKey, calculateWitness, turns } from "./session";
import type { CircuitSignals, Logger, ProverOptions, WitnessOptions, ZKArtifact } from "./types";

type Numbers = readonly (string | number | bigint)[];

export const groth16 = {
  fullProve(
    input: CircuitSignals,
    wasm: ZKArtifact,
    zkey: ZKArtifact,
    _logger?: Logger,
    _witnessOptions?: WitnessOptions,
    proverOptions?: ProverOptions,
  ): Promise<ProofResult> {
    return dropInCall((task) => {
      const signals = flattenInput(input);
      return turns.run(task, async () => {
        const [witness, key] = await task.all([
          calculateWitness(signals, wasm, task),
          borrowKey(zkey, proverOptions, task),
        ]);
        return key.prove(witness.file, true, task);
      });
    });
  },

  prove(zkey: ZKArtifact, wtns: ZKArtifact, _logger?: Logger, proverOptions?: ProverOptions): Promise<ProofResult> {
    return dropInCall((task) => {
      // Taken now, since callers reuse one { type: "mem" } object for every witness.
      const source = toSource(wtns);
      return turns.run(task, async () => {
        const [key, witness] = await task.all([borrowKey(zkey, proverOptions, task), openFile(source, WITNESS, task)]);
        return key.prove(witness, true, task);
      });
    });
  },

  verify(key: object, publicSignals: Numbers, proof: Proof, logger?: Logger): Promise<boolean> {
    return dropInCall(async () => {
      const valid = await verifyNamed({ key, publicSignals, proof }, TITLES);
      if (valid) logger?.info?.("OK!");
      else logger?.error?.("Invalid proof");
      return valid;
    });
  },

  exportSolidityCallData(proof: Proof, publicSignals: Numbers): Promise<string> {
    return dropInCall(() => Promise.resolve(solidityCallData(proof, publicSignals, TITLES)));
  },
};

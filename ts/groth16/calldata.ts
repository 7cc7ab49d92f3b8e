import { refusal } from "../errors";
import { allBelow, proofFromJson, signalsFromJson } from "./from-json";
import type { Names } from "./verify";

/** The arguments of a Solidity verifier's `verifyProof`, spaced exactly as snarkjs prints them. */
export function solidityCallData(proof: unknown, publicSignals: unknown, names: Names): string {
  const coordinates = proofFromJson(proof, names.proof);
  const signals = signalsFromJson(publicSignals, names.publicSignals);
  const words = (numbers: bigint[] | undefined, name: string) => {
    if (!numbers || !allBelow(numbers, 2n ** 384n)) {
      throw refusal("INVALID_PROOF", `${name} holds a point or number that no Solidity verifier can take.`);
    }
    return numbers.map((number) => `"0x${number.toString(16).padStart(64, "0")}"`);
  };
  const proofWords = words(coordinates, names.proof);
  const pair = (first: number, second: number) => `[${[proofWords[first], proofWords[second]].join(", ")}]`;
  // The precompile takes a G2 coordinate's imaginary part first.
  return `${pair(0, 1)},[${pair(3, 2)},${pair(5, 4)}],${pair(6, 7)},[${words(signals, names.publicSignals).join(",")}]`;
}

import { refusal } from "../base/errors";
import { proofFromJson } from "./groth16";
import { proofFromJson as plonkProofFromJson } from "./plonk";
import { allBelow, type Names, protocolOf, signalsFromJson } from "./reader";

function words(numbers: bigint[] | undefined, name: string): string[] {
  if (!numbers || !allBelow(numbers, 1n << 384n)) {
    throw refusal("INVALID_PROOF", `${name} holds a point or number that no Solidity verifier can take.`);
  }
  return numbers.map((number) => `"0x${number.toString(16).padStart(64, "0")}"`);
}

/** The arguments of a Solidity verifier's `verifyProof`, spaced exactly as snarkjs prints them. */
export function solidityCallData(
  proof: unknown,
  publicSignals: unknown,
  names: Names,
  protocol = protocolOf(proof),
): string {
  const numbers =
    protocol === "plonk" ? plonkProofFromJson(proof, names.proof)?.flat() : proofFromJson(proof, names.proof);
  const signals = `[${words(signalsFromJson(publicSignals, names.publicSignals), names.publicSignals).join(",")}]`;
  const proofWords = words(numbers, names.proof);
  if (protocol === "plonk") return `[${proofWords.join(",").replace(",", ", ")}]${signals}`;
  const pair = (first: number, second: number) => `[${[proofWords[first], proofWords[second]].join(", ")}]`;
  // The precompile takes a G2 coordinate's imaginary part first.
  return `${pair(0, 1)},[${pair(3, 2)},${pair(5, 4)}],${pair(6, 7)},${signals}`;
}

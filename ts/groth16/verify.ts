import { sharedUtility } from "../engine/utility";
import { hasCode, refusal } from "../errors";
import type { Proof, VerificationKey } from "../types";
import { packNumbers } from "../values";
import { allBelow, keyFromJson, proofFromJson, signalsFromJson } from "./from-json";

export interface Names {
  key: string;
  publicSignals: string;
  proof: string;
}

export const TITLES: Names = {
  key: "The verification key",
  publicSignals: "The list of public signals",
  proof: "The proof",
};

export async function verifyNamed(documents: Record<keyof Names, unknown>, names: Names): Promise<boolean> {
  const { curve, coordinates } = keyFromJson(documents.key, names.key);
  const publicSignals = signalsFromJson(documents.publicSignals, names.publicSignals);
  const proof = proofFromJson(documents.proof, names.proof);
  if (!proof || !allBelow(proof, curve.q) || !allBelow(publicSignals, curve.r)) return false;

  const { crew } = await sharedUtility(curve.build);
  const points = (numbers: bigint[]) => packNumbers(numbers, curve.coordinateBytes);
  const signals = packNumbers(publicSignals, curve.scalarBytes);
  const valid = await crew.first
    .call("compute", ["verify", points(coordinates), signals, points(proof)])
    .catch((error: unknown) => {
      throw hasCode(error, "INVALID_KEY") ? refusal("INVALID_KEY", `${names.key}: ${error.message}`) : error;
    });
  return valid === true;
}

/** Whether the proof holds for these public signals. Rejects only if an argument is not what it should be at all. */
export function verify(key: VerificationKey, publicSignals: string[], proof: Proof): Promise<boolean> {
  return verifyNamed({ key, publicSignals, proof }, TITLES);
}

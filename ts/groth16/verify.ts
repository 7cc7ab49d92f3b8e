import { sharedUtility } from "../engine/utility";
import { hasCode, refusal } from "../errors";
import type { Proof, VerificationKey } from "../types";
import { viewOf, writeNumber } from "../values";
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

function pack(numbers: bigint[], width: number): Uint8Array {
  const bytes = new Uint8Array(numbers.length * width);
  const view = viewOf(bytes);
  numbers.forEach((number, index) => writeNumber(view, index * width, width, number));
  return bytes;
}

export async function verifyNamed(documents: Record<keyof Names, unknown>, names: Names): Promise<boolean> {
  const { curve, coordinates } = keyFromJson(documents.key, names.key);
  const publicSignals = signalsFromJson(documents.publicSignals, names.publicSignals);
  const proof = proofFromJson(documents.proof, names.proof);
  if (!proof || !allBelow(proof, curve.q) || !allBelow(publicSignals, curve.r)) return false;

  const packed = {
    key: pack(coordinates, curve.coordinateBytes),
    publicSignals: pack(publicSignals, curve.scalarBytes),
    proof: pack(proof, curve.coordinateBytes),
  };
  const { crew } = await sharedUtility();
  return crew.first.call("verify", packed).catch((error: unknown) => {
    throw hasCode(error, "INVALID_KEY") ? refusal("INVALID_KEY", `${names.key}: ${error.message}`) : error;
  });
}

/** Whether the proof holds for these public signals. Rejects only if an argument is not what it should be at all. */
export function verify(key: VerificationKey, publicSignals: string[], proof: Proof): Promise<boolean> {
  return verifyNamed({ key, publicSignals, proof }, TITLES);
}

import { sharedUtility } from "../engine/utility";
import { hasCode, refusal } from "../base/errors";
import { keyFromJson, proofFromJson } from "../groth16/json";
import { buildFor } from "../kzg/committer";
import { packKey, packProof } from "../plonk/json";
import type { ProofOf, Protocol, VerificationKeyOf } from "../types";
import { packNumbers } from "../base/values";
import { allBelow, protocolOf, signalsFromJson } from "./from-json";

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

type Documents = Record<keyof Names, unknown>;

/** For each protocol: how to verify, and the records of the key and of the proof, unless that cannot be valid. */
const READERS = {
  groth16(documents: Documents, names: Names) {
    const { curve, coordinates } = keyFromJson(documents.key, names.key);
    const points = (numbers: bigint[]) => packNumbers(numbers, curve.coordinateBytes);
    const proof = () => {
      const numbers = proofFromJson(documents.proof, names.proof);
      return numbers && allBelow(numbers, curve.q) ? points(numbers) : undefined;
    };
    return { curve, build: curve.build, call: "verify" as const, key: points(coordinates), proof };
  },

  plonk(documents: Documents, names: Names) {
    const { curve, record } = packKey(documents.key, names.key);
    const proof = () => packProof(documents.proof, names.proof, curve);
    return { curve, build: buildFor(curve, names.key), call: "verifyPlonk" as const, key: record, proof };
  },
};

export async function verifyNamed(
  documents: Documents,
  names: Names,
  protocol = protocolOf(documents.key),
): Promise<boolean> {
  const { curve, build, call, key, proof: readProof } = READERS[protocol](documents, names);
  const publicSignals = signalsFromJson(documents.publicSignals, names.publicSignals);
  const proof = readProof();
  if (!proof || !allBelow(publicSignals, curve.r)) return false;

  const { crew } = await sharedUtility(build);
  const valid = await crew.first
    .call("compute", [call, key, packNumbers(publicSignals, curve.scalarBytes), proof])
    .catch((error: unknown) => {
      throw hasCode(error, "INVALID_KEY") ? refusal("INVALID_KEY", `${names.key}: ${error.message}`) : error;
    });
  return valid === true;
}

/** Whether the proof holds for these public signals. Rejects only if an argument is not what it should be at all. */
export function verify(
  key: VerificationKeyOf<Protocol>,
  publicSignals: string[],
  proof: ProofOf<Protocol>,
): Promise<boolean> {
  return verifyNamed({ key, publicSignals, proof }, TITLES);
}

/** snarkjs's words for a proof that does not hold. */
export const INVALID = { groth16: "Invalid proof", plonk: "Invalid Proof" };

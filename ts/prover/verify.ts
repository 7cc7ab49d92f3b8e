import { hasCode, refusal } from "../base/errors";
import { Operation } from "../base/operation";
import type { Numbers, ProofOf, Protocol, VerificationKeyOf } from "../base/types";
import { packNumbers } from "../base/values";
import { provingBuild } from "../engine/builds";
import { committingBuild } from "../engine/committer";
import { rust } from "../engine/requests";
import { runShared } from "../engine/shared-engine";
import { keyFromJson, proofFromJson } from "../json/groth16";
import { packKey, packProof } from "../json/plonk";
import { allBelow, type Names, protocolOf, signalsFromJson, TITLES } from "../json/reader";
import { checkSoundness } from "../json/soundness";

type Documents = Record<keyof Names, unknown>;

/** α, and then β, γ and δ in G2. */
const HEADER_COORDINATES = 2 + 3 * 4;

/** For each protocol: how to verify, and the records of the key and of the proof, unless that cannot be valid. */
const READERS = {
  groth16(documents: Documents, names: Names) {
    const { curve, coordinates } = keyFromJson(documents.key, names.key);
    const points = (numbers: bigint[]) => packNumbers(numbers, curve.coordinateBytes);
    const proof = () => {
      const numbers = proofFromJson(documents.proof, names.proof);
      return numbers && allBelow(numbers, curve.q) ? points(numbers) : undefined;
    };
    const publicSignals = (coordinates.length - HEADER_COORDINATES) / 2 - 1;
    return {
      curve,
      build: provingBuild(curve),
      request: rust.verify,
      record: points(coordinates),
      publicSignals,
      proof,
    };
  },

  plonk(documents: Documents, names: Names) {
    const key = packKey(documents.key, names.key);
    const proof = () => packProof(documents.proof, names.proof, key.curve);
    return { ...key, build: committingBuild(key.curve, names.key), request: rust.verifyPlonk, proof };
  },
};

export async function verifyNamed(
  documents: Documents,
  names: Names,
  protocol = protocolOf(documents.key),
): Promise<boolean> {
  const key = READERS[protocol](documents, names);
  checkSoundness(documents.key, names.key);
  const publicSignals = signalsFromJson(documents.publicSignals, names.publicSignals, key.publicSignals);
  const proof = key.proof();
  if (!proof || !publicSignals || !allBelow(publicSignals, key.curve.r)) return false;

  const request = key.request(key.record, packNumbers(publicSignals, key.curve.scalarBytes), proof);
  return Operation.run({}, (operation) => runShared(key.build, request, operation)).catch((error: unknown) => {
    throw hasCode(error, "INVALID_KEY") ? refusal("INVALID_KEY", `${names.key}: ${error.message}`) : error;
  });
}

/** Whether the proof holds for these public signals. Rejects only if an argument is not what it should be at all. */
export function verify(
  key: VerificationKeyOf<Protocol>,
  publicSignals: Numbers,
  proof: ProofOf<Protocol>,
): Promise<boolean> {
  return verifyNamed({ key, publicSignals, proof }, TITLES);
}

/** snarkjs's words for a proof that does not hold. */
export const INVALID = { groth16: "Invalid proof", plonk: "Invalid Proof" };

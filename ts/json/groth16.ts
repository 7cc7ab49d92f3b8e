// Groth16's proofs and keys, between snarkjs's JSON and the engine's records.
import type { Curve } from "../base/curves";
import { count } from "../base/errors";
import { Reader } from "./reader";
import { readerOf, times } from "./records";
import type { ProofResult, VerificationKey } from "../base/types";
import { isList, viewOf } from "../base/values";

/** A proof's record is followed by the public signals. */
export function resultToJson(record: Uint8Array, curve: Curve): ProofResult {
  const read = readerOf(record, curve);
  const proof = { pi_a: read.g1(), pi_b: read.g2(), pi_c: read.g1(), protocol: "groth16", curve: curve.name };
  return { proof, publicSignals: read.otherScalars() };
}

export function keyToJson(record: Uint8Array, curve: Curve): VerificationKey {
  const nPublic = viewOf(record).getUint32(0, true);
  const read = readerOf(record.subarray(4), curve);
  return {
    protocol: "groth16",
    curve: curve.name,
    nPublic,
    vk_alpha_1: read.g1(),
    vk_beta_2: read.g2(),
    vk_gamma_2: read.g2(),
    vk_delta_2: read.g2(),
    vk_alphabeta_12: times(2, () => times(3, read.pair)),
    IC: times(nPublic + 1, () => read.g1()),
  };
}

/** The coordinates of A, B and C. */
export function proofFromJson(value: unknown, name: string): bigint[] | undefined {
  const read = new Reader(name, "INVALID_PROOF");
  const proof = read.document(value, "pi_a");
  const points = [
    read.point(proof.pi_a, "pi_a", 1),
    read.point(proof.pi_b, "pi_b", 2),
    read.point(proof.pi_c, "pi_c", 1),
  ];
  return points.every((point) => point !== undefined) ? points.flat() : undefined;
}

/** The coordinates of α, β, γ, δ and IC. */
export function keyFromJson(value: unknown, name: string): { curve: Curve; coordinates: bigint[] } {
  const read: Reader = new Reader(name, "INVALID_KEY");
  const key = read.document(value, "vk_alpha_1");
  const curve = read.curve(key);
  const { IC, nPublic } = key;
  if (!isList(IC) || IC.length === 0) read.refuse("is malformed: IC is not a list of points.");
  if (nPublic !== undefined && read.number(nPublic, "nPublic") !== BigInt(IC.length - 1)) {
    read.refuse(`is malformed: IC has ${count(IC.length, "point")}, which is not one more than nPublic.`);
  }
  const point = (json: unknown, place: string, degree: 1 | 2) => read.keyPoint(json, place, degree, curve);
  const coordinates = [
    point(key.vk_alpha_1, "vk_alpha_1", 1),
    ...["vk_beta_2", "vk_gamma_2", "vk_delta_2"].map((field) => point(key[field], field, 2)),
    ...Array.from(IC, (json, index) => point(json, `IC[${index}]`, 1)),
  ].flat();
  return { curve, coordinates };
}

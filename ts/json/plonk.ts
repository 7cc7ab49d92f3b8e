// PLONK's proofs and keys, between snarkjs's JSON and the engine's records.
import type { Curve } from "../base/curves";
import { allBelow, Reader } from "./reader";
import { readerOf } from "./records";
import type { PlonkProof, PlonkVerificationKey } from "../base/types";
import { concatenate, packNumbers, viewOf } from "../base/values";

const POINTS = ["A", "B", "C", "Z", "T1", "T2", "T3", "Wxi", "Wxiw"] as const;
const VALUES = ["eval_a", "eval_b", "eval_c", "eval_s1", "eval_s2", "eval_zw"] as const;
const FIXED = ["Qm", "Ql", "Qr", "Qo", "Qc", "S1", "S2", "S3"] as const;

const fields = <Name extends string, T>(names: readonly Name[], next: () => T) =>
  Object.fromEntries(names.map((name) => [name, next()])) as Record<Name, T>;

/** A proof's record is followed by the public signals. */
export function resultToJson(record: Uint8Array, curve: Curve): { proof: PlonkProof; publicSignals: string[] } {
  const read = readerOf(record, curve);
  const proof = { ...fields(POINTS, read.g1), ...fields(VALUES, read.scalar), protocol: "plonk", curve: curve.name };
  return { proof, publicSignals: read.otherScalars() };
}

export function keyToJson(record: Uint8Array, curve: Curve): PlonkVerificationKey {
  const read = readerOf(record.subarray(8), curve);
  return {
    protocol: "plonk",
    curve: curve.name,
    nPublic: viewOf(record).getUint32(0, true),
    power: viewOf(record).getUint32(4, true),
    ...fields(["k1", "k2"], read.scalar),
    ...fields(FIXED, read.g1),
    X_2: read.g2(),
    w: read.scalar(),
  };
}

/** The coordinates of the nine points, and the six values; `undefined` if a point cannot be valid. */
export function proofFromJson(value: unknown, name: string): [bigint[], bigint[]] | undefined {
  const read = new Reader(name, "INVALID_PROOF");
  const proof = read.document(value, "Wxi");
  const points = POINTS.map((field) => read.point(proof[field], field, 1));
  const values = VALUES.map((field) => read.number(proof[field], field));
  return points.every((point) => point !== undefined) ? [points.flat(), values] : undefined;
}

/** `undefined` if the proof cannot be valid on this curve. */
export function packProof(value: unknown, name: string, curve: Curve): Uint8Array | undefined {
  const [coordinates, values] = proofFromJson(value, name) ?? [];
  if (!coordinates || !values || !allBelow(coordinates, curve.q) || !allBelow(values, curve.r)) return undefined;
  return concatenate([packNumbers(coordinates, curve.coordinateBytes), packNumbers(values, curve.scalarBytes)]);
}

/** `w` follows from `power`, and is never read. */
export function packKey(value: unknown, name: string): { curve: Curve; record: Uint8Array; publicSignals: number } {
  const read = new Reader(name, "INVALID_KEY");
  const key = read.document(value, "X_2");
  const curve = read.curve(key);
  const numbers = (names: string[], bound: bigint) =>
    names.map((field) => {
      const number = read.number(key[field], field);
      return allBelow([number], bound) ? number : read.refuse(`is corrupt: ${field} is out of range.`);
    });
  const points = [...FIXED, "X_2"].map((field) => read.keyPoint(key[field], field, field === "X_2" ? 2 : 1, curve));
  const sizes = numbers(["nPublic", "power"], 1n << 32n);
  const record = concatenate([
    packNumbers(sizes, 4),
    packNumbers(numbers(["k1", "k2"], curve.r), curve.scalarBytes),
    packNumbers(points.flat(), curve.coordinateBytes),
  ]);
  return { curve, record, publicSignals: Number(sizes[0]) };
}

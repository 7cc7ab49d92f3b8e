// EIP-4844 and EIP-7594 under a setup whose secret is known, so that every result is one multiplication in @noble/curves.
import { createHash } from "node:crypto";
import { bls12_381 } from "@noble/curves/bls12-381.js";

export const { Fr } = bls12_381.fields;
const TAU = 0x5eed_0001_5eed_0002_5eed_0003n;
const ELEMENTS = 4096;

const OMEGA = Fr.pow(7n, (Fr.ORDER - 1n) / BigInt(ELEMENTS));
const powers = (base, length) => Array.from({ length }, (_, i) => Fr.pow(base, BigInt(i)));
const reversed = (i, bits = 12) => parseInt([...i.toString(2).padStart(bits, "0")].reverse().join(""), 2);

/** Where a blob's element `index` is the polynomial's value. */
export const rootOf = (index) => Fr.pow(OMEGA, BigInt(reversed(index)));

/** Each Lagrange polynomial at a point outside the domain. */
function lagrange(point) {
  const [roots, scale] = [powers(OMEGA, ELEMENTS), Fr.div(Fr.pow(point, BigInt(ELEMENTS)) - 1n, BigInt(ELEMENTS))];
  return Fr.invertBatch(roots.map((root) => Fr.sub(point, root))).map((inverse, i) =>
    Fr.mul(scale * roots[i], inverse),
  );
}

export function valueAt(values, point) {
  const basis = lagrange(point);
  return Fr.create(values.reduce((sum, value, i) => sum + value * basis[reversed(i)], 0n));
}

const multiple = ({ Point }, scalar) => (scalar === 0n ? Point.ZERO : Point.BASE.multiply(scalar));
export const commitmentOf = (values) => multiple(bls12_381.G1, valueAt(values, TAU)).toBytes();
export const proofOf = (values, z, y) =>
  multiple(bls12_381.G1, Fr.div(Fr.sub(valueAt(values, TAU), y), Fr.sub(TAU, z))).toBytes();

const EXTENDED_OMEGA = Fr.pow(7n, (Fr.ORDER - 1n) / 8192n);
/** Where value `index` of an extended blob is taken. */
const extendedRootOf = (index) => Fr.pow(EXTENDED_OMEGA, BigInt(reversed(index, 13)));

const sparseValue = (terms, point) =>
  Fr.create(terms.reduce((sum, [degree, factor]) => sum + factor * Fr.pow(point, BigInt(degree)), 0n));

/** The cells and proofs of the polynomial with these `[degree, factor]`. A term's remainder by X⁶⁴ - c is one term. */
export function cellsOf(terms) {
  const indices = Array.from({ length: 128 }, (_, index) => index);
  const cell = (index) => Array.from({ length: 64 }, (_, j) => sparseValue(terms, extendedRootOf(64 * index + j)));
  const proof = (index) => {
    const c = Fr.pow(extendedRootOf(64 * index), 64n);
    const remainder = terms.map(([degree, factor]) => [degree % 64, factor * Fr.pow(c, BigInt(degree >> 6))]);
    const difference = Fr.sub(sparseValue(terms, TAU), sparseValue(remainder, TAU));
    return multiple(bls12_381.G1, Fr.div(difference, Fr.sub(Fr.pow(TAU, 64n), c))).toBytes();
  };
  const cells = indices.map((index) => bytesOf(...cell(index)));
  const blob = Uint8Array.from(Buffer.concat(cells.slice(0, 64)));
  return {
    blob,
    commitment: multiple(bls12_381.G1, sparseValue(terms, TAU)).toBytes(),
    cells,
    proofs: indices.map(proof),
  };
}

export const bytesOf = (...values) =>
  Uint8Array.from(Buffer.from(values.map((value) => value.toString(16).padStart(64, "0")).join(""), "hex"));

/** Each array of bytes, however deep in lists. Long arrays compare far faster as text. */
export function inHex(value) {
  if (Array.isArray(value)) return value.map(inHex);
  return value instanceof Uint8Array ? `0x${Buffer.from(value).toString("hex")}` : value;
}

export function challengeOf(blob, commitment) {
  const hash = createHash("sha256")
    .update("FSBLOBVERIFY_V1_")
    .update(bytesOf(BigInt(ELEMENTS)).subarray(16));
  return Fr.create(BigInt(`0x${hash.update(blob).update(commitment).digest("hex")}`));
}

/** In the older layout, which ends after G2. */
export function blobSetup() {
  const inG1 = lagrange(TAU).map((scalar) => multiple(bls12_381.G1, scalar).toHex());
  const inG2 = powers(TAU, 65).map((scalar) => multiple(bls12_381.G2, scalar).toHex());
  return [ELEMENTS, inG2.length, ...inG1, ...inG2, ""].join("\n");
}

// Each change to a ceremony's file must be found. A point is swapped for another valid one, which only the checks of
// the ceremony can tell.
import { readFileSync } from "node:fs";
import { bls12_381 } from "@noble/curves/bls12-381.js";
import { configure, powersOfTau, zKey } from "frumious";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { BEACON, bytesOf, container, CURVES, numberOf, recorder, sectionsOf, words } from "../support/ceremony.mjs";
import { fixture, product, Q } from "../support/fixtures.mjs";
import { expectRefusal } from "../support/node.mjs";

const [bn128, bls12381] = CURVES;
const [G1, G2] = [64, 128];
const integerOf = (bytes) => BigInt(`0x${Buffer.from(bytes).reverse().toString("hex")}`);

/** Each has a contribution named "a", then a beacon named "b". */
let powers, first, key;

beforeEach(() => configure({ threads: 1 }));
beforeAll(async () => {
  configure({ threads: 1 });
  const finish = async (namespace, start) => {
    const contributed = await bytesOf((to) => namespace.contribute(start, to, "a", "entropy"));
    return bytesOf((to) => namespace.beacon(contributed, to, "b", ...BEACON));
  };
  const unprepared = await finish(
    powersOfTau,
    await bytesOf((to) => powersOfTau.newAccumulator({ name: "bn128" }, 3, to)),
  );
  powers = await bytesOf((to) => powersOfTau.preparePhase2(unprepared, to));
  first = await bytesOf((to) => zKey.newZKey(bn128.r1cs, bn128.prepared, to));
  key = await finish(zKey, first);
});

/** A copy of a file, after `change` of one section. */
function changed(file, section, change) {
  const copy = Buffer.from(file);
  change(sectionsOf(copy)[section]);
  expect(copy.equals(file)).toBe(false);
  return copy;
}

/** Negates the finite point at an offset, which counts from the end if it is negative. */
const negate = (offset, size) => (body) => {
  const y = body.subarray(offset).subarray(size / 2, size);
  for (let part = 0; part < y.length; part += 32) numberOf(Q - integerOf(y.subarray(part, part + 32))).copy(y, part);
};
const flip = (offset) => (body) => (body.subarray(offset)[0] ^= 1);

/** `[what, change]` for the fields of a record that starts at `offset`. A field that nothing covers has no `kind`. */
function fieldsFrom(offset, fields) {
  return fields.flatMap(([what, size, kind]) => {
    const change = kind === "point" ? negate(offset, size) : flip(offset);
    offset += size;
    return kind ? [[what, change]] : [];
  });
}

const points = (owner, sizes) => Object.entries(sizes).map(([name, size]) => [`${owner}: ${name}`, size, "point"]);
const label = (owner) => [
  [`${owner}: its kind`, 4, "bytes"],
  [`${owner}: the length of its label`, 4, "bytes"],
  ["the name", 3],
];
const BEACON_FIELDS = [
  ["the beacon's first tag", 1, "bytes"],
  ["the beacon's iterations", 3, "bytes"],
  ["the beacon's value", 15, "bytes"],
];

const ofPowers = (owner, isLast) => [
  ...points(owner, { tau1: G1, tau2: G2, alpha: G1, beta1: G1, beta2: G2 }),
  ...points(owner, { tauS: G1, tauSx: G1, alphaS: G1, alphaSx: G1, betaS: G1, betaSx: G1 }),
  ...points(owner, { tauSpx: G2, alphaSpx: G2, betaSpx: G2 }),
  // An earlier response is of points that the file no longer has.
  [`${owner}: the end of its response`, 128, isLast && "bytes"],
  [`${owner}: the state of its response's hash`, 88, isLast && "bytes"],
  [`${owner}: the next challenge`, 64, "bytes"],
  ...label(owner),
];
const ofKey = (owner) => [
  ...points(owner, { delta: G1, s: G1, sx: G1, spx: G2 }),
  [`${owner}: its transcript`, 64, "bytes"],
  ...label(owner),
];

const inSection = (section, changes) =>
  changes.map(([what, change]) => [`section ${section}, ${what}`, section, change]);
const ends = (section, size) =>
  inSection(section, [
    ["the first point", negate(0, size)],
    ["the last point", negate(-size, size)],
  ]);

test("the files verify as they are", async () => {
  expect(await powersOfTau.verify(powers)).toBe(true);
  expect(await zKey.verifyFromInit(first, bn128.prepared, key)).toBe(true);
});

test.each([
  ...inSection(1, [
    ["the power", flip(36)],
    ["the ceremony's power", (body) => body[40]++],
  ]),
  ...[2, 4, 5, 12, 14, 15].flatMap((section) => ends(section, G1)),
  ...[3, 13].flatMap((section) => ends(section, G2)),
  ...inSection(2, [
    ["a point in the middle", negate(5 * G1, G1)],
    ["a point off the curve", flip(5 * G1)],
    ["infinity", (body) => body.fill(0, 5 * G1, 6 * G1)],
  ]),
  ...inSection(6, [["its point", negate(0, G2)]]),
  ...inSection(
    7,
    fieldsFrom(0, [["the count", 4, "bytes"], ...ofPowers("first"), ...ofPowers("last", true), ...BEACON_FIELDS]),
  ),
])(".ptau: %s", async (_, section, change) => {
  const log = recorder();
  expect(await powersOfTau.verify(changed(powers, section, change), log)).toBe(false);
  expect(log.lines).toHaveLength(1);
});

test("a .ptau without contributions, or without its last one, is invalid", async () => {
  expect(await powersOfTau.verify(bn128.blank)).toBe(false);
  const sections = sectionsOf(powers);
  const record = Buffer.concat([words(1), sections[7].subarray(4, 4 + 9 * G1 + 5 * G2 + 216 + 64 + 11)]);
  const log = recorder();
  expect(await powersOfTau.verify(container("ptau", { ...sections, 7: record }), log)).toBe(false);
  expect(log.lines).toEqual([expect.stringMatching(/Section 2 is not what the last contribution left/)]);
});

const negateFinite = (size) => (body) => {
  const offset = body.findLastIndex((byte) => byte !== 0);
  negate(offset - (offset % size), size)(body);
};

test.each([
  ...inSection(
    2,
    fieldsFrom(72, [
      ...["the signals", "the public signals", "the domain"].map((what) => [what, 4, "bytes"]),
      ...points("point", { alpha: G1, beta1: G1, beta2: G2, gamma: G2, delta1: G1, delta2: G2 }),
    ]),
  ),
  ...[3, 5, 6, 7].flatMap((section) => inSection(section, [["a point", negateFinite(section === 7 ? G2 : G1)]])),
  ...inSection(
    4,
    fieldsFrom(
      0,
      ["the count", "a matrix", "a row", "a signal", "a factor"].map((what) => [what, 4, "bytes"]),
    ),
  ),
  ...[8, 9].flatMap((section) => ends(section, G1)),
  ...inSection(
    10,
    fieldsFrom(0, [
      ["the circuit hash", 64, "bytes"],
      ["the count", 4, "bytes"],
      ...ofKey("first"),
      ...ofKey("last"),
      ...BEACON_FIELDS,
    ]),
  ),
])(".zkey: %s", async (_, section, change) => {
  const bad = changed(key, section, change);
  expect(await zKey.verifyFromInit(first, bn128.prepared, bad)).toBe(false);
  if (section !== 10) expect(await zKey.verifyFromR1cs(bn128.r1cs, bn128.prepared, bad)).toBe(false);
});

test("a key of another circuit, of other powers or of another curve is invalid", async () => {
  expect(await zKey.verifyFromR1cs(product.r1cs, bn128.prepared, key)).toBe(false);
  expect(await zKey.verifyFromInit(fixture("product-fresh.zkey"), bn128.prepared, key)).toBe(false);
  // Of the same shape: one coefficient of C differs, and no section holds C as such.
  const similar = changed(readFileSync(bn128.r1cs), 2, (body) => body[body.length - 1]--);
  expect(await zKey.verifyFromR1cs(similar, bn128.prepared, key)).toBe(false);
  expect(await zKey.verifyFromR1cs(bn128.r1cs, fixture("uncontributed.ptau"), key)).toBe(false);
  expect(await zKey.verifyFromInit(first, fixture("uncontributed.ptau"), key)).toBe(false);
  expect(await zKey.verifyFromR1cs(bls12381.r1cs, bls12381.prepared, key)).toBe(false);
});

test("a beacon that would take years is refused at once", async () => {
  const endless = changed(key, 10, (body) => (body[body.length - 18] = 63));
  await expectRefusal(zKey.verifyFromInit(first, bn128.prepared, endless), "LIMIT_EXCEEDED", /2\^63/);
});

test("a point of order 3 added to a valid one, which pairings cannot see, is found before a secret touches it", async () => {
  const { Fp } = bls12_381.fields;
  const radix = Fp.create(1n << 384n);
  // The chord through (0, 2).
  const addTorsion = (body) => {
    const [x, y] = [0, 48].map((start) => Fp.div(integerOf(body.subarray(192 + start, 240 + start)), radix));
    const slope = Fp.div(Fp.sub(y, 2n), x);
    const sumX = Fp.sub(Fp.sqr(slope), x);
    const sum = [sumX, Fp.neg(Fp.add(Fp.mul(slope, sumX), 2n))];
    Buffer.concat(sum.map((coordinate) => numberOf(Fp.mul(coordinate, radix), 48))).copy(body, 192);
  };
  const log = recorder();
  const badPowers = changed(readFileSync(bls12381.prepared), 4, addTorsion);
  await expectRefusal(powersOfTau.contribute(badPowers, { type: "mem" }, "", "x"), "INVALID_KEY", /subgroup/);
  expect(await powersOfTau.verify(badPowers, log)).toBe(false);
  const badKey = changed(await bytesOf((to) => zKey.newZKey(bls12381.r1cs, bls12381.prepared, to)), 9, addTorsion);
  await expectRefusal(zKey.contribute(badKey, { type: "mem" }, "", "x"), "INVALID_KEY", /subgroup/);
  expect(await zKey.verifyFromR1cs(bls12381.r1cs, bls12381.prepared, badKey, log)).toBe(false);
  expect(log.lines).toEqual(Array(2).fill(expect.stringMatching(/outside the subgroup/)));
});

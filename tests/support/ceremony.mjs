// Files for the tests of ceremonies, which are held in memory.
import { readFileSync } from "node:fs";
import { fixture, R } from "./fixtures.mjs";

export const BEACON = ["0102030405060708090a0b0c0d0e0f", 10];

/** For each curve: the width of a coordinate, the order, snarkjs's files of 2^5 powers, and a circuit. */
export const CURVES = [
  { name: "bn128", width: 32, order: R, prefix: "" },
  {
    name: "bls12381",
    width: 48,
    order: 0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001n,
    prefix: "bls-",
  },
].map((curve) => ({
  ...curve,
  blank: fixture(`${curve.prefix}0.ptau`),
  contributed: fixture(`${curve.prefix}1.ptau`),
  prepared: fixture(`${curve.prefix}final.ptau`),
  r1cs: fixture(`chain-${curve.name}.r1cs`),
}));

/** Calls `write` with an output in memory. Resolves to its bytes, and to what the call gave. */
export async function written(write) {
  const output = { type: "mem" };
  const result = await write(output);
  return { bytes: Buffer.from(output.data), result };
}

export const bytesOf = async (write) => (await written(write)).bytes;

/** A logger, whose `lines` are all that it was told above the level "debug". */
export function recorder() {
  const lines = [];
  const note = (line) => void lines.push(line);
  return { lines, debug() {}, info: note, warn: note, error: note };
}

/** Each section's body by its number. They share the file's memory. */
export function sectionsOf(file) {
  const sections = {};
  for (let offset = 12; offset < file.length;) {
    const end = offset + 12 + Number(file.readBigUInt64LE(offset + 4));
    [sections[file.readUInt32LE(offset)], offset] = [file.subarray(offset + 12, end), end];
  }
  return sections;
}

export const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
export const numberOf = (value, width = 32) =>
  Buffer.from(value.toString(16).padStart(2 * width, "0"), "hex").reverse();

export function container(magic, sections) {
  const bodies = Object.entries(sections).flatMap(([id, body]) => [words(id, body.length, 0), body]);
  return Buffer.concat([Buffer.from(magic), words(1, bodies.length / 2), ...bodies]);
}

/** A constraint is three sums, and a sum is a list of `[signal, coefficient]`. Signal 1 is public. */
export function r1csOf(order, signals, constraints) {
  const sum = (terms) => [words(terms.length), ...terms.flatMap(([signal, k]) => [words(signal), numberOf(k)])];
  return container("r1cs", {
    1: Buffer.concat([words(32), numberOf(order), words(signals, 1, 0, 0, signals, 0, constraints.length)]),
    2: Buffer.concat(constraints.flat().flatMap(sum)),
    3: Buffer.alloc(8 * signals),
  });
}

/** A prepared file of any size, filled with the points of a small one. It is no ceremony, but keys follow from it. */
export function tiledPowers({ prepared, width }, power) {
  const [small, size] = [sectionsOf(readFileSync(prepared)), 2 ** power];
  const header = Buffer.concat([small[1].subarray(0, -8), words(power, power)]);
  const inG1 = { 2: 2 * size - 1, 3: 2 * size, 4: size, 5: size, 6: 2, 12: 4 * size - 1, 13: 4 * size - 2 };
  const tiles = Object.entries({ ...inG1, 14: 2 * size - 1, 15: 2 * size - 1 });
  const runs = tiles.map(([id, points]) => [id, Buffer.alloc(points * 2 * width, small[id])]);
  return container("ptau", { 1: header, 7: small[7], ...Object.fromEntries(runs) });
}

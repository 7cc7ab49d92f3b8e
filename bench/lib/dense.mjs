// The constraints and the witness of circuits/dense.circom on BN254, without the compiler.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const R = 21888242871839275222246405745257275088548364400416034343698204186575808495617n;
const SEED = 123456789n;

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
const number = (value) => Buffer.from(value.toString(16).padStart(64, "0"), "hex").reverse();
const sum = (...terms) =>
  Buffer.concat([words(terms.length), ...terms.flatMap(([wire, k]) => [words(wire), number(k)])]);

function container(magic, version, sections) {
  const parts = sections.flatMap((body, i) => [words(i + 1, body.length, 0), body]);
  return Buffer.concat([Buffer.from(magic), words(version, sections.length), ...parts]);
}

/** The wires are 1, the output, the seed, then the rest of the chain. */
export function writeDense(dir, length) {
  const wire = (i) => (i === length - 1 ? 1 : i + 3);
  const values = [1n, 0n, SEED, (SEED * SEED) % R];
  const constraints = [Buffer.concat([sum([2, 1n]), sum([2, 1n]), sum([3, 1n])])];
  for (let i = 1; i < length; i++) {
    const [last, x] = [wire(i - 1), values[wire(i - 1)]];
    values[wire(i)] = ((x + BigInt(i)) * (x + SEED)) % R;
    constraints.push(Buffer.concat([sum([0, BigInt(i)], [last, 1n]), sum([2, 1n], [last, 1n]), sum([wire(i), 1n])]));
  }
  const prime = Buffer.concat([words(32), number(R)]);
  const header = Buffer.concat([prime, words(values.length, 1, 0, 1, 0, 0, length)]);
  writeFileSync(join(dir, "circuit.r1cs"), container("r1cs", 1, [header, Buffer.concat(constraints)]));
  const witness = [Buffer.concat([prime, words(values.length)]), Buffer.concat(values.map(number))];
  writeFileSync(join(dir, "witness.wtns"), container("wtns", 2, witness));
}

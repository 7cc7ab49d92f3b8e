import { readFileSync } from "node:fs";
import fc from "fast-check";
import { wtns } from "frumious";
import * as snarkjs from "snarkjs";
import { describe, expect, test } from "vitest";
import { buses, fixture, legacy, moody, product, R, semaphore, silent } from "../support/fixtures.mjs";
import { expectRefusal, expectSnarkjsToAccept, proverFor } from "../support/node.mjs";

async function calculate(library, input, wasm) {
  const output = { type: "mem" };
  await library.calculate(input, wasm, output);
  return Buffer.from(output.data);
}

/** Entry `index` of the witness. */
async function valueOf(circuit, input, index) {
  const bytes = (await calculate(wtns, input, circuit.wasm)).subarray(76 + 32 * index, 108 + 32 * index);
  return BigInt(`0x${bytes.reverse().toString("hex")}`);
}

const refuses = (circuit, input, ...refusal) => expectRefusal(calculate(wtns, input, circuit.wasm), ...refusal);

test.each([product, buses, moody, silent, legacy])(
  "the witness of $name is snarkjs's, byte for byte",
  async (circuit) => {
    expect(await calculate(wtns, circuit.input, circuit.wasm)).toEqual(readFileSync(circuit.wtns));
  },
);

test("so are Semaphore's, and one on another field", async () => {
  const { input, wasm } = semaphore(4);
  expect((await calculate(wtns, input, wasm)).equals(await calculate(snarkjs.wtns, input, wasm))).toBe(true);
  expect(await calculate(wtns, product.input, fixture("bls.wasm"))).toEqual(readFileSync(fixture("bls.wtns")));
});

test("every notation of a number gives that number modulo r", async () => {
  const signed = (prefix, radix) => (n) => `${n < 0n ? "-" : ""}${prefix}${(n < 0n ? -n : n).toString(radix)}`;
  class BigNumber {
    constructor(value) {
      this.words = [value];
    }
    toString() {
      return String(this.words[0]);
    }
  }
  const notations = [
    ...[BigInt, String, (n) => ` ${n}\r\n`, (n) => [[n]], (n) => new BigNumber(n)],
    ...[signed("0x", 16), signed("0X", 16), signed("0o", 8), signed("0b", 2), signed("00", 10)],
  ];
  const numbers = fc.oneof(
    fc.constantFrom(0n, -1n, R - 1n, R, -R, 2n ** 53n + 1n),
    fc.bigInt(-(2n ** 300n), 2n ** 300n),
  );
  const property = fc.asyncProperty(numbers, fc.constantFrom(...notations), async (n, spell) => {
    expect(await valueOf(product, { ...product.input, a: spell(n) }, 2)).toBe(((n % R) + R) % R);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test("booleans, safe numbers and any nesting of arrays work", async () => {
  const input = { a: -2, b: [[true, false, 2 ** 53 - 1], [[0]], 0, "1"], flag: true };
  expect(await valueOf(product, input, 1)).toBe(R - 2n * (2n ** 53n + 1n));
});

test("a bus may be flat, qualified or nested", async () => {
  const point = (x, y) => ({ x, y });
  const inputs = [
    buses.input,
    { "p.x": 2, "p.y": 1, "q[0].x": 2, "q[0].y": 3, "q[1].x": 4, "q[1].y": 5 },
    { p: { y: 1, x: 2 }, q: [point(2, 3), point(4, 5)] },
  ];
  for (const input of inputs) expect(await valueOf(buses, input, 1)).toBe(2n * 54321n);
  await refuses(buses, { ...buses.input, p: { x: 2, z: 1 } }, "INVALID_INPUT", /no input signal "p\.z"/);
  // As many values as the circuit takes, with q[1].y missing.
  const rest = { q: [point(2, 3), { x: 4 }], "p.x": 2 };
  for (const p of [[2, 1], point(2, 1)]) await refuses(buses, { p, ...rest }, "INVALID_INPUT", /"p\.x" is given twice/);
});

test("what is not exactly a whole number is refused, and never echoed", async () => {
  const values = [2 ** 53, 8675309e20, 8675309.5, NaN, "", "8675309.5", "8675309e3", "8675309n", "8,675,309", "0x"];
  for (const value of [...values, null, undefined, new Uint8Array(1), new Date()]) {
    const input = { ...product.input, b: [1, 2, 3, 4, value, 6] };
    const error = await refuses(product, input, "INVALID_INPUT", /index 4 of signal "b"/);
    expect(error.message).not.toMatch(/8.?675.?309/);
  }
});

test("an input that is no object, or holds itself, is refused", async () => {
  await refuses(product, "input.json", "INVALID_INPUT", /Parse it first/);
  await refuses(product, [1, 2], "INVALID_INPUT", /must be an object/);
  const [list, bus] = [[], {}];
  list.push(list);
  bus.inner = bus;
  for (const a of [list, bus]) await refuses(product, { a }, "LIMIT_EXCEEDED", /holds itself/);
});

describe("circom 2", () => {
  test("errors name the signal and the count", async () => {
    const { a, b, flag } = product.input;
    await refuses(product, { a, b: b.slice(1), flag }, "INVALID_INPUT", /"b" takes 6 values.* 5\./);
    await refuses(product, { a: [a, a], b, flag }, "INVALID_INPUT", /"a" takes 1 value,.* 2\./);
    await refuses(product, { a, b, flag, c: 1 }, "INVALID_INPUT", /no input signal "c"/);
    await refuses(product, { "main.a": a, b, flag }, "INVALID_INPUT", /prefix/);
    await refuses(product, { a, b }, "INVALID_INPUT", /missing.*7 values.*"a", "b".*takes 8/);
  });

  test("a failed assertion names its template and line, and the next input works", async () => {
    await refuses(
      product,
      { ...product.input, flag: 2 },
      "CIRCUIT_FAILED",
      /Assert Failed.*template Bit_\d+ line: 5\b/s,
    );
    expect(await valueOf(product, product.input, 1)).toBe(63n);
  });

  test("a division by zero is a refusal, and the next input works", async () => {
    await refuses(moody, { mood: 3 }, "CIRCUIT_FAILED", /moody\.wasm.*zero/);
    expect(await valueOf(moody, moody.input, 1)).toBe(25n);
  });

  test("a signal left unassigned does not inherit from the run before", async () => {
    expect(await valueOf(moody, { mood: 2 }, 2)).toBe(77n);
    expect(await valueOf(moody, { mood: 5 }, 2)).toBe(0n);
  });
});

describe("circom 1", () => {
  test("is proved", async () => {
    const result = await (await proverFor(legacy.files)).prove({ ...legacy.input, a: -3 });
    expect(result.publicSignals).toEqual(["54", String(R - 3n)]);
    await expectSnarkjsToAccept(legacy, result);
  });

  test("never gives a wrong witness for a wrong input", async () => {
    const { a, b } = legacy.input;
    await refuses(legacy, { b }, "INVALID_INPUT", /missing/);
    await refuses(legacy, { a, b: b.slice(1) }, "INVALID_INPUT", /"b" takes 6 values.* 5\./);
    await refuses(legacy, { a, b: [...b, 7] }, "INVALID_INPUT", /"b" takes 6 values/);
    await refuses(legacy, { a: [a, 1], b: b.slice(1) }, "INVALID_INPUT", /"a" takes 1 value/);
    await refuses(legacy, { a, b, c: 1 }, "INVALID_INPUT", /no input signal "c"/);
    await refuses(legacy, { a, b, product: 1 }, "INVALID_INPUT", /no input signal "product"/);
    await refuses(legacy, { a, b: [2, ...b.slice(1)] }, "CIRCUIT_FAILED", /legacy\.circom:16/);
  });
});

test.each([
  [product, product.input, "the sum is 21"],
  [legacy, { ...legacy.input, a: 2n ** 100n }, String(2n ** 200n)],
])("log() reaches onLog (%#)", async (circuit, input, line) => {
  const lines = [];
  await (await proverFor(circuit.files, { onLog: (text) => lines.push(text) })).prove(input);
  expect(lines).toEqual([line]);
});

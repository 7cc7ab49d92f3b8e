// Each operator of a rewritten module against the untouched one, on edge values in each of circom's representations.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadCircuit } from "../../ts/witness/circuit/load";
import { compile } from "../support/modules.mjs";
import { comparing, outcomeOf, PRIMES, snarkjsWitness, valuesOf } from "../support/witness.mjs";

const BINARY = [
  "+",
  "-",
  "*",
  "/",
  "\\",
  "%",
  "**",
  "<<",
  ">>",
  "&",
  "|",
  "^",
  "<",
  "<=",
  ">",
  ">=",
  "==",
  "!=",
  "&&",
  "||",
];
const LONG = 3n ** 150n;

function source(prime) {
  const guarded = (a, operator, b) =>
    ["\\", "%"].includes(operator) ? `${b} == 0 ? 0 : ${a} ${operator} ${b}` : `${a} ${operator} ${b}`;
  const pairs = [
    ["x", "y"],
    ["x", "x"],
    ...["3", 2n ** 32n, LONG].flatMap((literal) => [
      ["x", literal],
      [literal, "y"],
    ]),
  ];
  const expressions = [
    ...pairs.flatMap(([a, b]) => BINARY.map((operator) => guarded(a, operator, b))),
    ...["-x", "!x", "~x", "x ? 5 : 6", "table[x & 3]", `x + ${prime - 7n}`, `x < ${prime - 7n}`, `x + ${prime}`],
    `x * ${prime + 2n}`,
    ...BINARY.map((operator) => `table[3] ${operator} table[(x & 1) + 2]`),
  ];
  // circom converts operands in place, so each operation gets fresh ones.
  const statements = expressions.map((expression, i) => `x = a; y = b; out[${i}] = ${expression};`).join("\n");
  const count = expressions.length;
  const body = (code) => `{ var out[${count}]; var x; var y; var table[4] = [a, b, 7, ${LONG}]; ${code} return out; }`;
  return `pragma circom 2.0.0;
    function called(a, b) ${body(statements)}
    function inlined(a, b) ${body(expressions.map((e, i) => `for (var i = 8; i < 9; i++) { x = a; y = b; out[${i}] = ${e}; }`).join("\n"))}
    // As it came, short or long; long; and in Montgomery form.
    function form(x, kind) {
      if (kind == 0) return x;
      if (kind == 1) return x \\ 1;
      return x + ${LONG} - ${LONG};
    }
    template Main() {
      signal input in[2];
      signal input kinds[2];
      signal output out[2][${count}];
      var a = form(in[0], kinds[0]);
      var b = form(in[1], kinds[1]);
      var first[${count}] = called(a, b);
      var second[${count}] = inlined(a, b);
      for (var i = 0; i < ${count}; i++) { out[0][i] <-- first[i]; out[1][i] <-- second[i]; }
    }
    component main = Main();`;
}

function edgesOf(prime) {
  const width = BigInt(prime.toString(2).length);
  const around = (value) => [value - 1n, value, value + 1n];
  const powers = [29n, 31n, 32n, 59n, 64n, 128n, 192n, width - 1n].flatMap((bits) => around(1n << bits));
  const sizes = [0n, 1n, 2n, 3n, 30n, 31n, 32n, 63n, 64n, 65n, 128n, ...around(width), 256n, ...powers];
  const half = prime >> 1n;
  return [...sizes, ...sizes.slice(1).map((size) => prime - size), ...around(half), half ^ (1n << 64n), LONG];
}

describe.each([
  ["latest", "bn128"],
  ["latest", "bls12381"],
  ["latest", "bls12377"],
  ["2.0.3", "bn128"],
])("circom %s on %s", async (version, name) => {
  const prime = PRIMES[name];
  const module = compile(source(prime), version, name);
  const run = await comparing(module);
  const edges = edgesOf(prime);

  test("edge values", () => {
    // The untouched module takes milliseconds a run, so each configuration takes its own share of the pairs.
    const share = version === "latest" && name === "bn128" ? 3 : 11;
    let turn = 0;
    for (const [i, a] of edges.entries()) {
      for (const [j, b] of edges.entries()) {
        if (i !== j && (i + 2 * j) % share !== 0) continue;
        const kinds = [turn % 3, Math.floor(turn++ / 3) % 3];
        expect(run({ in: [a, b], kinds }).failure).toBeUndefined();
      }
    }
  });

  test("random values of every length, and with runs of equal bits", () => {
    const digit = fc.oneof(fc.constantFrom(0n, 1n, 0x7fffffffn, 0x80000000n, 0xffffffffn), fc.bigInt(0n, 0xffffffffn));
    const value = fc
      .tuple(fc.array(digit, { minLength: 8, maxLength: 8 }), fc.noBias(fc.nat(255)), fc.constantFrom(1n, 1n, -1n))
      .map(([digits, shift, sign]) => sign * (digits.reduce((high, low) => (high << 32n) | low) >> BigInt(shift)));
    const property = fc.property(fc.tuple(value, value), fc.tuple(fc.nat(2), fc.nat(2)), (values, kinds) => {
      expect(run({ in: values, kinds }).failure).toBeUndefined();
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("inverses whose Euclid's algorithm has huge quotients, or none above 1", async () => {
    const circuit = await loadCircuit(module);
    const quotients = fc.array(
      fc.oneof(
        fc.constant(1n),
        fc.nat(120).map((bits) => 1n << BigInt(bits)),
      ),
      { size: "medium" },
    );
    const property = fc.property(quotients, fc.bigInt(0n, 3n), (terms, offset) => {
      // prime / x then has a continued fraction that starts with these terms.
      const [above, below] = terms.reduceRight(([a, b], term) => [term * a + b, a], [prime, 1n]);
      const x = ((prime * below) / above + offset) % prime;
      const inverse = valuesOf(outcomeOf(circuit, { in: [1, x], kinds: [0, 0] }).wtns.subarray(0, 76 + 5 * 32))[4];
      expect((inverse * x) % prime).toBe(x === 0n ? 0n : 1n);
    });
    fc.assert(property, {
      seed: 1,
      numRuns: 2000,
      examples: [
        [Array(300).fill(1n), 0n],
        [Array(200).fill(2n), 0n],
      ],
    });
  });

  test("the witness is snarkjs's, and plain arithmetic", async () => {
    const [a, b] = [LONG, 5n ** 40n];
    const input = { in: [a, b], kinds: [2, 0] };
    const { wtns } = run(input);
    expect(wtns).toEqual(await snarkjsWitness(module, input));
    const [, sum, difference, product, ratio, quotient, remainder] = valuesOf(wtns);
    expect([sum, difference, product, quotient, remainder]).toEqual([a + b, a - b, (a * b) % prime, a / b, a % b]);
    expect((ratio * b) % prime).toBe(a);
  });
});

// Whole programs, rewritten and untouched: seeded random ones, and the rest of the language.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadCircuit } from "../../ts/witness/circuit/load";
import { compile, withOddConstants } from "../support/modules.mjs";
import { comparing, PRIMES, snarkjsWitness } from "../support/witness.mjs";

const FUNCTIONS = 12;

/** Functions whose branches, loops and indices depend on signals. Some inputs fail an assertion or divide by zero. */
function randomCircuit(seed) {
  const draws = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 20_000 });
  const below = (count) => draws.pop() % count;
  const pick = (...choices) => choices[below(choices.length)]();
  const oneOf = (text) => text.split(" ")[below(text.split(" ").length)];
  const literal = () => oneOf(`0 0 1 2 3 7 31 64 255 ${2n ** 31n} ${2n ** 58n} ${2n ** 64n - 1n} ${3n ** 150n}`);
  const place = (depth) =>
    pick(
      () => `v[${below(12)}]`,
      () => `v[${below(4)}]`,
      () => `v[(${expression(depth - 1)} + v[0]) % 12]`,
    );
  const expression = (depth) =>
    depth <= 0
      ? pick(literal, ...Array(3).fill(() => `v[${below(6)}]`))
      : pick(
          () => place(depth),
          () => `(${oneOf("- ! ~")}${place(depth)})`,
          () => `(${expression(depth - 1)} ${oneOf("\\ % /")} (${place(depth)} | 1))`,
          () => `(${expression(depth - 1)} ${oneOf("<< >> **")} (${place(depth)} % 70))`,
          ...Array(4).fill(
            () =>
              `(${expression(depth - 1)} ${oneOf("+ + - - * * & | ^ < <= > >= == != && ||")} ${expression(depth - 1)})`,
          ),
        );
  let counters = 0;
  const block = (depth, index) => Array.from({ length: 2 + below(3) }, () => statement(depth, index)).join("\n");
  const statement = (depth, index) => {
    const assignment = () => `${place(1)} ${oneOf("= = += -= *=")} ${expression(3)};`;
    const loop = (i) =>
      `for (var ${i} = 0; ${i} < (v[${below(4)}] & 3); ${i}++) { v[${i}] += ${i}; ${block(depth - 1, 0)} }`;
    if (depth === 0) return assignment();
    return pick(
      assignment,
      () => `if (${expression(2)}) { ${block(depth - 1, index)} } else { ${block(depth - 1, index)} }`,
      () => loop(`i${counters++}`),
      () => loop(`i${counters++}`),
      () => (index > 0 ? `v = f${below(index)}(v[${below(12)}], ${expression(1)});` : assignment()),
      () => `log(${expression(1)});`,
      () =>
        pick(
          () => `assert(v[1] % 61 != 9);`,
          () => `v[2] = v[3] \\ ((v[1] + 9) % 67);`,
        ),
    );
  };
  const functions = Array.from({ length: FUNCTIONS }, (_, index) => {
    const start = `var v[12] = [a, b, ${Array.from({ length: 10 }, literal).join(", ")}];`;
    return `function f${index}(a, b) { ${start} ${block(2, index)} ${block(2, 0)} return v; }`;
  });
  const calls = functions.map((_, index) => `if (which == ${index}) v = f${index}(in[0], in[1]);`);
  return `pragma circom 2.0.0;
    ${functions.join("\n")}
    function chosen(which, in) { var v[12]; ${calls.join("\n")} return v; }
    template Main() {
      signal input which;
      signal input in[2];
      signal output out[12];
      var v[12] = chosen(which, in);
      for (var i = 0; i < 12; i++) out[i] <-- v[i];
    }
    component main = Main();`;
}

test.each([
  [1, "latest", "bn128"],
  [2, "latest", "bls12381"],
  [3, "latest", "bls12377"],
  [4, "2.1.9", "bn128"],
  [5, "2.0.6", "bls12381"],
  [6, "2.0.3", "bn128"],
])("random circuit %i, by circom %s on %s", async (seed, version, prime) => {
  const run = await comparing(compile(randomCircuit(seed), version, prime));
  const value = fc.oneof(fc.bigInt(-300n, 300n), fc.bigInt(0n, 2n ** 64n), fc.bigInt(0n, PRIMES[prime]));
  const inputs = fc.sample(fc.record({ which: fc.nat(FUNCTIONS - 1), in: fc.tuple(value, value) }), {
    seed,
    numRuns: 400,
  });
  const outcomes = inputs.map(run);
  expect(outcomes.filter(({ wtns }) => wtns).length).toBeGreaterThan(200);
  expect(outcomes.filter(({ lines }) => lines.length > 0).length).toBeGreaterThan(50);
});

describe("buses, components of several kinds, tables of constants and failures", async () => {
  const table = Array.from({ length: 30 }, (_, i) => (i < 12 || i > 20 ? 7n ** BigInt(3 * (i % 29)) : 0n));
  const module = compile(`pragma circom 2.2.0;
    bus Point(n) { signal x; signal y[n]; }
    function lookUp(i) { var table[30] = [${table}]; var blank[2][9]; return table[i] + blank[1][8]; }
    template Scale(n, weights) {
      input Point(n) p;
      output Point(n) q;
      q.x <== p.x * p.x;
      for (var i = 0; i < n; i++) q.y[i] <== p.y[i] * weights[i + 8];
      assert(p.x != 13);
    }
    template Main() {
      input Point(2) p;
      input Point(3) q;
      signal input same[2];
      output Point(2) r;
      signal output sum, found;
      component scale[2];
      scale[0] = Scale(2, [${table}]);
      scale[1] = Scale(3, [${table}]);
      log("before", p.x, ${3n ** 150n}, -4);
      scale[0].p <== p;
      scale[1].p <== q;
      same === p.y;
      r <== scale[0].q;
      var total = 0;
      for (var i = 0; i < 2; i++) total += scale[i].q.y[i + 1] + scale[i].q.x;
      sum <== total;
      found <-- lookUp(q.x % 30) + 1 \\ (q.x - 31);
      log("after");
    }
    component main = Main();`);
  const run = await comparing(module);
  const input = { p: [-3, 2n ** 70n, 5], q: [4, 5, 6, 7], same: [2n ** 70n, 5] };

  test("the witness is snarkjs's", async () => {
    const { wtns, lines } = run(input);
    expect(wtns).toEqual(await snarkjsWitness(module, input));
    expect(lines).toEqual([`before ${PRIMES.bn128 - 3n} ${3n ** 150n} ${PRIMES.bn128 - 4n}`, "after"]);
    for (let x = 14; x < 61; x++)
      expect(run({ ...input, q: [x, 5, 6, 7] }).failure).toBe(x === 31 ? "trap" : undefined);
  });

  test("so it is if the constants lie where they must be copied whole", async () => {
    const moved = await comparing(withOddConstants(module));
    for (const x of [4, 5, 11, 25]) {
      expect(moved({ ...input, q: [x, 5, 6, 7] })).toEqual(run({ ...input, q: [x, 5, 6, 7] }));
    }
  });

  test("a failure names the same templates and lines", () => {
    expect(run({ ...input, q: [13, 5, 6, 7] }).failure).toMatch(/Scale_1 line: 9\n.*Main_2 line: 22$/);
    expect(run({ ...input, same: [2n ** 70n, 6] }).failure).toMatch(/Main_2 line: 23$/);
  });
});

describe("circom 2.0.8 gives all the temporaries of a log() one place", () => {
  const logging = (expressions) =>
    compile(
      `pragma circom 2.0.0;
      template Main() {
        signal input a; signal input b; signal output out;
        out <== a * b;
        ${expressions.map((expression) => `log(${expression});`).join(" ")}
      }
      component main = Main();`,
      "2.0.8",
    );
  const values = [0n, 5n, -7n, 2n ** 40n, 3n ** 150n, -(5n ** 90n)];
  const inputs = values.flatMap((a) => values.map((b) => ({ a, b })));

  test("which most operators bear", async () => {
    const operands = ["a", "(a + 1)", "(a * b)", "(-b)", "(~b)", "(!a)"];
    const pairs = operands.flatMap((a) => operands.map((b) => [a, b]));
    const operators = "+ - * & | ^ < <= > >= == != && ||".split(" ");
    const expressions = operators.flatMap((operator) => pairs.map((pair) => pair.join(` ${operator} `)));
    const run = await comparing(logging([...expressions, "-(a * b)", "~(a * b)", "!(a * b)"]));
    for (const input of inputs) expect(run(input).lines).toHaveLength(expressions.length + 3);
  });

  test.each(["a % (b | 1)", "(a + 1) \\ b", "(a + 1) / b", "a ** (b + 1)", "(a + 1) << 70", "(a + 1) >> b"])(
    "but not %s, so that module runs as it is",
    async (expression) => expect((await loadCircuit(logging([expression]))).path).toBe("original"),
  );
});

test("a variable that an old circom leaves unset reads the same stale value", async () => {
  const run = await comparing(
    compile(
      `pragma circom 2.0.0;
      function busy(a) { for (var i = 0; i < 9; i++) a = (a + 3) * (a - i); return a; }
      function stale(i) { var unset[8]; return unset[i]; }
      template Main() {
        signal input a;
        signal input i;
        signal output out[2];
        var first = busy(a);
        var second = stale(i);
        out[0] <-- first;
        out[1] <-- second;
      }
      component main = Main();`,
      "2.0.3",
    ),
  );
  const stale = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => run({ a: 2n ** 40n, i }).wtns.toString("hex", 140, 172));
  expect(new Set(stale).size).toBeGreaterThan(3);
});

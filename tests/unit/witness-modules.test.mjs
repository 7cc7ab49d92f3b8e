// Modules from each release of circom: which are rewritten, how their inputs are checked, and what a run leaves behind.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { loadCircuit, loadOriginal } from "../../ts/witness/circuit/load";
import { semaphore } from "../support/fixtures.mjs";
import { compile, editBodies, editSections, withPrintDebug } from "../support/modules.mjs";
import { outcomeOf, signalsOf, snarkjsWitness, valuesOf } from "../support/witness.mjs";

const isOld = (version) => version.startsWith("0.");

function twoArrays(version, prime) {
  // The first releases of 0.5 have no assert.
  const assertion = version === "0.5.10" ? "" : "assert(a[0] != 13);";
  const source = `${isOld(version) ? "" : "pragma circom 2.0.0;"}
    template Square() { signal input in; signal output out; out <== in * in; }
    template Main() {
      signal input a[2];
      signal input b[2];
      signal input bit;
      signal output out;
      signal inner;
      component square = Square();
      square.in <== a[0] + a[1];
      inner <== square.out * (b[0] + 1);
      out <== inner * b[1];
      log(b[0]);
      bit * (bit - 1) === 0;
      ${assertion}
    }
    component main = Main();`;
  return version === "2.2.0" ? withPrintDebug(compile(source, "latest", prime)) : compile(source, version, prime);
}

const INPUT = { a: [2, 3], b: [4, 5], bit: 1 };
const SECRET = 0x5ec2e75ec2e75ec2e75ec2e7n;

afterEach(() => vi.unstubAllGlobals());

/** Every memory that a module imports or exports from now on. */
function watchMemories() {
  const memories = [];
  const { Instance: Original } = WebAssembly;
  function Instance(module, imports) {
    const instance = new Original(module, imports);
    memories.push(instance.exports.memory ?? imports.env.memory);
    return instance;
  }
  vi.stubGlobal("WebAssembly", Object.create(WebAssembly, { Instance: { value: Instance } }));
  return memories;
}

const holdsSecret = ({ buffer }) => Buffer.from(buffer).includes(Buffer.from(SECRET.toString(16), "hex").reverse());

describe.each([
  ["0.5.10", "bn128"],
  ["0.5.46", "bn128"],
  ["2.0.3", "bn128"],
  ["2.0.6", "bn128"],
  ["2.0.8", "bn128"],
  ["2.1.9", "bn128"],
  ["2.2.0", "bn128"],
  ["2.2.0", "bls12381"],
  ["latest", "bn128"],
])("circom %s on %s", async (version, prime) => {
  const module = twoArrays(version, prime);
  const circuit = await loadCircuit(module);

  test("gives snarkjs's witness, and the log", async () => {
    expect(circuit.path).toBe(isOld(version) ? "original" : "rewritten");
    const { wtns, lines } = outcomeOf(circuit, INPUT);
    expect(valuesOf(wtns)).toContain(625n);
    expect(wtns).toEqual(await snarkjsWitness(module, INPUT));
    expect(lines).toEqual(["4"]);
  });

  test.each([
    [{ a: [2, 3, 4], b: [5], bit: 1 }, /"a" takes 2 values, but the input gives it 3/],
    [{ a: [2, 3, 4, 5], bit: 1 }, /"a" takes 2 values, but the input gives it 4/],
    [{ a: [2], b: [3, 4, 5], bit: 1 }, /"a" takes 2 values, but the input gives it 1/],
    [{ a: [2, 3], b: [4, 5, 1] }, /"b" takes 2 values, but the input gives it 3/],
    [{ ...INPUT, bit: [1, 1] }, /"bit" takes 1 value, but the input gives it 2/],
    [{ ...INPUT, bit: [] }, /"bit" takes 1 value, but the input gives it 0/],
    [{ a: [2, 3], b: [4, 5] }, /missing: the input has 4 values .* takes 5/],
    [{ out: 1, ...INPUT }, /no input signal "out"/],
    [{ inner: 1, ...INPUT }, /no input signal "inner"/],
    [{ square: 1, ...INPUT }, /no input signal "square"/],
    [{ ...INPUT, c: 1 }, /no input signal "c"/],
  ])("refuses %j", (input, message) => {
    const refusal = expect.objectContaining({ code: "INVALID_INPUT", message: expect.stringMatching(message) });
    expect(() => circuit.calculate(signalsOf(input))).toThrow(refusal);
  });

  test("a failed constraint or assertion says so, and where", () => {
    expect(outcomeOf(circuit, { ...INPUT, bit: 2 }).failure).toMatch(/^Assert Failed.*(circom:|Main_1 line: )14\b/s);
    if (version === "0.5.10") return;
    expect(outcomeOf(circuit, { ...INPUT, a: [13, 0] }).failure).toMatch(
      /^Assert Failed.*(circom:|Main_1 line: )15\b/s,
    );
  });

  test("its memory holds a secret during a run, and not after, even if the run fails", async () => {
    const memories = watchMemories();
    const watched = await loadCircuit(module);
    for (const bit of [1, 2]) {
      const held = [];
      const run = () =>
        watched.calculate(signalsOf({ ...INPUT, b: [SECRET, 1], bit }), () => held.push(holdsSecret(memories.at(-1))));
      if (bit === 1) run();
      else expect(run).toThrow(/Assert Failed/);
      expect([...held, holdsSecret(memories.at(-1))]).toEqual([true, false]);
    }
  });
});

describe("circom 0.5", () => {
  test("reads an unassigned signal as zero", async () => {
    const source = `template Main() {
      signal private input a; signal output o; signal t[2];
      t[0] <== a;
      o <== t[0] * a + t[1];
    }
    component main = Main();`;
    const module = compile(source, "0.5.46");
    const { wtns } = outcomeOf(await loadCircuit(module), { a: 3 });
    expect(valuesOf(wtns)).toEqual([1n, 9n, 3n, 0n]);
    expect(wtns).toEqual(await snarkjsWitness(module, { a: 3 }));
  });

  test("keeps the last of two assignments", async () => {
    const source = `template Main() { signal input a; signal output o; o <-- a; o <-- a + 1; o === a + 1; }
    component main = Main();`;
    const module = compile(source, "0.5.46");
    expect(outcomeOf(await loadCircuit(module), { a: 3 }).wtns).toEqual(await snarkjsWitness(module, { a: 3 }));
  });

  test("a deep stack is erased too", async () => {
    const source = `function deep(a) { var room[50000]; room[0] = a; room[49999] = a; return room[a & 1] + 1; }
    template Main() { signal input a; signal output o; o <-- deep(a); }
    component main = Main();`;
    const memories = watchMemories();
    const { wtns } = outcomeOf(await loadCircuit(compile(source, "0.5.46")), { a: SECRET });
    expect(valuesOf(wtns)[2]).toBe(SECRET);
    expect(holdsSecret(memories.at(-1))).toBe(false);
  });
});

test("an empty array of circom 2.0.3 lends its place to no other signal", async () => {
  const source = `pragma circom 2.0.0;
    template Main() { signal input none[0]; signal input a; signal input b; signal output o; o <== a * b; }
    component main = Main();`;
  const circuit = await loadCircuit(compile(source, "2.0.3"));
  expect(valuesOf(outcomeOf(circuit, { none: [], a: 2, b: 3 }).wtns)[1]).toBe(6n);
  expect(outcomeOf(circuit, { none: [3], a: 2 }).failure).toBeDefined();
});

test.each([
  ["Semaphore's, from circom 2.2.2", semaphore(8).wasm, semaphore(8).input],
  [
    "circom_runtime's, from circom 2.1.8",
    join(root, "node_modules/snarkjs/node_modules/circom_runtime/test/circuit/circuit_js/circuit.wasm"),
    { a: 1, b: 2, c: 3 },
  ],
])("a published module is rewritten: %s", async (_, path, input) => {
  const module = new Uint8Array(readFileSync(path));
  const circuit = await loadCircuit(module);
  expect(circuit.path).toBe("rewritten");
  expect(outcomeOf(circuit, input).wtns.equals(await snarkjsWitness(module, input))).toBe(true);
});

describe("recognition", () => {
  const module = twoArrays("latest", "bn128");
  const [ADD, SUBTRACT, MINOR_VERSION] = [44, 45, 83];
  const bodies = [];
  editBodies(module, (body) => (bodies.push(body), body));
  const replacing = (place, body) => editBodies(module, (own, index) => (index === place ? body : own));
  const squareOfRadix = Buffer.from(module).indexOf(Buffer.from("a76d21ae45e6b81b", "hex"));

  test.each([
    ["whose Fr_add subtracts", replacing(ADD, bodies[SUBTRACT])],
    ["with another constant in its library", module.map((byte, at) => (at === squareOfRadix ? byte ^ 1 : byte))],
    ["from a later circom", replacing(MINOR_VERSION, [0, 0x41, 3, 0x0b])],
    ["with an instruction that circom does not use", replacing(MINOR_VERSION + 1, [0, 0x01, 0x41, 3, 0x0b])],
    ["on another prime", twoArrays("latest", "pallas")],
  ])("a module %s runs as it is", async (_, changed) => {
    const circuit = await loadCircuit(changed);
    expect(circuit.path).toBe("original");
    const input = { ...INPUT, a: [SECRET, 3], bit: 0 };
    expect(outcomeOf(circuit, input).wtns).toEqual(await snarkjsWitness(changed, input));
  });

  test("a change to any function of the library is noticed", async () => {
    for (let place = 0; place <= 80; place++) {
      const withNop = [...bodies[place].slice(0, -1), 0x01, 0x0b];
      expect((await loadCircuit(replacing(place, withNop))).path).toBe("original");
    }
  });

  test("a corrupt module is refused by both paths, or by neither", async () => {
    const verdict = (load, bytes) =>
      load(bytes).then(
        () => "loaded",
        () => "refused",
      );
    // The circuit's own functions, which only the translator reads.
    const [start, end] = [bodies.at(-4), bodies.at(-1)].map((body) =>
      Buffer.from(module).lastIndexOf(Buffer.from(body)),
    );
    const changes = fc.tuple(fc.integer({ min: start, max: end + bodies.at(-1).length }), fc.noBias(fc.nat(255)));
    for (const [place, byte] of fc.sample(changes, { seed: 1, numRuns: 300 })) {
      const changed = module.with(place, byte);
      expect(await verdict(loadCircuit, changed), `${byte} at ${place}`).toBe(await verdict(loadOriginal, changed));
    }
  });

  test("names play no part", async () => {
    expect((await loadCircuit(editSections(module, { 0: () => undefined }))).path).toBe("rewritten");
  });

  test("a circuit with no constants is rewritten", async () => {
    const source = `pragma circom 2.0.0;
      template Main() { signal input a; signal output o; o <== a * a; }
      component main = Main();`;
    for (const version of ["2.0.3", "latest"]) {
      const circuit = await loadCircuit(compile(source, version));
      expect([circuit.path, ...valuesOf(outcomeOf(circuit, { a: 3 }).wtns)]).toEqual(["rewritten", 1n, 9n, 3n]);
    }
  });

  test("rewriting adds no memory", async () => {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module), {
      runtime: new Proxy({}, { get: () => () => undefined }),
    });
    expect((await loadCircuit(module)).memoryBytes).toBe(exports.memory.buffer.byteLength);
  });
});

import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import * as frumious from "frumious";
import * as snarkjs from "snarkjs";
import { beforeEach, expect, test, vi } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { buses, fixture, legacy, moody, product, Q, R, silent } from "../support/fixtures.mjs";
import {
  execute,
  expectRefusal,
  expectSnarkjsToAccept,
  inNewProcess,
  scratchFolder,
  sectionOffset,
} from "../support/node.mjs";

const { curves, groth16, runtime, wtns, zKey } = frumious;
const memoryBytes = async () => (await runtime()).memoryBytes;
const fullProve = ({ input, wasm, zkey }) => groth16.fullProve(input, wasm, zkey);
const terminate = async () => (await curves.getCurveFromName("bn128")).terminate();

beforeEach(terminate);

test("has every function that snarkjs exports, and nothing unplanned", () => {
  const namespaces = Object.keys(snarkjs).filter((name) => name !== "default");
  for (const name of namespaces)
    expect(Object.keys(frumious[name]).sort(), name).toEqual(Object.keys(snarkjs[name]).sort());
  const own = ["FrumiousError", "configure", "loadProver", "pack", "prove", "runtime", "setup", "verify"];
  expect(Object.keys(frumious).sort()).toEqual([...namespaces, ...own].sort());
});

test("what is lacking says so, and names snarkjs", async () => {
  const calls = [frumious.fflonk.prove, frumious.powersOfTau.challengeContribute, zKey.exportBellman];
  for (const call of calls) await expectRefusal(call(), "UNSUPPORTED_FEATURE", /snarkjs/);
  const curve = await curves.getCurveFromName("bn128");
  expect(() => curve.Fr).toThrow(/snarkjs/);
});

test("takes each of snarkjs's kinds of file", async () => {
  const kinds = [
    (path) => path,
    (path) => readFileSync(path),
    (path) => ({ type: "mem", data: readFileSync(path) }),
    (path) => ({ type: "file", fileName: path }),
    (path) => ({ type: "bigMem", data: [readFileSync(path)] }),
  ];
  for (const as of kinds) {
    await expectSnarkjsToAccept(product, await groth16.fullProve(product.input, as(product.wasm), as(product.zkey)));
    await expectSnarkjsToAccept(product, await groth16.prove(as(product.zkey), as(product.wtns)));
  }
});

test("snarkjs proves from each kind of witness that we write", async () => {
  for (const output of [join(scratchFolder(), "out.wtns"), { type: "mem" }, { type: "bigMem" }]) {
    await wtns.calculate(product.input, product.wasm, output);
    await expectSnarkjsToAccept(product, await snarkjs.groth16.prove(product.zkey, output));
  }
  await expectRefusal(wtns.calculate(product.input, product.wasm), "INVALID_ARGUMENT", /type: "mem"/);
});

test.each([product, silent])("the exports of $name are snarkjs's, to the letter", async (circuit) => {
  expect(JSON.stringify(await zKey.exportVerificationKey(circuit.zkey))).toBe(JSON.stringify(circuit.key()));
  expect(await wtns.exportJson(circuit.wtns)).toEqual(await snarkjs.wtns.exportJson(circuit.wtns));
  const { proof, publicSignals } = await fullProve(circuit);
  const theirs = await snarkjs.groth16.exportSolidityCallData(proof, publicSignals);
  expect(await groth16.exportSolidityCallData(proof, publicSignals)).toBe(theirs);
});

test("verify and wtns.check answer, and tell a logger", async () => {
  const logger = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const { proof, publicSignals } = await fullProve(product);
  expect(await groth16.verify(product.key(), publicSignals, proof, logger)).toBe(true);
  expect(await groth16.verify(product.key(), ["1", "3"], proof, logger)).toBe(false);
  expect([logger.info.mock.calls, logger.error.mock.calls]).toEqual([[["OK!"]], [["Invalid proof"]]]);

  const broken = readFileSync(product.wtns);
  broken[sectionOffset(broken, 2) + 32] ^= 1;
  expect(await wtns.check(product.r1cs, product.wtns)).toBe(true);
  expect(await wtns.check(product.r1cs, broken)).toBe(false);
  expect(await wtns.check(fixture("bls.r1cs"), fixture("bls.wtns"))).toBe(true);
  await expectRefusal(wtns.check(product.r1cs, silent.wtns), "WITNESS_MISMATCH", /silent\.wtns/);
  await expectRefusal(groth16.prove(product.wtns, product.wtns), "INVALID_KEY", /right order/);
});

test("curves are found by name and by modulus", async () => {
  const found = await Promise.all([
    curves.getCurveFromName("ALT_BN128"),
    curves.getCurveFromQ(Q),
    curves.getCurveFromR(R),
  ]);
  for (const curve of found) expect(curve).toMatchObject({ name: "bn128", q: Q, r: R });
  expect((await curves.getCurveFromName("BLS12-381")).name).toBe("bls12381");
  await expectRefusal(curves.getCurveFromName("secp256k1"), "UNSUPPORTED_FEATURE");
});

test("singleThread proves on one thread", async () => {
  await groth16.prove(product.zkey, product.wtns, undefined, { singleThread: true });
  expect(await runtime()).toMatchObject({ mode: "single", threads: 1 });
});

test("the same content reuses its prover, wherever it comes from, until terminate", async () => {
  const baseline = await memoryBytes();
  await Promise.all([fullProve(product), fullProve(product), fullProve(product)]);
  const started = vi.fn();
  process.on("worker", started);
  await groth16.fullProve(product.input, readFileSync(product.wasm), readFileSync(product.zkey));
  process.off("worker", started);
  expect(started).not.toHaveBeenCalled();
  await terminate();
  expect(await memoryBytes()).toBe(baseline);
});

test("a path or array whose content has changed is read afresh", async () => {
  const fresh = fixture("product-fresh.zkey");
  const freshKey = await snarkjs.zKey.exportVerificationKey(fresh);
  const path = join(scratchFolder(), "circuit.zkey");
  const bytes = Buffer.alloc(readFileSync(product.zkey).length);
  for (const [zkey, key] of [
    [product.zkey, product.key],
    [fresh, () => freshKey],
  ]) {
    copyFileSync(zkey, path);
    readFileSync(zkey).copy(bytes);
    for (const source of [path, bytes]) await expectSnarkjsToAccept({ key }, await groth16.prove(source, product.wtns));
  }
});

test("the cache is bounded", async () => {
  const alive = new Set();
  const track = (worker) => alive.add(worker.once("exit", () => alive.delete(worker)));
  process.on("worker", track);
  for (const { zkey, wtns } of [product, buses, moody, silent, legacy]) {
    await groth16.prove(zkey, wtns, undefined, { singleThread: true });
  }
  process.off("worker", track);
  await expect.poll(() => alive.size).toBe(3);
});

test("a prover that died is replaced, and a call in flight survives terminate", async () => {
  const workers = [];
  const add = (worker) => workers.push(worker);
  process.on("worker", add);
  await fullProve(product);
  process.off("worker", add);
  await Promise.all(workers.map((worker) => worker.terminate()));
  await expectSnarkjsToAccept(product, await fullProve(product));
  const [result] = await Promise.all([fullProve(product), terminate()]);
  await expectSnarkjsToAccept(product, result);
});

test("globalThis.curve_bn128.terminate() works unguarded, and so does a later proof", async () => {
  const script = async ({ groth16, runtime }, { input, wasm, zkey }) => {
    const before = ["curve_bn128" in globalThis, (await runtime()).memoryBytes];
    await groth16.fullProve(input, wasm, zkey);
    await globalThis.curve_bn128.terminate();
    const after = (await runtime()).memoryBytes;
    return [before[0], after - before[1], (await groth16.fullProve(input, wasm, zkey)).publicSignals];
  };
  expect(await inNewProcess(script, product)).toEqual([false, 0, ["63", "3"]]);
});

test("a snarkjs whose names are minified away never takes our curve for its own", async () => {
  const outfile = join(scratchFolder(), "route.cjs");
  const contents = 'module.exports = require("snarkjs");';
  const options = { bundle: true, minify: true, platform: "node", logLevel: "error" };
  await build({ stdin: { contents, resolveDir: root }, outfile, ...options });
  const script = `const snarkjs = require(${JSON.stringify(outfile)});
    const { input, wasm, zkey, wtns } = ${JSON.stringify(product)};
    require("frumious").groth16.fullProve(input, wasm, zkey)
      .then(() => snarkjs.groth16.prove(zkey, wtns))
      .then(({ publicSignals }) => console.log(publicSignals[0]))
      .then(() => process.exit());`;
  expect(await execute(process.execPath, ["--eval", script])).toEqual({ code: 0, stdout: "63\n", stderr: "" });
});

test.each(["before", "after"])(
  "from CommonJS, it lives beside a snarkjs that is loaded %s its first call",
  async (when) => {
    const script = `const { groth16 } = require("frumious");
    const { input, wasm, zkey, keyPath } = ${JSON.stringify(product)};
    if (${when === "before"}) require("snarkjs");
    groth16.fullProve(input, wasm, zkey).then(async ({ proof, publicSignals }) => {
      const snarkjs = require("snarkjs");
      await globalThis.curve_bn128?.terminate();
      console.log(await snarkjs.groth16.verify(require(keyPath), publicSignals, proof));
      await globalThis.curve_bn128.terminate();
    });`;
    expect(await execute(process.execPath, ["--eval", script])).toEqual({ code: 0, stdout: "true\n", stderr: "" });
  },
);

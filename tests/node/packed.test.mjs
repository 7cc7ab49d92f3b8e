import { readFileSync } from "node:fs";
import { join } from "node:path";
import { configure, groth16, loadProver, pack, prove, setup, verify, zKey } from "frumious";
import { afterEach, beforeAll, describe, expect, test } from "vitest";
import { chain, PLONK, product, semaphore, silent } from "../support/fixtures.mjs";
import { inOrder, inSectionFiles, serving, sha256, trickling } from "../support/keys.mjs";
import {
  cliPath,
  execute,
  expectRefusal,
  expectSnarkjsToAccept,
  MODES,
  proverFor,
  scratchFolder,
  sectionOffset,
} from "../support/node.mjs";

const circuit = semaphore(4);
const packBytes = async (...args) => Buffer.from(await (await pack(...args)).arrayBuffer());

const packed = {};
beforeAll(async () => {
  packed.compressed = await packBytes(circuit.zkey);
  packed.whole = await packBytes(circuit.zkey, { compress: false });
}, 60_000);
afterEach(() => configure({}));

describe.each(MODES)("in $mode mode", (settings) => {
  test.each(["compressed", "whole"])("a key with %s points proves, loaded and as it arrives", async (kind) => {
    const prover = await proverFor({ zkey: packed[kind], wasm: circuit.wasm }, { settings });
    expect(prover.verificationKey).toEqual(circuit.key());
    await expectSnarkjsToAccept(circuit, await prover.prove(circuit.input));
    configure(settings);
    const zkey = (await serving({ "/key": trickling(packed[kind]) }))("/key");
    await expectSnarkjsToAccept(circuit, await prove({ zkey, wasm: circuit.wasm }, circuit.input));
  });

  test("a changed bit is noticed wherever it is", async () => {
    for (let place = 20; place < packed.compressed.length; place += 70_001) {
      const zkey = Buffer.from(packed.compressed);
      zkey[place] ^= 4;
      await expectRefusal(
        proverFor({ zkey }, { settings }),
        "INVALID_KEY",
        /packed key is corrupt: it is cut or changed/,
      );
    }
  });
});

test("it is at most a third of the key, and the same whatever the order of the key's sections", async () => {
  const key = readFileSync(circuit.zkey);
  expect(packed.compressed.length).toBeLessThan(key.length / 3);
  for (const source of [inOrder(key, [10, 9, 8, 7, 6, 5, 4, 3, 2, 1]), inSectionFiles(key)]) {
    expect(sha256(await packBytes(source))).toBe(sha256(packed.compressed));
  }
});

// Packed keys are published with their hashes, so not one byte may differ between releases.
test("version 1 of the format stays as it is", () => {
  expect([packed.compressed, packed.whole].map(sha256)).toEqual([
    "70285072f3bd7df589f3b86118454c0290cdd7f418141bec7a5c88ab8f0686c7",
    "04269b33b30bb17b48f2777bee1df65c9c6afa2fc7d66d58e97261c322354157",
  ]);
});

test("a file that is cut is refused, even between two blocks", async () => {
  for (const length of [10, 2 ** 14, 2 ** 18, 2 ** 18 + 2, packed.compressed.length - 1]) {
    await expectRefusal(loadProver({ zkey: packed.compressed.subarray(0, length) }), "INVALID_KEY", /cut|truncated/);
  }
});

test("the drop-in and the command take it", async () => {
  const cwd = scratchFolder();
  const cli = (...args) => execute(process.execPath, [cliPath, ...args], { cwd });
  expect(await cli("pack", silent.zkey, "c.fkey")).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(readFileSync(join(cwd, "c.fkey"))).toEqual(await packBytes(silent.zkey));
  expect(await cli("pack", "--uncompressed", silent.zkey, "c.fkey")).toMatchObject({ code: 0 });
  expect(readFileSync(join(cwd, "c.fkey"))).toEqual(await packBytes(silent.zkey, { compress: false }));
  expect(await cli("g16p", "c.fkey", silent.wtns)).toMatchObject({ code: 0 });
  expect(await cli("g16v", silent.keyPath)).toMatchObject({ code: 0 });
  const zkey = await pack(product.zkey);
  await expectSnarkjsToAccept(product, await groth16.fullProve(product.input, product.wasm, zkey));
  expect(await zKey.exportVerificationKey(zkey)).toEqual(product.key());
});

test.each(["bls12381", "bls12377"])("it works on %s", async (curve) => {
  const { r1cs, wasm, input } = chain(curve);
  const original = await setup(r1cs);
  const { proof, publicSignals } = await prove({ zkey: await pack(original), wasm }, input);
  expect(await verify(await zKey.exportVerificationKey(original), publicSignals, proof)).toBe(true);
});

test("what cannot be packed is refused", async () => {
  await expectRefusal(pack(PLONK.product.zkey), "UNSUPPORTED_KEY", /only Groth16/);
  await expectRefusal(pack(packed.whole), "INVALID_KEY", /packed already/);
  await expectRefusal(pack(product.zkey, { compressed: true }), "INVALID_ARGUMENT", /"compressed"/);
  const corrupt = readFileSync(circuit.zkey);
  corrupt[sectionOffset(corrupt, 9) + 1e5] ^= 1;
  await expectRefusal(pack(corrupt), "INVALID_KEY", /point \d+ of section 9/);
});

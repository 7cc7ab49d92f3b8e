// The built package takes the fast path by default. tests/unit compares the two paths.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { groth16, runtime, wtns } from "frumious";
import * as snarkjs from "snarkjs";
import { expect, test } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { chain, legacy, product } from "../support/fixtures.mjs";
import { expectSnarkjsToAccept, MODES, proverFor } from "../support/node.mjs";

test.each(MODES)("a prover in $mode mode says which path its circuit takes", async (settings) => {
  for (const [circuit, path] of [
    [product, "rewritten"],
    [legacy, "original"],
  ]) {
    const prover = await proverFor(circuit.files, { settings });
    expect(prover.witnessPath).toBe(path);
    await expectSnarkjsToAccept(circuit, await prover.prove(circuit.input));
  }
});

test("runtime() says so after fullProve", async () => {
  await groth16.fullProve(legacy.input, legacy.wasm, legacy.zkey);
  expect((await runtime()).witnessPath).toBe("original");
  await groth16.fullProve(product.input, product.wasm, product.zkey);
  expect((await runtime()).witnessPath).toBe("rewritten");
});

test.each(["bn128", "bls12381", "bls12377"])("wtns.calculate on %s is rewritten, and snarkjs's", async (curve) => {
  const { input, wasm } = chain(curve);
  const [ours, theirs] = [{ type: "mem" }, { type: "mem" }];
  await wtns.calculate(input, wasm, ours);
  expect((await runtime()).witnessPath).toBe("rewritten");
  await snarkjs.wtns.calculate(input, wasm, theirs);
  expect(Buffer.from(ours.data).equals(theirs.data)).toBe(true);
});

test("the package holds the library's bytes, and not the code that writes them", () => {
  const bundle = readFileSync(join(root, "dist", "node.cjs"), "utf8");
  expect([bundle.includes("copyWitness"), bundle.includes("convertConstant")]).toEqual([true, false]);
});

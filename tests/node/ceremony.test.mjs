// Ceremonies and setups against snarkjs's.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import * as frumious from "frumious";
import * as snarkjs from "snarkjs";
import { beforeEach, describe, expect, test } from "vitest";
import { BEACON, bytesOf, CURVES, r1csOf, recorder, sectionsOf, tiledPowers, written } from "../support/ceremony.mjs";
import { chain, fixture, INPUTS, PLONK, product, semaphore } from "../support/fixtures.mjs";
import { expectRefusal, scratchFolder } from "../support/node.mjs";

const { powersOfTau, zKey, plonk } = frumious;
const [bn128, bls12381] = CURVES;

beforeEach(() => frumious.configure({ threads: 1 }));

/** `write(library, output)` must give the same file and the same result from both. Resolves to that file. */
async function expectSame(write) {
  const [ours, theirs] = [await written((to) => write(frumious, to)), await written((to) => write(snarkjs, to))];
  expect(ours.result).toEqual(theirs.result);
  expect(ours.bytes.equals(theirs.bytes)).toBe(true);
  return ours.bytes;
}

async function expectFile(path, write) {
  expect((await bytesOf(write)).equals(readFileSync(path)), path).toBe(true);
}

describe.each(CURVES)("$name", (curve) => {
  test("a new accumulator, two beacons and a prepared file are snarkjs's", async () => {
    let file = await expectSame(async ({ curves, powersOfTau }, to) =>
      powersOfTau.newAccumulator(await curves.getCurveFromName(curve.name), 3, to),
    );
    for (const name of [undefined, "é".repeat(70)]) {
      file = await expectSame(({ powersOfTau }, to) => powersOfTau.beacon(file, to, name, ...BEACON));
    }
    frumious.configure({ threads: 3 });
    await expectFile(curve.prepared, (to) => powersOfTau.preparePhase2(curve.contributed, to));
  });

  test("truncated files are snarkjs's, and verify", async () => {
    const folder = scratchFolder();
    expect(await powersOfTau.truncate(curve.prepared, join(folder, "ours_"))).toBe(true);
    await snarkjs.powersOfTau.truncate(curve.prepared, join(folder, "theirs_"));
    expect(readdirSync(folder)).toHaveLength(8);
    for (const power of ["01", "02", "03", "04"]) {
      const [ours, theirs] = ["ours", "theirs"].map((side) => readFileSync(join(folder, `${side}_${power}.ptau`)));
      expect(ours.equals(theirs)).toBe(true);
    }
    const small = join(folder, "ours_01.ptau");
    expect(await powersOfTau.verify(small)).toBe(true);
    expect(await powersOfTau.verify(await bytesOf((to) => powersOfTau.preparePhase2(small, to)))).toBe(true);
    await expectRefusal(powersOfTau.contribute(small, { type: "mem" }, "", "x"), "INVALID_ARGUMENT", /truncated/);
  });

  test("a ceremony that alternates with snarkjs verifies on both sides, and its key proves", async () => {
    let powers = await bytesOf((to) => powersOfTau.contribute(curve.contributed, to, "ours", "entropy"));
    powers = await bytesOf((to) => snarkjs.powersOfTau.contribute(powers, to, "theirs", "entropy"));
    const { bytes, result: hash } = await written((to) => powersOfTau.beacon(powers, to, "last", ...BEACON));
    powers = await bytesOf((to) => powersOfTau.preparePhase2(bytes, to));
    const log = recorder();
    expect([await powersOfTau.verify(powers, log), await snarkjs.powersOfTau.verify(powers)]).toEqual([true, true]);
    expect(log.lines.join("").replace(/\s/g, "")).toContain(Buffer.from(hash).toString("hex"));

    const first = await expectSame(({ zKey }, to) => zKey.newZKey(curve.r1cs, powers, to));
    let key = await bytesOf((to) => zKey.contribute(first, to, "ours", "entropy"));
    key = await bytesOf((to) => snarkjs.zKey.contribute(key, to, "theirs", "entropy"));
    key = await expectSame(({ zKey }, to) => zKey.beacon(key, to, "last", ...BEACON));
    for (const { zKey } of [frumious, snarkjs]) {
      expect(await zKey.verifyFromR1cs(curve.r1cs, powers, key)).toBe(true);
      expect(await zKey.verifyFromInit(first, powers, key)).toBe(true);
    }
    const { proof, publicSignals } = await frumious.groth16.fullProve(
      chain(curve.name).input,
      chain(curve.name).wasm,
      key,
    );
    expect(await snarkjs.groth16.verify(await snarkjs.zKey.exportVerificationKey(key), publicSignals, proof)).toBe(
      true,
    );
    expect(JSON.stringify(await zKey.exportJson(key))).toBe(JSON.stringify(await snarkjs.zKey.exportJson(key)));
  });

  test("the keys of random circuits are snarkjs's", async () => {
    const small = fc.bigInt(-9n, 9n).map((k) => (k + curve.order) % curve.order);
    const coefficient = fc.oneof(
      small,
      fc.bigInt(0n, curve.order - 1n),
      fc.nat(253).map((bit) => 1n << BigInt(bit)),
    );
    const sum = (signals, maxLength) =>
      fc.uniqueArray(fc.tuple(fc.nat(signals - 1), coefficient), { selector: ([signal]) => signal, maxLength });
    const anySum = fc.oneof(sum(1, 1), sum(2, 2), sum(12, 7));
    const [constraints] = fc.sample(fc.array(fc.tuple(anySum, anySum, anySum), { minLength: 60, maxLength: 60 }), {
      seed: curve.width,
      numRuns: 1,
    });
    const [r1cs, powers] = [r1csOf(curve.order, 12, constraints), tiledPowers(curve, 9)];
    await expectSame(({ zKey }, to) => zKey.newZKey(r1cs, powers, to));
    await expectSame(({ plonk }, to) => plonk.setup(r1cs, powers, to));
  });

  test("so is that of a circuit of 2^15 rows that fills its powers, with a crowded signal and an unused one", async () => {
    frumious.configure({ threads: 2 });
    const row = (_, i) => (i < 1100 ? [[[0, BigInt(i)]], [[2 + (i % 5), 1n]], []] : [[], [], []]);
    const [r1cs, powers] = [r1csOf(curve.order, 8, Array.from({ length: 2 ** 14 }, row)), tiledPowers(curve, 15)];
    await expectSame(({ zKey }, to) => zKey.newZKey(r1cs, powers, to));
  });
});

test("the keys of compiled circuits are snarkjs's, and so are the powers of 1", async () => {
  for (const name of Object.keys(INPUTS)) {
    await expectFile(fixture(`${name}-fresh.zkey`), (to) => zKey.newZKey(fixture(`${name}.r1cs`), bn128.prepared, to));
  }
  for (const { r1cs, ptau, zkey } of Object.values(PLONK)) await expectFile(zkey, (to) => plonk.setup(r1cs, ptau, to));
  await expectFile(fixture("uncontributed.ptau"), (to) => powersOfTau.preparePhase2(bn128.blank, to));
});

test("the record of Semaphore's ceremony reads, holds, and takes one more beacon", async () => {
  frumious.configure({ threads: 2 });
  const { zkey } = semaphore(1);
  await expectSame(({ zKey }, to) => zKey.beacon(zkey, to, "again", ...BEACON));
  // Its circuit is not at hand. The record is checked first, so a refusal for the circuit means that it held.
  const log = recorder();
  expect(await zKey.verifyFromR1cs(product.r1cs, bn128.prepared, zkey, log)).toBe(false);
  expect(log.lines).toEqual([expect.stringMatching(/another circuit/)]);
});

test("the same entropy gives different contributions", async () => {
  for (const [namespace, old] of [
    [powersOfTau, bn128.blank],
    [zKey, product.zkey],
  ]) {
    const contribute = () => bytesOf((to) => namespace.contribute(old, to, "name", new Uint8Array(32)));
    expect(sectionsOf(await contribute())[2]).not.toEqual(sectionsOf(await contribute())[2]);
  }
});

test("a large .ptau is read only as far as the circuit needs", async () => {
  let bytesRead = 0;
  const powers = tiledPowers(bn128, 15);
  class Counted extends Blob {
    slice(start, end) {
      bytesRead += end - start;
      return super.slice(start, end);
    }
  }
  await zKey.newZKey(product.r1cs, new Counted([powers]), { type: "mem" });
  expect(bytesRead).toBeGreaterThan(0);
  expect(bytesRead).toBeLessThan(powers.length / 4);
});

test("progress rises to 1, and an abort leaves the old output and nothing else", async () => {
  const fractions = [];
  const onProgress = ({ fraction }) => fractions.push(fraction);
  await powersOfTau.preparePhase2(bn128.contributed, { type: "mem" }, undefined, { onProgress });
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect([fractions.length > 4, fractions.at(-1)]).toEqual([true, 1]);

  const [folder, controller] = [scratchFolder(), new AbortController()];
  writeFileSync(join(folder, "out.ptau"), "old");
  const options = { signal: controller.signal, onProgress: ({ fraction }) => fraction > 0.002 && controller.abort() };
  const preparing = powersOfTau.preparePhase2(tiledPowers(bn128, 15), join(folder, "out.ptau"), undefined, options);
  await expect(preparing).rejects.toMatchObject({ name: "AbortError" });
  await expect.poll(() => readdirSync(folder)).toEqual(["out.ptau"]);
  expect(readFileSync(join(folder, "out.ptau"), "utf8")).toBe("old");
});

test("what cannot work is refused with its cause, and writes nothing", async () => {
  const folder = scratchFolder();
  const to = join(folder, "out");
  const tooLarge = r1csOf(bn128.order, 2, Array(40).fill([[], [], []]));
  for (const [call, code, message] of [
    [() => powersOfTau.newAccumulator({ name: "bn128" }, 29, to), "INVALID_ARGUMENT", /from 1 to 28/],
    [() => powersOfTau.newAccumulator({ name: "bls12377" }, 3, to), "INVALID_ARGUMENT", /bn128 or bls12381/],
    [() => powersOfTau.beacon(bn128.blank, to, "", "xyz", 10), "INVALID_ARGUMENT", /hexadecimal/],
    [() => zKey.beacon(product.zkey, to, "", "01", 9), "INVALID_ARGUMENT", /from 10 to 36/],
    [() => zKey.contribute(product.zkey, to, "", 5), "INVALID_ARGUMENT", /entropy/],
    [() => zKey.contribute(PLONK.product.zkey, to, "", "x"), "UNSUPPORTED_KEY", /PLONK/],
    [() => zKey.exportJson(PLONK.product.zkey), "UNSUPPORTED_KEY", /Groth16/],
    [() => zKey.newZKey(product.r1cs, bn128.contributed, to), "INVALID_ARGUMENT", /prepare phase2/],
    [() => zKey.newZKey(product.r1cs, bls12381.prepared, to), "INVALID_ARGUMENT", /--prime bls12381/],
    [() => zKey.newZKey(tooLarge, bn128.prepared, to), "INVALID_ARGUMENT", /needs 2\^6 .* has 2\^5/],
    [() => plonk.setup(tooLarge, bn128.prepared, to), "INVALID_ARGUMENT", /needs 2\^6 .* has 2\^5/],
    [() => zKey.newZKey(product.r1cs, bn128.prepared, to, undefined, { sginal: 1 }), "INVALID_ARGUMENT", /"sginal"/],
    [
      () => zKey.verifyFromInit(product.zkey, bn128.prepared, product.zkey),
      "INVALID_ARGUMENT",
      /has had a contribution/,
    ],
    [() => powersOfTau.verify(readFileSync(bn128.blank).subarray(0, 999)), "INVALID_KEY", /truncated/],
    [() => powersOfTau.exportChallenge(bn128.blank, to), "UNSUPPORTED_FEATURE", /exportChallenge/],
    [() => zKey.exportBellman(product.zkey, to), "UNSUPPORTED_FEATURE", /exportBellman/],
  ]) {
    await expectRefusal(call(), code, message);
  }
  expect(readdirSync(folder)).toEqual([]);

  writeFileSync(to, readFileSync(product.zkey));
  await expectRefusal(zKey.contribute(to, to, "", "x"), "WRITE_FAILED");
  expect(readFileSync(to)).toEqual(readFileSync(product.zkey));
});

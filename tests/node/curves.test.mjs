// The three curves: keys from our setup and from arkworks.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { configure, groth16, runtime, setup, verify, wtns, zKey } from "frumious";
import * as arkworks from "frumious/arkworks";
import * as snarkjs from "snarkjs";
import { describe, expect, onTestFinished, test } from "vitest";
import { arkworksAccepts, arkworksSetup } from "../support/arkworks.mjs";
import { chain, product } from "../support/fixtures.mjs";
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
import { CURVES, fromLittleEndian, littleEndian } from "../support/weierstrass.mjs";

const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());

function expectedSignals(curve) {
  const seed = BigInt(chain(curve).input.seed);
  let x = seed * seed;
  for (let i = 1n; i < 20n; i++) x = ((x + i) * (x + seed)) % CURVES[curve].r;
  return [String(x), String(seed)];
}

describe.each(Object.keys(CURVES))("on %s", (curve) => {
  const { r1cs, wasm, input } = chain(curve);

  test.each(MODES)("ark-groth16 accepts a proof from our setup in $mode mode", async (settings) => {
    configure(settings);
    const prover = await proverFor({ zkey: await setup(r1cs), wasm }, { settings });
    const { proof, publicSignals } = await prover.prove(input);
    const key = prover.verificationKey;
    expect([proof.curve, key.curve, publicSignals]).toEqual([curve, curve, expectedSignals(curve)]);
    for (const [signals, valid] of [
      [publicSignals, true],
      [["1", publicSignals[1]], false],
    ]) {
      expect(await arkworksAccepts(key, { proof, publicSignals: signals })).toBe(valid);
      expect(await verify(key, signals, proof)).toBe(valid);
    }
  });

  test.each([
    [false, MODES[1]],
    [true, MODES[2]],
  ])("ark-groth16 accepts a proof from its own key (compressed: %s)", async (compressed, settings) => {
    const { provingKey, verifyingKey } = arkworksSetup(curve, r1cs, compressed);
    configure(settings);
    const prover = await arkworks.loadProver({ provingKey, r1cs, wasm });
    configure({});
    onTestFinished(() => prover.dispose());
    expect(await runtime()).toMatchObject(settings);
    expect(await arkworksAccepts(verifyingKey, await prover.prove(input), compressed)).toBe(true);
    expect(Buffer.from(await arkworks.serialize(prover.verificationKey, { compressed }))).toEqual(
      readFileSync(verifyingKey),
    );
  });
});

test.each(["bn128", "bls12381"])("snarkjs proves with our key on %s, and the drop-in agrees with it", async (curve) => {
  const { r1cs, wasm, input } = chain(curve);
  const zkey = await bytesOf(await setup(r1cs));
  const key = await snarkjs.zKey.exportVerificationKey(zkey);
  expect(await zKey.exportVerificationKey(zkey)).toEqual(key);

  const theirs = await snarkjs.groth16.fullProve(input, wasm, zkey);
  expect(await groth16.verify(key, theirs.publicSignals, theirs.proof)).toBe(true);
  const { proof, publicSignals } = await groth16.fullProve(input, wasm, zkey);
  await expectSnarkjsToAccept({ key: () => key }, { proof, publicSignals });
  const callData = await snarkjs.groth16.exportSolidityCallData(proof, publicSignals);
  expect(await groth16.exportSolidityCallData(proof, publicSignals)).toBe(callData);
});

test("each setup draws fresh secrets, reports progress, and leaves no memory behind", async () => {
  const baseline = (await runtime()).memoryBytes;
  const progress = [];
  const keys = [await setup(product.r1cs, { onProgress: (step) => progress.push(step) }), await setup(product.r1cs)];
  expect(progress.at(-1)).toEqual({ phase: "setup", fraction: 1 });
  expect((await runtime()).memoryBytes).toBe(baseline);
  const exported = await Promise.all(keys.map((zkey) => zKey.exportVerificationKey(zkey)));
  const points = exported.flatMap((key) => [key.vk_alpha_1, key.vk_beta_2, key.vk_gamma_2, key.vk_delta_2].map(String));
  expect(new Set(points).size).toBe(8);

  const controller = new AbortController();
  await expect(
    setup(product.r1cs, { signal: controller.signal, onProgress: () => controller.abort("no") }),
  ).rejects.toBe("no");
  await expect.poll(async () => (await runtime()).memoryBytes).toBe(baseline);
});

test("the command line sets up, says what the key is for, proves and verifies on BLS12-377", async () => {
  const cwd = scratchFolder();
  const { r1cs, wasm, inputPath } = chain("bls12377");
  const cli = (...args) => execute(process.execPath, [cliPath, ...args], { cwd });
  expect(await cli("setup", r1cs)).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/one-party.*forge.*development/),
  });
  const steps = [
    ["wc", wasm, inputPath],
    ["wchk", r1cs],
    ["g16p", "circuit.zkey"],
    ["zkev", "circuit.zkey"],
    ["g16v", "circuit_vk.json"],
  ];
  for (const step of steps) expect(await cli(...step), step[0]).toMatchObject({ code: 0, stderr: "" });
  expect(JSON.parse(readFileSync(join(cwd, "public.json")))).toEqual(expectedSignals("bls12377"));
});

// (-1, 0) has order 2 on BLS12-377, and (0, 2) order 3 on BLS12-381.
const TORSION = { bls12377: (q) => ({ x: q - 1n, y: 0n }), bls12381: () => ({ x: 0n, y: 2n }) };

/** Adds torsion to one base of a section. Coordinates are stored times 2^384. */
function spiked(clean, curve, section, base) {
  const [{ q, add, inverse }, zkey] = [CURVES[curve], Buffer.from(clean)];
  const at = sectionOffset(zkey, section) + 96 * base;
  const [x, y] = [at, at + 48].map(
    (start) => (fromLittleEndian(zkey.subarray(start, start + 48)) * inverse(2n ** 384n)) % q,
  );
  const sum = add(x === 0n && y === 0n ? null : { x, y }, TORSION[curve](q));
  zkey.set(Buffer.concat([sum.x, sum.y].map((coordinate) => littleEndian((coordinate << 384n) % q, 48))), at);
  return zkey;
}

describe.each(Object.keys(TORSION))("a %s key spiked with torsion", (curve) => {
  const { r1cs, wasm, input } = chain(curve);

  test("in A gives no proof, even unverified", async () => {
    // The base of the constant signal, whose scalar is 1.
    const zkey = spiked(await bytesOf(await setup(r1cs)), curve, 5, 0);
    for (const settings of MODES) {
      const attempt = proverFor({ zkey, wasm }, { settings }).then((prover) => prover.prove(input, { verify: false }));
      await expectRefusal(attempt, "UNSAFE_KEY", /subgroup/);
    }
  });

  test.each(MODES)("in H gives a proof only if its scalar cancels the torsion, in $mode mode", async (settings) => {
    const [clean, outcomes] = [await bytesOf(await setup(r1cs)), []];
    for (const base of [0, 1, 2, 15, 30, 31]) {
      const prover = await proverFor({ zkey: spiked(clean, curve, 9, base), wasm }, { settings });
      const isValid = ({ proof, publicSignals }) => verify(prover.verificationKey, publicSignals, proof);
      outcomes.push(await prover.prove(input, { verify: false }).then(isValid, ({ code }) => code));
      await prover.dispose();
    }
    // A verifier refuses a point outside its subgroup.
    expect(new Set(outcomes)).toEqual(new Set([true, "UNSAFE_KEY"]));
  });
});

test("files that do not belong together are refused by name", async () => {
  const { r1cs, wasm, input } = chain("bls12377");
  const { provingKey } = arkworksSetup("bls12377", r1cs);
  await expectRefusal(
    arkworks.loadProver({ provingKey, r1cs: product.r1cs }),
    "INVALID_KEY",
    /proving\.bin.*another circuit/,
  );
  await expectRefusal(
    arkworks.loadProver({ provingKey: readFileSync(provingKey).subarray(1), r1cs }),
    "INVALID_KEY",
    /truncated/,
  );
  await expectRefusal(arkworks.loadProver({ provingKey: product.zkey, r1cs }), "INVALID_KEY", /is a \.zkey/);
  await expectRefusal(arkworks.loadProver({ zkey: provingKey }), "INVALID_ARGUMENT", /provingKey, r1cs/);
  await expectRefusal(setup(product.zkey), "INVALID_R1CS", /is a \.zkey/);
  await expectRefusal(setup(readFileSync(r1cs).subarray(0, 500)), "INVALID_R1CS");

  const witness = { type: "mem" };
  await wtns.calculate(input, wasm, witness);
  await expectRefusal(groth16.prove(await setup(chain("bls12381").r1cs), witness), "WITNESS_MISMATCH", /field/);
  const { proof } = await groth16.prove(product.zkey, product.wtns);
  await expectRefusal(arkworks.serialize({ ...proof, curve: "bls12377" }), "INVALID_POINT", /curve/);
});

// Cuts and corrupts each kind of file. Every case must end in a refusal or in a result that snarkjs agrees with.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { configure, FrumiousError, groth16, loadProver, pack, runtime, setup, verify, wtns, zKey } from "frumious";
import * as arkworks from "frumious/arkworks";
import { loadKzg } from "frumious/kzg";
import * as snarkjs from "snarkjs";
import { beforeAll, expect, test } from "vitest";
import { arkworksSetup } from "../support/arkworks.mjs";
import { fixture, legacy, PLONK, product, R } from "../support/fixtures.mjs";
import { sectionsOf } from "../support/keys.mjs";
import { cliPath, execute, expectSnarkjsToAccept, proverFor, scratchFolder, sectionOffset } from "../support/node.mjs";

const MEMORY_BOUND = 256 * 2 ** 20;

beforeAll(() => configure({ threads: 1 }));

function damaged(original) {
  // Sizes and counts sit near the start, where damage is most likely to mislead.
  const place = fc.oneof(fc.nat(Math.min(original.length - 4, 130)), fc.nat(original.length - 4));
  const edit = (change) => (values) => {
    const bytes = Buffer.from(original);
    change(bytes, ...values);
    return bytes;
  };
  const extremes = fc.constantFrom(0, 1, 2 ** 24, 2 ** 28, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1);
  return fc.oneof(
    place.map((length) => original.subarray(0, length)),
    fc.tuple(place, fc.nat(7)).map(edit((bytes, at, bit) => (bytes[at] ^= 1 << bit))),
    fc.tuple(place, extremes).map(edit((bytes, at, word) => bytes.writeUInt32LE(word, at))),
    place.map((at) => Buffer.concat([original.subarray(0, at), original.subarray(at + 1)])),
  );
}

/** `attempt` may be refused, but not by a crash or for want of memory. */
async function survives(original, numRuns, attempt) {
  let refusals = 0;
  const property = fc.asyncProperty(damaged(original), async (bytes) => {
    try {
      await attempt(bytes);
    } catch (error) {
      if (!(error instanceof FrumiousError) || ["WORKER_FAILED", "OUT_OF_MEMORY"].includes(error.code)) throw error;
      refusals++;
    }
    expect((await runtime()).memoryBytes).toBeLessThan(MEMORY_BOUND);
  });
  await fc.assert(property, { seed: 2026, numRuns, endOnFailure: true });
  expect(refusals).toBeGreaterThan(numRuns / 4);
}

test("a proving key", () =>
  survives(readFileSync(product.zkey), 150, async (zkey) => {
    const prover = await loadProver({ zkey });
    try {
      expect((await runtime()).memoryBytes).toBeLessThan(MEMORY_BOUND);
      await expectSnarkjsToAccept({ key: () => prover.verificationKey }, await prover.proveWitness(product.wtns));
    } finally {
      await prover.dispose();
    }
  }));

test("a PLONK key", () => {
  // Most of the file is never read, so put its header and its small sections where the damage falls.
  const sections = sectionsOf(readFileSync(PLONK.product.zkey));
  const original = Buffer.concat([
    readFileSync(PLONK.product.zkey).subarray(0, 12),
    ...sections.sort((a, b) => a.readUInt32LE() - b.readUInt32LE()),
  ]);
  return survives(original, 60, async (zkey) => {
    const prover = await loadProver({ zkey });
    try {
      const { proof, publicSignals } = await prover.proveWitness(product.wtns);
      expect(await snarkjs.plonk.verify(prover.verificationKey, publicSignals, proof)).toBe(true);
    } finally {
      await prover.dispose();
    }
  });
});

test("powers of tau", async () => {
  const commit = async (ptau) => {
    const kzg = await loadKzg(ptau, { maxPoints: 2 });
    return kzg.commit(Array.from({ length: 63 }, (_, i) => BigInt(i + 1))).finally(() => kzg.dispose());
  };
  const expected = await commit(fixture("1.ptau"));
  await survives(readFileSync(fixture("1.ptau")), 40, async (ptau) => expect(await commit(ptau)).toEqual(expected));
});

test("the verification key inside a proving key", () =>
  survives(readFileSync(product.zkey), 400, async (zkey) => {
    expect(await zKey.exportVerificationKey(zkey)).toEqual(product.key());
  }));

test("a witness, to prove", async () => {
  const prover = await proverFor({ zkey: product.zkey });
  await survives(readFileSync(product.wtns), 400, async (bytes) =>
    expectSnarkjsToAccept(product, await prover.proveWitness(bytes)),
  );
});

test("a witness, to export", () =>
  survives(readFileSync(product.wtns), 60, async (bytes) => {
    expect(await wtns.exportJson(bytes)).toEqual(await snarkjs.wtns.exportJson(bytes));
  }));

/** The verdict on the product circuit's witness, in plain BigInt arithmetic. */
async function satisfies(r1cs) {
  const values = await snarkjs.wtns.exportJson(product.wtns);
  const rows = r1cs.readUInt32LE(sectionOffset(r1cs, 1) + 60);
  let offset = sectionOffset(r1cs, 2);
  const combination = () => {
    let sum = 0n;
    for (let terms = r1cs.readUInt32LE((offset += 4) - 4); terms > 0; terms--, offset += 36) {
      const coefficient = Buffer.from(r1cs.subarray(offset + 4, offset + 36)).reverse();
      sum += BigInt(`0x${coefficient.toString("hex")}`) * values[r1cs.readUInt32LE(offset)];
    }
    return sum;
  };
  return Array.from({ length: rows }, () => (combination() * combination() - combination()) % R === 0n).every(Boolean);
}

test("a constraint file", async () => {
  const verdicts = new Set();
  await survives(readFileSync(product.r1cs), 100, async (r1cs) => {
    const verdict = await wtns.check(r1cs, product.wtns);
    expect(verdict).toBe(await satisfies(r1cs));
    verdicts.add(verdict);
  });
  expect(verdicts.size).toBe(2);
});

test("a constraint file, to set up", () =>
  survives(readFileSync(product.r1cs), 40, async (r1cs) => {
    const prover = await loadProver({ zkey: await setup(r1cs) });
    const proving = prover.proveWitness(product.wtns, { verify: false });
    const { proof, publicSignals } = await proving.finally(() => prover.dispose());
    expect(await snarkjs.groth16.verify(prover.verificationKey, publicSignals, proof)).toBe(await satisfies(r1cs));
  }));

test("a packed key", async () =>
  survives(Buffer.from(await (await pack(product.zkey)).arrayBuffer()), 60, async (zkey) => {
    await (await loadProver({ zkey })).dispose();
    // Only a word that was overwritten with itself leaves it loadable.
    expect(zkey.equals(Buffer.from(await (await pack(product.zkey)).arrayBuffer()))).toBe(true);
  }));

test("an arkworks proving key", () => {
  const { r1cs, wtns: witness } = product;
  return survives(readFileSync(arkworksSetup("bn128", r1cs, true).provingKey), 60, async (provingKey) => {
    const prover = await arkworks.loadProver({ provingKey, r1cs });
    try {
      await expectSnarkjsToAccept({ key: () => prover.verificationKey }, await prover.proveWitness(witness));
    } finally {
      await prover.dispose();
    }
  });
});

test.each([product, legacy])("the module of $name", (circuit) =>
  survives(readFileSync(circuit.wasm), 40, async (wasm) => {
    const prover = await loadProver({ zkey: circuit.zkey, wasm });
    try {
      await expectSnarkjsToAccept(circuit, await prover.prove(circuit.input));
    } finally {
      await prover.dispose();
    }
  }),
);

test("an input file", async () => {
  const cwd = scratchFolder();
  const property = fc.asyncProperty(damaged(Buffer.from(JSON.stringify(product.input))), async (bytes) => {
    writeFileSync(join(cwd, "input.json"), bytes);
    const { code, stderr } = await execute(process.execPath, [cliPath, "wc", product.wasm], { cwd });
    if (code !== 0) return void expect(stderr).toMatch(/^\[ERROR\] frumious: .*\((INVALID_INPUT|CIRCUIT_FAILED)\)\n$/s);
    const theirs = { type: "mem" };
    await snarkjs.wtns.calculate(JSON.parse(bytes), product.wasm, theirs);
    expect(readFileSync(join(cwd, "witness.wtns"))).toEqual(Buffer.from(theirs.data));
  });
  await fc.assert(property, { seed: 2026, numRuns: 40, endOnFailure: true });
});

test("any JSON in place of a part of a proof, its signals or its key", async () => {
  const sound = { ...(await groth16.prove(product.zkey, product.wtns)), key: product.key() };
  const paths = ["proof", "proof.pi_a", "proof.pi_b.1", "proof.pi_c.0", "publicSignals", "publicSignals.1"];
  paths.push("key", "key.curve", "key.IC", "key.IC.1", "key.vk_delta_2.0.1");
  const property = fc.asyncProperty(fc.constantFrom(...paths), fc.jsonValue({ maxDepth: 3 }), async (path, value) => {
    const documents = structuredClone(sound);
    const fields = path.split(".");
    fields.slice(0, -1).reduce((parent, field) => parent[field], documents)[fields.at(-1)] = value;
    const outcome = await verify(documents.key, documents.publicSignals, documents.proof).catch((error) => error.code);
    const refusals = fields[0] === "key" ? ["INVALID_KEY", "UNSUPPORTED_KEY"] : ["INVALID_PROOF"];
    expect([false, ...refusals]).toContain(outcome);
  });
  await fc.assert(property, { seed: 2026, numRuns: 500 });
});

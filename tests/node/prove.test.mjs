import { readFileSync } from "node:fs";
import { configure, loadProver, runtime, verify } from "frumious";
import * as snarkjs from "snarkjs";
import { describe, expect, test } from "vitest";
import { fixture, product, semaphore, silent } from "../support/fixtures.mjs";
import { expectRefusal, expectSnarkjsToAccept, MODES, proverFor, sectionOffset } from "../support/node.mjs";

/** The product circuit's witness, with its output off by one. */
function unsatisfyingWitness() {
  const wtns = readFileSync(product.wtns);
  wtns[sectionOffset(wtns, 2) + 32] ^= 1;
  return wtns;
}

describe.each(MODES)("in $mode mode", (settings) => {
  test("snarkjs accepts a Semaphore proof, and its key and signals are the published ones", async () => {
    const circuit = semaphore(4);
    const prover = await proverFor(circuit.files, { settings });
    expect(await runtime()).toMatchObject({ ...settings, memory64: false, arithmetic: expect.stringMatching(/simd/i) });
    expect(prover.verificationKey).toEqual(circuit.key());
    const result = await prover.prove(circuit.input);
    await expectSnarkjsToAccept(circuit, result);
    expect(result.publicSignals.slice(2)).toEqual([circuit.input.message, circuit.input.scope]);
  });

  test("two proofs of one witness differ in every element", async () => {
    const prover = await proverFor({ zkey: product.zkey }, { settings });
    const results = [
      await prover.proveWitness(product.wtns),
      await prover.proveWitness(product.wtns, { verify: false }),
    ];
    const numbers = results.flatMap(({ proof }) =>
      [proof.pi_a, proof.pi_b, proof.pi_c].flatMap((p) => p.slice(0, 2).flat()),
    );
    expect(new Set(numbers).size).toBe(16);
    for (const result of results) await expectSnarkjsToAccept(product, result);
  });

  test("a circuit without public signals is proved", async () => {
    const result = await (await proverFor(silent.files, { settings })).prove(silent.input);
    expect(result.publicSignals).toEqual([]);
    await expectSnarkjsToAccept(silent, result);
  });

  test("each bad witness is refused by name, and the next proof works", async () => {
    const prover = await proverFor(product.files, { settings });
    const cases = [
      [silent.wtns, "WITNESS_MISMATCH", /silent\.wtns.*\b3 values/],
      [fixture("bls.wtns"), "WITNESS_MISMATCH", /bls\.wtns.*field/],
      [readFileSync(product.wtns).subarray(0, 200), "INVALID_WITNESS", /^The witness: /],
      [unsatisfyingWitness(), "PROOF_FAILED", /witness.*build.*corrupt/s],
    ];
    for (const [wtns, code, message] of cases) {
      await expectRefusal(prover.proveWitness(wtns), code, message);
      await expectSnarkjsToAccept(product, await prover.prove(product.input));
    }
  });

  test("a truncated key and a point off the curve are refused", async () => {
    const zkey = readFileSync(product.zkey);
    await expectRefusal(proverFor({ zkey: zkey.subarray(0, 1500) }, { settings }), "INVALID_KEY", /^The proving key: /);
    zkey[sectionOffset(zkey, 9) + 3] ^= 1;
    await expectRefusal(proverFor({ zkey }, { settings }), "INVALID_KEY", /curve/);
  });
});

test.each(["shared", "sharded"])("16 threads in %s mode prove circuits small and large", async (mode) => {
  for (const circuit of [product, semaphore(2)]) {
    const prover = await proverFor(circuit.files, { settings: { mode, threads: 16 } });
    await expectSnarkjsToAccept(circuit, await prover.prove(circuit.input));
    await prover.dispose();
  }
});

/** The same key, with the entries of its matrices in another order. */
function withEntriesReordered(path) {
  const zkey = readFileSync(path);
  const [start, size] = [sectionOffset(zkey, 4) + 4, 44];
  const entries = Array.from({ length: zkey.readUInt32LE(start - 4) }, (_, i) =>
    Buffer.from(zkey.subarray(start + i * size, start + (i + 1) * size)),
  );
  // The multiplier is a prime above their number, so each entry gets a place of its own.
  entries.forEach((entry, i) => entry.copy(zkey, start + ((i * 1_000_003) % entries.length) * size));
  return zkey;
}

test.each([2, 5, 7])("%i shards prove, whatever the order of the matrices' entries", async (threads) => {
  for (const circuit of [silent, semaphore(2)]) {
    for (const zkey of [circuit.zkey, withEntriesReordered(circuit.zkey)]) {
      const prover = await proverFor({ ...circuit.files, zkey }, { settings: { mode: "sharded", threads } });
      await expectSnarkjsToAccept(circuit, await prover.prove(circuit.input));
      await prover.dispose();
    }
  }
});

test("a bad entry or point is refused by its number, whichever shard has it", async () => {
  const [circuit, settings] = [semaphore(2), { mode: "sharded", threads: 3 }];
  const clean = readFileSync(circuit.zkey);
  const entries = clean.readUInt32LE(sectionOffset(clean, 4));
  const faults = [
    ...[0, Math.ceil(entries / 3), entries - 1].map((entry) => [4, 4 + 44 * entry + 3, `entry ${entry} of`]),
    ...[0, 7, 20, 1000].map((point) => [8, 64 * point + 3, `point ${point} of the C query`]),
  ];
  for (const [section, offset, message] of faults) {
    const zkey = Buffer.from(clean);
    zkey[sectionOffset(zkey, section) + offset] ^= 1;
    await expectRefusal(proverFor({ zkey }, { settings }), "INVALID_KEY", new RegExp(message));
  }
});

test("we verify snarkjs's Semaphore proof, whose signals are ours", async () => {
  const circuit = semaphore(4);
  const theirs = await snarkjs.groth16.fullProve(circuit.input, circuit.wasm, circuit.zkey);
  expect(await verify(circuit.key(), theirs.publicSignals, theirs.proof)).toBe(true);
  const ours = await (await proverFor(circuit.files)).prove(circuit.input);
  expect(ours.publicSignals).toEqual(theirs.publicSignals);
  expect(Object.keys(ours.proof)).toEqual(Object.keys(theirs.proof));
});

test("without verification, a bad witness gives a proof that does not verify", async () => {
  const prover = await proverFor({ zkey: product.zkey });
  const { proof, publicSignals } = await prover.proveWitness(unsatisfyingWitness(), { verify: false });
  expect(await snarkjs.groth16.verify(product.key(), publicSignals, proof)).toBe(false);
});

test("a circuit that is not the key's is named", async () => {
  const prover = await proverFor({ zkey: product.zkey, wasm: silent.wasm });
  await expectRefusal(prover.prove(silent.input), "WITNESS_MISMATCH", /silent\.wasm/);
});

test("mistaken arguments are refused with the remedy", async () => {
  await expectRefusal(loadProver(product.zkey), "INVALID_ARGUMENT", /in an object/);
  await expectRefusal(loadProver(product.files, { signal: new AbortController() }), "INVALID_ARGUMENT", /AbortSignal/);
  const prover = await proverFor({ zkey: product.zkey });
  await expectRefusal(prover.prove(product.input), "INVALID_ARGUMENT", /wasm.*proveWitness/);
  for (const options of [{ threads: 0 }, { threads: 1.5 }, { threads: 65 }, { mode: "fast" }, { thread: 2 }, 4]) {
    expect(() => configure(options)).toThrow(expect.objectContaining({ code: "INVALID_ARGUMENT" }));
  }
  expect(() => configure({ memory64: "yes" })).toThrow(expect.objectContaining({ code: "INVALID_ARGUMENT" }));
});

// Keys and proofs from TaceoLabs/co-snarks and arkworks-rs/circom-compat, which are not part of this repository.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { loadProver, verify, wtns, zKey } from "frumious";
import * as snarkjs from "snarkjs";
import { describe, expect, test } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { readJson } from "../support/fixtures.mjs";
import { expectRefusal, expectSnarkjsToAccept, MODES, proverFor } from "../support/node.mjs";

const vectors = process.env.FRUMIOUS_VECTORS ?? join(root, "..", "shared", "vectors");
const present = existsSync(vectors);
if (!present) console.warn(`Skipped the public test vectors: there is no folder ${vectors}`);

const coSnarks = (name, file, curve = "bn254") => join(vectors, "co-snarks", "Groth16", curve, name, file);
const compat = (file) => join(vectors, "circom-compat", file);

const CASES = [
  ...["multiplier2", "poseidon"].map((name) => ({
    name,
    zkey: coSnarks(name, "circuit.zkey"),
    witness: coSnarks(name, "witness.wtns"),
    key: () => readJson(coSnarks(name, "verification_key.json")),
    signals: () => readJson(coSnarks(name, "public.json")),
  })),
  {
    name: "circom-compat",
    zkey: compat("test.zkey"),
    witness: coSnarks("multiplier2", "witness.wtns"),
    key: () => readJson(compat("verification_key.json")),
    signals: () => ["33"],
  },
];

describe.skipIf(!present)("public vectors", () => {
  describe.each(CASES)("$name", (vector) => {
    test.each(MODES)("snarkjs accepts our proof in $mode mode", async (settings) => {
      const result = await (await proverFor({ zkey: vector.zkey }, { settings })).proveWitness(vector.witness);
      expect(result.publicSignals).toEqual(vector.signals());
      await expectSnarkjsToAccept(vector, result);
    });

    test("we accept snarkjs's proof, and export the stored key", async () => {
      const { proof, publicSignals } = await snarkjs.groth16.prove(vector.zkey, vector.witness);
      expect(await verify(vector.key(), publicSignals, proof)).toBe(true);
      expect(await zKey.exportVerificationKey(vector.zkey)).toEqual(vector.key());
    });
  });

  test.each(CASES.slice(0, 2))(
    "the stored proof and witness of $name hold",
    async ({ name, key, signals, witness }) => {
      expect(await verify(key(), signals(), readJson(coSnarks(name, "circom.proof")))).toBe(true);
      expect(await wtns.check(coSnarks(name, "circuit.r1cs"), witness)).toBe(true);
    },
  );

  test("circom-compat's larger witness satisfies its constraints", async () => {
    expect(await wtns.check(compat("circuit2.r1cs"), compat("circuit2_js/witness.wtns"))).toBe(true);
  });

  test("a key on another curve is refused by name", async () => {
    const zkey = coSnarks("multiplier2", "circuit.zkey", "bls12_381");
    await expectRefusal(loadProver({ zkey }), "UNSUPPORTED_KEY", /circuit\.zkey.*(curve|BLS)/);
  });
});

// Keys and proofs from TaceoLabs/co-snarks and arkworks-rs/circom-compat.
import { join } from "node:path";
import { configure, verify, wtns, zKey } from "frumious";
import * as snarkjs from "snarkjs";
import { afterEach, describe, expect, test } from "vitest";
import { readJson } from "../support/fixtures.mjs";
import { expectRefusal, expectSnarkjsToAccept, MODES, proverFor } from "../support/node.mjs";
import { present, vectors } from "../support/vectors.mjs";

const compat = (file) => join(vectors, "circom-compat", file);

const CO_SNARKS = ["bn254/multiplier2", "bn254/poseidon", "bls12_381/multiplier2", "bls12_381/poseidon"].map((name) => {
  const at = (file) => join(vectors, "co-snarks", "Groth16", name, file);
  const [key, signals] = ["verification_key.json", "public.json"].map((file) => () => readJson(at(file)));
  return { name, at, zkey: at("circuit.zkey"), witness: at("witness.wtns"), key, signals };
});

const CASES = [
  ...CO_SNARKS,
  {
    name: "circom-compat",
    zkey: compat("test.zkey"),
    witness: CO_SNARKS[0].witness,
    key: () => readJson(compat("verification_key.json")),
    signals: () => ["33"],
  },
];

/** These keys have had no contribution. */
const FORGEABLE = ["bn254/poseidon", "circom-compat"];

describe.skipIf(!present)("public vectors", () => {
  afterEach(() => configure({}));

  describe.each(CASES)("$name", (vector) => {
    test.each(MODES)("snarkjs accepts our proof in $mode mode", async (settings) => {
      const result = await (await proverFor({ zkey: vector.zkey }, { settings })).proveWitness(vector.witness);
      expect(result.publicSignals).toEqual(vector.signals());
      await expectSnarkjsToAccept(vector, result);
    });

    test("we accept snarkjs's proof, and export the stored key", async () => {
      const { proof, publicSignals } = await snarkjs.groth16.prove(vector.zkey, vector.witness);
      if (FORGEABLE.includes(vector.name)) {
        await expectRefusal(verify(vector.key(), publicSignals, proof), "UNSAFE_KEY", /γ = δ/);
        configure({ insecureKeys: true });
      }
      expect(await verify(vector.key(), publicSignals, proof)).toBe(true);
      expect(await zKey.exportVerificationKey(vector.zkey)).toEqual(vector.key());
    });
  });

  test.each(CO_SNARKS)("the stored proof and witness of $name hold", async ({ name, at, key, signals, witness }) => {
    configure({ insecureKeys: FORGEABLE.includes(name) });
    expect(await verify(key(), signals(), readJson(at("circom.proof")))).toBe(true);
    expect(await wtns.check(at("circuit.r1cs"), witness)).toBe(true);
  });

  test("circom-compat's larger witness satisfies its constraints", async () => {
    expect(await wtns.check(compat("circuit2.r1cs"), compat("circuit2_js/witness.wtns"))).toBe(true);
  });
});

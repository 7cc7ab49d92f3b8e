// The Solidity verifiers, compiled by solc and run on an EVM. snarkjs's own are the peers for gas.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bn254 } from "@noble/curves/bn254.js";
import * as frumious from "frumious";
import * as snarkjs from "snarkjs";
import { describe, expect, test } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { bytesOf, container, CURVES, numberOf, r1csOf, sectionsOf, words } from "../support/ceremony.mjs";
import { deploy, wordsOf } from "../support/evm.mjs";
import { fixture, PLONK, product, Q, R, silent } from "../support/fixtures.mjs";
import { expectRefusal } from "../support/node.mjs";

const { zKey } = frumious;
const templatesIn = (folder) =>
  Object.fromEntries(
    ["groth16", "plonk"].map((name) => [name, readFileSync(join(root, folder, `verifier_${name}.sol.ejs`), "utf8")]),
  );
const [OURS, THEIRS] = [templatesIn("templates"), templatesIn("node_modules/snarkjs/templates")];

async function callData(protocol, zkey, wtns) {
  const { proof, publicSignals } = await frumious[protocol].prove(zkey, wtns);
  return wordsOf(await frumious[protocol].exportSolidityCallData(proof, publicSignals));
}

/** Twenty public signals, from 0 and 1 up to R - 1, and no constraint. */
async function manySignals(protocol) {
  const { 1: header, ...rest } = sectionsOf(r1csOf(R, 21, []));
  header.writeUInt32LE(20, 40);
  const [r1cs, { prepared }] = [container("r1cs", { 1: header, ...rest }), CURVES[0]];
  const values = [1n, 0n, 1n, ...Array.from({ length: 18 }, (_, i) => R - 1n - BigInt(i))];
  const wtns = container("wtns", {
    1: Buffer.concat([words(32), numberOf(R), words(21)]),
    2: Buffer.concat(values.map((value) => numberOf(value))),
  });
  if (protocol === "plonk") return { wtns, zkey: await bytesOf((to) => frumious.plonk.setup(r1cs, prepared, to)) };
  const first = await bytesOf((to) => zKey.newZKey(r1cs, prepared, to));
  return { wtns, zkey: await bytesOf((to) => zKey.contribute(first, to, "", "entropy")) };
}

describe.each([
  { protocol: "groth16", circuit: product, without: silent, coordinates: 8, proofWords: 8 },
  { protocol: "plonk", circuit: PLONK.product, without: PLONK.silent, coordinates: 18, proofWords: 24 },
])("$protocol", ({ protocol, circuit, without, coordinates, proofWords }) => {
  test("a valid proof passes, and no change to it does", async () => {
    const verifier = await deploy(await zKey.exportSolidityVerifier(circuit.zkey));
    const valid = await callData(protocol, circuit.zkey, circuit.wtns);
    const verdict = async (all) => (await verifier.call("verifyProof", all)).result;
    expect([verifier.warnings, await verdict(valid)]).toEqual([[], true]);
    for (const [index, word] of valid.entries()) {
      // Off the curve or a wrong number; then the same number, out of range.
      for (const other of [word ^ 1n, word + (index < coordinates ? Q : R)]) {
        expect(await verdict(valid.with(index, other)), `word ${index}`).toBe(false);
      }
    }
    for (const y of [1, coordinates - 1]) {
      expect(await verdict(valid.with(y, Q - valid[y])), "negated").toBe(false);
      expect(await verdict(valid.with(y, 0n).with(y - 1, 0n)), "infinity").toBe(false);
    }
    expect(await verdict(valid.map(() => 0n))).toBe(false);
  });

  test("it has snarkjs's signature, and costs no more to call or to deploy", async () => {
    for (const [{ zkey, wtns }, enabled] of [
      [circuit, false],
      [circuit, true],
      [await manySignals(protocol), true],
    ]) {
      const valid = await callData(protocol, zkey, wtns);
      const [ours, theirs] = await Promise.all(
        [OURS, THEIRS].map(async (templates) => {
          const verifier = await deploy(await zKey.exportSolidityVerifier(zkey, templates), { optimizer: { enabled } });
          return { ...verifier, ...(await verifier.call("verifyProof", valid)) };
        }),
      );
      expect([ours.result, theirs.result, ours.signatures]).toEqual([true, true, theirs.signatures]);
      expect(ours.gas).toBeLessThanOrEqual(theirs.gas);
      expect(ours.deploymentGas).toBeLessThanOrEqual(theirs.deploymentGas);
    }
  });

  test("without public signals it takes an empty array, also through solc's IR", async () => {
    const settings = { viaIR: true, optimizer: { enabled: true } };
    const verifier = await deploy(await zKey.exportSolidityVerifier(without.zkey), settings);
    const proof = await callData(protocol, without.zkey, without.wtns);
    const verdict = async (...all) => (await verifier.call("verifyProof", all)).result;
    const offset = 32 * proofWords + 32;
    expect(await verdict(proof, offset, 0)).toBe(true);
    expect(await verdict(proof, offset, 1, 0)).toBe(false);
    expect(await verdict(proof.with(1, Q - proof[1]), offset, 0)).toBe(false);
  });

  test("each library renders the other's template alike", async () => {
    for (const templates of [OURS, THEIRS]) {
      const expected = await snarkjs.zKey.exportSolidityVerifier(circuit.zkey, templates);
      expect(await zKey.exportSolidityVerifier(circuit.zkey, templates)).toBe(expected);
    }
  });
});

test("a B of the curve but outside the subgroup fails", async () => {
  const { Fp2 } = bn254.fields;
  const root = (c0) => {
    try {
      return Fp2.sqrt(Fp2.add(Fp2.pow({ c0, c1: 0n }, 3n), bn254.G2.Point.CURVE().b));
    } catch {
      return undefined;
    }
  };
  const x = [1n, 2n, 3n, 4n, 5n].find(root);
  const stray = (await callData("groth16", product.zkey, product.wtns)).toSpliced(2, 4, 0n, x, root(x).c1, root(x).c0);
  const verifier = await deploy(await zKey.exportSolidityVerifier(product.zkey));
  expect((await verifier.call("verifyProof", stray)).result).toBe(false);
});

test("a key under which anyone can forge gets no verifier, unless that is asked for", async () => {
  const withBeta1 = await bytesOf((to) => zKey.newZKey(product.r1cs, fixture("uncontributed.ptau"), to));
  const contributed = await bytesOf((to) => zKey.contribute(withBeta1, to, "", "entropy"));
  for (const zkey of [fixture("product-fresh.zkey"), contributed, fixture("uncontributed-plonk.zkey")]) {
    frumious.configure({});
    await expectRefusal(zKey.exportSolidityVerifier(zkey), "UNSAFE_KEY");
    frumious.configure({ insecureKeys: true });
    expect(await zKey.exportSolidityVerifier(zkey)).toContain("function verifyProof");
  }
  frumious.configure({});
});

test("BLS12-381 needs a template of one's own, and a broken template is named", async () => {
  await expectRefusal(zKey.exportSolidityVerifier(PLONK.bls.zkey), "UNSUPPORTED_KEY", /bn128/);
  expect(await zKey.exportSolidityVerifier(PLONK.bls.zkey, { plonk: "<%= curve %>" })).toBe("bls12381");
  await expectRefusal(zKey.exportSolidityVerifier(product.zkey, { plonk: "" }), "INVALID_ARGUMENT", /groth16/);
  await expectRefusal(
    zKey.exportSolidityVerifier(product.zkey, { groth16: "<%= x %>" }),
    "INVALID_ARGUMENT",
    /x is not/,
  );
});

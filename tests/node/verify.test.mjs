import { verify } from "frumious";
import * as snarkjs from "snarkjs";
import { beforeAll, expect, test } from "vitest";
import { buses, PLONK, product, Q, R } from "../support/fixtures.mjs";
import { expectRefusal } from "../support/node.mjs";

let key, proof, publicSignals;
beforeAll(async () => {
  key = product.key();
  ({ proof, publicSignals } = await snarkjs.groth16.prove(product.zkey, product.wtns));
});

const plus = (number, amount) => String(BigInt(number) + amount);
const mapNumbers = (json, change) =>
  Array.isArray(json) ? json.map((item) => mapNumbers(item, change)) : change(json);

test("accepts snarkjs's proof in each notation that snarkjs accepts", async () => {
  for (const spell of [String, BigInt, (number) => `0x${BigInt(number).toString(16)}`]) {
    const [pi_a, pi_b, pi_c] = mapNumbers([proof.pi_a, proof.pi_b, proof.pi_c], spell);
    expect(await verify(key, publicSignals.map(spell), { pi_a, pi_b, pi_c })).toBe(true);
  }
  const affine = { pi_a: proof.pi_a.slice(0, 2), pi_b: proof.pi_b.slice(0, 2), pi_c: proof.pi_c.slice(0, 2) };
  expect(await verify({ ...key, curve: "BN-254" }, publicSignals.map(Number), affine)).toBe(true);
});

test("is false for signals that are changed, missing, extra or out of range", async () => {
  const [first, second] = publicSignals;
  const cases = [
    [plus(first, 1n), second],
    [second, first],
    [first],
    [first, second, "0"],
    [plus(first, R), second],
    [plus(first, -R), second],
    [plus(first, 2n ** 256n), second],
  ];
  for (const signals of cases) expect(await verify(key, signals, proof), String(signals)).toBe(false);
  expect(await verify(buses.key(), [first], proof)).toBe(false);
});

test("is false for a tampered point", async () => {
  const [x, y] = proof.pi_a;
  const changes = {
    negated: { pi_a: [x, String(Q - BigInt(y)), "1"] },
    swapped: { pi_a: proof.pi_c, pi_c: proof.pi_a },
    "off the curve": { pi_a: [x, plus(y, 1n), "1"] },
    "off the twist": { pi_b: [proof.pi_b[0], proof.pi_b[0], ["1", "0"]] },
    "plus q": { pi_a: [plus(x, Q), y, "1"] },
    "plus 2^256": { pi_a: [plus(x, 2n ** 256n), y, "1"] },
    "third coordinate 2": { pi_a: [x, y, "2"] },
    "third coordinate 0": { pi_a: [x, y, "0"] },
    "third coordinate 1 + u": { pi_b: [...proof.pi_b.slice(0, 2), ["1", "1"]] },
    infinity: { pi_c: ["0", "1", "0"] },
    origin: { pi_c: ["0", "0", "1"] },
  };
  for (const [name, change] of Object.entries(changes)) {
    expect(await verify(key, publicSignals, { ...proof, ...change }), name).toBe(false);
  }
});

test("is false for a point of the twist outside its subgroup", async () => {
  const { F2, G2 } = await snarkjs.curves.getCurveFromName("bn128");
  const rightSide = (x) => F2.add(F2.mul(F2.square(x), x), G2.b);
  const x = [1n, 2n, 3n, 4n, 5n, 6n].map((c0) => F2.fromObject([c0, 0n])).find((each) => F2.isSquare(rightSide(each)));
  const outsider = G2.fromObject([F2.toObject(x), F2.toObject(F2.sqrt(rightSide(x))), [1n, 0n]]);
  const torsion = G2.timesScalar(outsider, R);
  expect([G2.isValid(outsider), G2.isZero(torsion)]).toEqual([true, false]);

  const spiked = G2.toAffine(G2.add(G2.fromObject(mapNumbers(proof.pi_b, BigInt)), torsion));
  expect(await verify(key, publicSignals, { ...proof, pi_b: G2.toObject(spiked) })).toBe(false);
});

test("names an argument that is not what it should be", async () => {
  await expectRefusal(verify(key, proof, publicSignals), "INVALID_PROOF", /is a proof.*right order/);
  await expectRefusal(verify(proof, publicSignals, key), "INVALID_KEY", /is a proof.*right order/);
  await expectRefusal(verify("verification_key.json", publicSignals, proof), "INVALID_KEY", /parsed JSON/);
  await expectRefusal(verify(key, publicSignals, { proof, publicSignals }), "INVALID_PROOF", /separately/);
  await expectRefusal(verify(key, publicSignals, null), "INVALID_PROOF", /Null/);
  await expectRefusal(verify(key, publicSignals, { ...proof, pi_b: proof.pi_a }), "INVALID_PROOF", /pi_b is not a G2/);
  await expectRefusal(verify(key, ["", "3"], proof), "INVALID_PROOF", /entry 0/);
  await expectRefusal(verify(key, [2 ** 60, 3], proof), "INVALID_PROOF", /2\^53/);
});

test("whatever protocol a proof claims, the outcome is a verdict or INVALID_PROOF", async () => {
  expect(await verify(key, publicSignals, { ...proof, protocol: "fflonk" })).toBe(true);
  expect(await verify(key, ["1", "3"], { ...proof, protocol: "fflonk", curve: 7 })).toBe(false);
  await expectRefusal(verify(key, publicSignals, { protocol: "fflonk", polynomials: {} }), "INVALID_PROOF", /FFLONK/);
  await expectRefusal(verify(PLONK.product.key(), publicSignals, { protocol: "fflonk" }), "INVALID_PROOF");
  await expectRefusal(verify(key, ["1".repeat(5000), "3"], proof), "INVALID_PROOF", /longer/);
});

test("counts the public signals before it reads any", async () => {
  const unreadable = new Proxy(new Array(1e6), {
    get: (list, name) => (name === "length" ? list.length : expect.fail()),
  });
  expect(await verify(key, unreadable, proof)).toBe(false);
});

test("refuses a key that is corrupt or foreign", async () => {
  const refuses = (change, ...refusal) =>
    expectRefusal(verify({ ...key, ...change }, publicSignals, proof), ...refusal);
  await refuses({ vk_alpha_1: ["1", "3", "1"] }, "INVALID_KEY", /^The verification key/);
  await refuses({ IC: key.IC.slice(1) }, "INVALID_KEY", /nPublic/);
  await refuses({ curve: "bw6761" }, "UNSUPPORTED_KEY", /bw6761/);
  await expectRefusal(verify({ protocol: "fflonk" }, publicSignals, proof), "UNSUPPORTED_KEY", /FFLONK.*snarkjs/);
});

// EIP-2537's products on BLS12-381, and Penumbra's output circuit on BLS12-377, from TaceoLabs/co-snarks.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { configure, setup, wtns } from "frumious";
import * as arkworks from "frumious/arkworks";
import { loadBases } from "frumious/msm";
import { describe, expect, onTestFinished, test } from "vitest";
import { arkworksAccepts, arkworksSetup } from "../support/arkworks.mjs";
import { readJson } from "../support/fixtures.mjs";
import { expectRefusal, proverFor, scratchFolder } from "../support/node.mjs";
import { present, vectors } from "../support/vectors.mjs";
import { CURVES, littleEndian } from "../support/weierstrass.mjs";

/** A coordinate is 128 hex digits, and a scalar 64. */
function decodePoint(hex) {
  const [a, b, c, d] = hex.match(/.{128}/g).map((digits) => BigInt(`0x${digits}`));
  if (/^0+$/.test(hex)) return null;
  return c === undefined ? { x: a, y: b } : { x: [a, b], y: [c, d] };
}

function decodeInput(hex, degree) {
  const terms = hex.match(new RegExp(`.{${256 * degree + 64}}`, "g"));
  return {
    points: terms.map((term) => decodePoint(term.slice(0, -64))),
    scalars: terms.map((term) => BigInt(`0x${term.slice(-64)}`)),
  };
}

const eip2537 = (file) => readJson(join(vectors, "eip-2537", `${file}.json`));

describe.skipIf(!present)("EIP-2537", () => {
  test.each([
    ["mul_G1_bls", 1],
    ["msm_G1_bls.subset", 1],
    ["mul_G2_bls", 2],
    ["multiexp_G2_bls", 2],
  ])("%s", async (file, degree) => {
    configure({ threads: 1 });
    const cases = eip2537(file).map(({ Input, Expected, Name }) => ({ ...decodeInput(Input, degree), Expected, Name }));
    // One set of bases serves every case, with zero for the other cases' scalars.
    for (const coordinates of ["affine", "xyzz"]) {
      const bases = await loadBases(
        `bls12-381/g${degree}`,
        cases.flatMap(({ points }) => points),
        { coordinates },
      );
      onTestFinished(() => bases.dispose());
      for (const wanted of cases) {
        const scalars = cases.flatMap((each) => each.scalars.map((scalar) => (each === wanted ? scalar : 0n)));
        expect(await bases.msm(scalars), wanted.Name).toEqual(decodePoint(wanted.Expected));
      }
    }
  });

  test.each([1, 2])("the bad points of G%i are refused", async (degree) => {
    // The other cases are of the precompile's framing, which this API does not have.
    const cases = eip2537(`fail-msm_G${degree}_bls`).filter(
      ({ ExpectedError }) => ExpectedError !== "invalid input length",
    );
    expect(cases).toHaveLength(5);
    for (const { Input } of cases)
      await expectRefusal(loadBases(`bls12-381/g${degree}`, decodeInput(Input, degree).points), "INVALID_POINT");
  });
});

const word = (number, width = 4) => littleEndian(BigInt(number), width);

function container(magic, version, sections) {
  const bodies = sections.map((parts) => Buffer.concat(parts));
  const framed = bodies.flatMap((body, index) => [word(index + 1), word(body.length, 8), body]);
  return Buffer.concat([Buffer.from(magic), word(version), word(bodies.length), ...framed]);
}

/** An arkworks matrix, as each row's encoding in an .r1cs file. */
function rowsOf(matrix) {
  let offset = 8;
  const take = (length) => matrix.subarray(offset, (offset += length));
  return Array.from({ length: matrix.readUInt32LE(0) }, () => {
    const terms = Array.from({ length: take(8).readUInt32LE(0) }, () => [take(32), take(8).subarray(0, 4)].reverse());
    return Buffer.concat([word(terms.length), ...terms.flat()]);
  });
}

/** The vector's matrices and values, as circom would have written them. It has 2 public inputs. */
function penumbra() {
  const read = (name) => readFileSync(join(vectors, "co-snarks", "Groth16", "bls12_377", "penumbra_output", name));
  const [a, b, c] = ["a.bin", "b.bin", "c.bin"].map((name) => rowsOf(read(name)));
  const values = read("witness.wtns").subarray(76);
  const field = [word(32), word(CURVES.bls12377.r, 32), word(values.length / 32)];
  const r1cs = join(scratchFolder(), "output.r1cs");
  const header = [...field, word(0), word(2), word(0), word(0, 8), word(a.length)];
  writeFileSync(r1cs, container("r1cs", 1, [header, a.flatMap((row, i) => [row, b[i], c[i]])]));
  return { r1cs, witness: container("wtns", 2, [field, [values]]) };
}

describe.skipIf(!present)("Penumbra's output circuit", () => {
  test("ark-groth16 accepts a proof from our key", async () => {
    configure({});
    const { r1cs, witness } = penumbra();
    expect(await wtns.check(r1cs, witness)).toBe(true);
    const prover = await proverFor({ zkey: await setup(r1cs) });
    expect(await arkworksAccepts(prover.verificationKey, await prover.proveWitness(witness))).toBe(true);
  });

  test("and one from its own", async () => {
    const { r1cs, witness } = penumbra();
    const { provingKey, verifyingKey } = arkworksSetup("bls12377", r1cs);
    const prover = await arkworks.loadProver({ provingKey, r1cs });
    onTestFinished(() => prover.dispose());
    expect(await arkworksAccepts(verifyingKey, await prover.proveWitness(witness))).toBe(true);
  });
});

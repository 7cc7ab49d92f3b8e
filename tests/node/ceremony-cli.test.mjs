// The commands of a ceremony. The manual's examples run them under their full names.
import { spawnSync } from "node:child_process";
import { createCipheriv, createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bn254 } from "@noble/curves/bn254.js";
import * as snarkjs from "snarkjs";
import { expect, test } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { BEACON, numberOf, sectionsOf } from "../support/ceremony.mjs";
import { fixture, PLONK, product, Q, R } from "../support/fixtures.mjs";
import { cliPath, scratchFolder } from "../support/node.mjs";

const ENTROPY = "correct-horse-battery";

/** A folder with snarkjs's default file names, and a way to run a command line in it. */
function workplace() {
  const cwd = scratchFolder();
  cpSync(product.r1cs, join(cwd, "circuit.r1cs"));
  cpSync(fixture("final.ptau"), join(cwd, "powersoftau.ptau"));
  const run = (line, { flags = [], ...options } = {}) => {
    const args = [...flags, cliPath, "--threads=2", ...line.split(" ")];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      cwd,
      encoding: "utf8",
      input: "",
      ...options,
    });
    return { status, text: stdout + stderr };
  };
  return { cwd, run, read: (name) => readFileSync(join(cwd, name)) };
}

test("snarkjs's aliases, options and default names", async () => {
  const { cwd, run, read } = workplace();
  for (const line of [
    "ptn BN128 2",
    `ptc powersOfTau2_0000.ptau 1.ptau -n=Ada -e=${ENTROPY}`,
    `ptb 1.ptau 2.ptau ${BEACON.join(" ")} -name=last`,
    "pt2 2.ptau my.final.ptau",
    "ptt my.final.ptau",
    "zkn",
    "zkey new circuit.r1cs powersoftau.ptau again.zkey",
    "zkc circuit_0000.zkey 1.zkey --name=Ada",
    `zkb 1.zkey circuit_final.zkey ${BEACON.join(" ")}`,
    ...["zkvi", "zkej", "zkesv", "pks"],
  ]) {
    const outcome = run(line, { input: `${ENTROPY}\n` });
    expect(outcome, line).toEqual({ status: 0, text: expect.not.stringContaining(ENTROPY) });
  }
  expect(run("ptv my.final_01.ptau")).toEqual({ status: 0, text: expect.stringMatching(/#2 "last".*#1 "Ada".*Ok!/s) });
  expect(run("zkey verify")).toEqual({ status: 0, text: expect.stringMatching(/#1 "Ada".*ZKey Ok!/s) });
  expect(read("circuit_0000.zkey")).toEqual(readFileSync(fixture("product-fresh.zkey")));
  expect(read("circuit.zkey")).toEqual(readFileSync(PLONK.product.zkey));
  const json = await snarkjs.zKey.exportJson(join(cwd, "circuit_final.zkey"));
  expect(read("circuit_final.zkey.json").toString()).toBe(JSON.stringify(json, null, 1));
  expect(read("verifier.sol").toString()).toContain("contract Groth16Verifier");
});

test("a command that has not done its job fails, and loses no file", () => {
  const { cwd, run, read } = workplace();
  cpSync(fixture("product-fresh.zkey"), join(cwd, "0.zkey"));
  writeFileSync(join(cwd, "bad.zkey"), read("0.zkey").fill(1, 1000, 1001));
  const before = readdirSync(cwd).map((name) => [name, read(name)]);
  for (const [line, status, message] of [
    ["zkv circuit.r1cs powersoftau.ptau bad.zkey", 1, /Section \d is not/],
    [`ptv ${fixture("0.ptau")}`, 1, /no contribution/],
    ["zkesv 0.zkey", 1, /UNSAFE_KEY/],
    [`zkc 0.zkey 0.zkey -e=${ENTROPY}`, 1, /WRITE_FAILED/],
    [`zkc 0.zkey powersoftau.ptau -e=${ENTROPY}`, 1, /WRITE_FAILED/],
    ["pt2 powersoftau.ptau ./powersoftau.ptau", 1, /WRITE_FAILED/],
    ["ptn bn128 ten", 1, /from 1 to 28/],
    [`zkc 0.zkey -e=${ENTROPY}`, 99, /circuit_new.zkey/],
    [`zkc 0.zkey -e ${ENTROPY}`, 99, /circuit_new.zkey|=/],
    ["ptec powersoftau.ptau", 1, /UNSUPPORTED_FEATURE/],
  ]) {
    const outcome = run(line);
    expect(outcome, line).toEqual({ status, text: expect.stringMatching(message) });
    expect(outcome.text).not.toContain(ENTROPY);
  }
  expect(readdirSync(cwd).map((name) => [name, read(name)])).toEqual(before);
});

/** The first scalar that a beacon gives, as it is drawn: in Montgomery form. */
function drawnFromBeacon() {
  let hash = Buffer.from(BEACON[0], "hex");
  for (let round = 0; round < 2 ** BEACON[1]; round++) hash = createHash("sha256").update(hash).digest();
  const stream = createCipheriv("chacha20", hash.swap32(), Buffer.alloc(16));
  for (;;) {
    const words = stream.update(Buffer.alloc(32)).swap32().swap64().reverse();
    const value = BigInt.asUintN(254, BigInt(`0x${words.toString("hex")}`));
    if (value < R) return value;
  }
}

test("a contribution leaves neither its secret nor the entropy in memory", () => {
  const [{ run, read }, { Fr }, drawn] = [workplace(), bn254.fields, drawnFromBeacon()];
  const secret = Fr.div(drawn, Fr.create(2n ** 256n));
  const forms = Object.entries({ drawn, secret, inverse: Fr.inv(secret), modulus: R });
  const seek = Object.fromEntries(forms.map(([name, value]) => [name, numberOf(value).toString("hex")]));
  const options = {
    flags: ["--require", join(root, "tests/support/scan-memory.cjs")],
    env: { ...process.env, SEEK: JSON.stringify({ ...seek, entropy: Buffer.from(ENTROPY).toString("hex") }) },
  };
  for (const line of [
    `zkb ${fixture("product-fresh.zkey")} 1.zkey ${BEACON.join(" ")}`,
    `ptb ${fixture("0.ptau")} 1.ptau ${BEACON.join(" ")}`,
    `zkc 1.zkey 2.zkey -e=${ENTROPY}`,
  ]) {
    // The modulus shows that the search sees the memory.
    expect(run(line, options).text, line).toContain("found: modulus.");
  }
  // And delta shows that this was the secret.
  const storedX = numberOf((bn254.G1.Point.BASE.multiply(secret).toAffine().x << 256n) % Q);
  expect(sectionsOf(read("1.zkey"))[2].includes(storedX)).toBe(true);
});

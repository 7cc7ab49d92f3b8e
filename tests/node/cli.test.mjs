import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { findProgram, root } from "../../scripts/lib/shell.mjs";
import { fixture, PLONK, product, R, readJson, silent } from "../support/fixtures.mjs";
import { cliPath, execute, expectSnarkjsToAccept, scratchFolder } from "../support/node.mjs";

const SILENT_SUCCESS = { code: 0, stdout: "", stderr: "" };

let folder;
const at = (name) => join(folder, name);
const cli = (...args) => execute(process.execPath, [cliPath, ...args], { cwd: folder });
const proofIn = (proof = "proof.json", signals = "public.json") => ({
  proof: readJson(at(proof)),
  publicSignals: readJson(at(signals)),
});

beforeEach(() => {
  folder = scratchFolder();
  const defaults = {
    "circuit_final.zkey": product.zkey,
    "circuit.wasm": product.wasm,
    "circuit.r1cs": product.r1cs,
    "input.json": fixture("product.input.json"),
    "verification_key.json": product.keyPath,
  };
  for (const [name, source] of Object.entries(defaults)) copyFileSync(source, at(name));
});

test("every command works on its default file names, and writes what snarkjs writes", async () => {
  const quiet = ["wtns calculate", "wtns export json", "groth16 prove", "zkey export verificationkey"];
  for (const command of quiet) expect(await cli(...command.split(" ")), command).toEqual(SILENT_SUCCESS);
  await expectSnarkjsToAccept(product, proofIn());
  expect(await cli("groth16", "verify")).toMatchObject({ code: 0, stdout: expect.stringContaining("OK!") });
  expect(await cli("wtns", "check")).toMatchObject({ code: 0, stdout: expect.stringContaining("WITNESS IS CORRECT") });

  const theirs = (...args) => execute(join(root, "node_modules/.bin/snarkjs"), args, { cwd: folder });
  await theirs("wej", product.wtns, "their-witness.json");
  await theirs("zkev", product.zkey, "their-key.json");
  expect(readFileSync(at("witness.wtns"))).toEqual(readFileSync(product.wtns));
  expect(readFileSync(at("witness.json"), "utf8")).toBe(readFileSync(at("their-witness.json"), "utf8"));
  expect(readFileSync(at("circuit_vk.json"), "utf8")).toBe(readFileSync(at("their-key.json"), "utf8"));
  expect(await cli("zkey", "export", "soliditycalldata")).toEqual(await theirs("zkesc"));
});

test("aliases work in any case, with options anywhere", async () => {
  expect(await cli("--threads", "3", "G16F", "input.json", "circuit.wasm", product.zkey, "a.json", "b.json")).toEqual(
    SILENT_SUCCESS,
  );
  await expectSnarkjsToAccept(product, proofIn("a.json", "b.json"));
  expect(await cli("zksnark", "--threads=1", "Proof", product.zkey, product.wtns)).toEqual(SILENT_SUCCESS);
  expect(await cli("verify", "--colour")).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/"colour" is unknown/),
  });
});

test("exit codes tell a failed check from a mistaken command", async () => {
  await cli("g16f");
  writeFileSync(at("public.json"), '["64", "3"]');
  expect(await cli("g16v")).toMatchObject({ code: 1, stdout: expect.stringContaining("Invalid proof") });
  const cases = [
    ["", 99, /Usage/],
    ["groth16 frobnicate", 99, /no command/],
    ["g16v a b c d", 99, /Too many/],
    ["--help", 0, /wtns export json/],
    ["groth16 prove --help", 0, /\[circuit_final\.zkey\] \[witness\.wtns\]/],
    ["--version", 0, /^\d+\.\d+\.\d+/],
    ["g16f --threads none", 1, /threads/],
    ["powersoftau export challenge", 1, /snarkjs/],
    ["zkey export bellman", 1, /snarkjs/],
    ["g16p", 1, /"witness\.wtns" cannot be read/],
    ["g16f circuit.wasm input.json", 1, /right order/],
    ["g16v verification_key.json proof.json public.json", 1, /"proof\.json".*right order/],
  ];
  for (const [line, expected, message] of cases) {
    const { code, stdout, stderr } = await cli(...line.split(" ").filter(Boolean));
    expect({ code, text: stdout + stderr }, line).toEqual({ code: expected, text: expect.stringMatching(message) });
  }
});

test("a failure leaves the outputs untouched", async () => {
  writeFileSync(at("proof.json"), "before");
  const before = readdirSync(folder);
  const failures = [
    [silent.wtns],
    [product.wtns, "proof.json", "absent/public.json"],
    [product.wtns, "proof.json", "./proof.json"],
    [product.wtns, "proof.json", "circuit_final.zkey"],
    [product.wtns, "proof.json", "."],
  ];
  for (const args of failures) expect((await cli("g16p", "circuit_final.zkey", ...args)).code, String(args)).toBe(1);
  expect([readdirSync(folder), readFileSync(at("proof.json"), "utf8")]).toEqual([before, "before"]);
});

test("reads from a pipe and writes to one", async () => {
  const line = `cat input.json | "$0" "$1" g16f /dev/stdin circuit.wasm circuit_final.zkey proof.json /dev/stdout | cat`;
  const { stdout } = await execute("sh", ["-c", line, process.execPath, cliPath], { cwd: folder });
  expect(JSON.parse(stdout)).toEqual(["63", "3"]);
});

test("reads big integers exactly, after a byte-order mark and with CRLF", async () => {
  const a = 2n ** 200n + 1n;
  writeFileSync(
    at("input.json"),
    `\ufeff{\r\n"a": ${a},\r\n"b": [["0x10", -1, true], [1e3, 2.0, 0]],\r\n"flag": false\r\n}\r\n`,
  );
  expect(await cli("g16f")).toEqual(SILENT_SUCCESS);
  expect(proofIn().publicSignals).toEqual([String((a * 1018n) % R), String(a)]);
});

test("a bad input file is named, with the place, and without its values", async () => {
  const cases = [
    ['{\n"a": 8675309,\n}', /line 3, column 1/],
    ['{"a": 0x8675309}', /line 1, column 8.*double quotes/],
    ['{"a": 8675309', /cut short/],
    ['{"a": 8675309, "a": 1}', /two different values/],
    ['{"a": 8.675309e+25}', /"a".*2\^53/],
    ['{"a": 8675309.0000000000000000001}', /"a" is not a whole number/],
    ['{"a": 8675309}', /missing/],
    [Buffer.from('\ufeff{"a": 8675309}', "utf16le"), /UTF-8/],
    ["[".repeat(200_000), /nested/],
  ];
  for (const [text, message] of cases) {
    writeFileSync(at("input.json"), text);
    const { code, stderr } = await cli("wc");
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(message) });
    expect(stderr).toContain('"input.json"');
    expect(stderr).not.toMatch(/675309/);
  }
  expect(existsSync(at("witness.wtns"))).toBe(false);
});

test("--verbose asks for the circuit's log", async () => {
  expect((await cli("wc", "-v")).stderr).toContain("the sum is 21");
});

// util-linux's `script` runs a command on a terminal.
test.skipIf(process.platform !== "linux" || !findProgram(["script"]))(
  "draws a progress bar on a terminal",
  async () => {
    const env = { ...process.env, NODE: process.execPath, CLI: cliPath };
    const { code, stdout } = await execute("script", ["-qec", '"$NODE" "$CLI" g16f', "/dev/null"], {
      cwd: folder,
      env,
    });
    expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/░+ \d+%/) });
  },
);

test("the plonk commands work on their default names and aliases, and write what snarkjs writes", async () => {
  const theirs = (...args) => execute(join(root, "node_modules/.bin/snarkjs"), args, { cwd: folder });
  copyFileSync(PLONK.product.zkey, at("circuit.zkey"));
  copyFileSync(product.wtns, at("witness.wtns"));
  expect(await cli("zkev", "circuit.zkey", "verification_key.json")).toEqual(SILENT_SUCCESS);
  expect(readFileSync(at("verification_key.json"), "utf8")).toBe(readFileSync(PLONK.product.keyPath, "utf8"));
  for (const [prove, verify] of [
    ["plonk prove", "pkv"],
    ["PKF", "plonk verify"],
    ["pkp", "pkv"],
  ]) {
    rmSync(at("proof.json"), { force: true });
    expect(await cli(...prove.split(" ")), prove).toEqual(SILENT_SUCCESS);
    expect(await cli(...verify.split(" "))).toMatchObject({ code: 0, stdout: expect.stringContaining("OK!") });
  }
  expect(await theirs("pkv")).toMatchObject({ code: 0, stdout: expect.stringContaining("OK!") });
  expect(await cli("zkesc")).toEqual(await theirs("zkesc"));

  writeFileSync(at("public.json"), '["64", "3"]');
  expect(await cli("pkv")).toMatchObject({ code: 1, stdout: expect.stringContaining("Invalid Proof") });
  const refusals = [
    ["g16p circuit.zkey", /"circuit\.zkey" is for PLONK, not Groth16\. Use plonk/],
    ["pkp circuit_final.zkey", /is for Groth16, not PLONK\. Use groth16/],
    ["g16v", /"verification_key\.json" is a verification key for PLONK/],
    ["fflonk setup", /snarkjs/],
  ];
  for (const [line, message] of refusals) {
    expect(await cli(...line.split(" ")), line).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  }
});

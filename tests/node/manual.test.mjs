// Every example of the README and the manual runs, in a folder with the files that it names.
// Those in Rust are doctests, and the cargo commands run in native.test.mjs.
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as snarkjs from "snarkjs";
import { expect, test } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { arkworksSetup } from "../support/arkworks.mjs";
import { fixture, manual } from "../support/fixtures.mjs";
import { examples, PAGES } from "../support/manual.mjs";
import { cliPath, execute, scratchFolder } from "../support/node.mjs";

const sha256 = (path) => createHash("sha256").update(readFileSync(path)).digest("hex");

/** What a fragment takes from the text around it. Its own declarations hide these. */
const CONTEXT = `import * as frumious from "frumious";
  import assert from "node:assert";
  const [input, signal, onProgress] = [${JSON.stringify(manual.input)}, new AbortController().signal, () => {}];
  await frumious.groth16.fullProve(input, "circuit.wasm", "circuit.zkey").catch(() => undefined);
  const prover = await frumious.loadProver({ zkey: "circuit.zkey", wasm: "circuit.wasm" });
  Object.assign(globalThis, frumious, { assert, input, signal, onProgress, prover });`;

async function folderFor(page, code) {
  const folder = scratchFolder();
  const at = (name) => join(folder, name);
  for (const kind of ["zkey", "wasm", "r1cs", "wtns"]) cpSync(manual[kind], at(`circuit.${kind}`));
  if (page === "docs/plonk.md") await snarkjs.plonk.setup(manual.r1cs, fixture("final.ptau"), at("circuit.zkey"));
  if (code.includes("pk.bin")) cpSync(arkworksSetup("bn128", manual.r1cs).provingKey, at("pk.bin"));
  cpSync(manual.keyPath, at("verification_key.json"));
  cpSync(fixture("manual.input.json"), at("input.json"));
  cpSync(fixture("final.ptau"), at("powers.ptau"));
  cpSync(fixture("trusted_setup.txt"), at("trusted_setup.txt"));
  cpSync(manual.wasm, at("keys/main.wasm"));
  writeFileSync(at("keys/main.zkey.0"), readFileSync(manual.zkey).subarray(0, 999));
  writeFileSync(at("keys/main.zkey.1"), readFileSync(manual.zkey).subarray(999));
  mkdirSync(at("node_modules"));
  symlinkSync(root, at("node_modules/frumious"));
  symlinkSync(join(root, "node_modules/@paulmillr"), at("node_modules/@paulmillr"));
  if (code.startsWith("frumious setup")) rmSync(at("circuit.zkey"));
  return folder;
}

test.each(examples("js"))("$page, line $line", async ({ page, code }) => {
  const cwd = await folderFor(page, code);
  const checked = code
    .replace(/^(.*); \/\/ true$/gm, "assert.strictEqual($1, true);")
    .replaceAll('"/keys/', '"keys/')
    .replace(/(zkey|wasm): "\w+…"/g, (_, kind) => `${kind}: "${sha256(manual[kind])}"`);
  writeFileSync(join(cwd, "context.mjs"), CONTEXT);
  writeFileSync(join(cwd, "example.mjs"), checked);
  const outcome = await execute(process.execPath, ["--import=./context.mjs", "example.mjs"], { cwd });
  expect(outcome).toMatchObject({ code: 0, stderr: "" });
});

const commands = examples("sh").filter(({ code }) => /^(npx )?frumious /.test(code));

test.each(commands)("$page, line $line", async ({ page, code }) => {
  const cwd = await folderFor(page, code);
  for (const line of code.trim().split("\n")) {
    const outcome = await execute(process.execPath, [cliPath, ...line.split("frumious ")[1].split(" ")], { cwd });
    expect(outcome, line).toMatchObject({ code: 0 });
  }
});

test.each(examples("circom"))("$page, line $line", async ({ code }) => {
  const cwd = scratchFolder();
  cpSync(join(root, "circuits"), join(cwd, "node_modules/frumious/circuits"), { recursive: true });
  writeFileSync(join(cwd, "main.circom"), code);
  const flags = ["--prime", "bls12381", "--O2", "-l", "node_modules"];
  const outcome = await execute(join(root, "node_modules/.bin/circom2"), ["main.circom", ...flags], { cwd });
  expect(outcome).toMatchObject({ code: 0, stdout: expect.stringMatching(/Everything went okay/) });
});

test("every link within the manual leads to a page and a heading", () => {
  const anchor = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .trim()
      .replaceAll(" ", "-");
  const broken = PAGES.flatMap((page) =>
    [...readFileSync(join(root, page), "utf8").matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, path, wanted]) => {
        const text = readFileSync(path ? join(root, page, "..", path) : join(root, page), "utf8");
        return (
          wanted &&
          !text
            .match(/^#+ .*/gm)
            .map(anchor)
            .includes(wanted)
        );
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

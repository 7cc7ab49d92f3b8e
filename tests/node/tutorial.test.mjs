// The tutorial, whose steps build on each other, from its first block to its last.
import { execSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { deploy } from "../support/evm.mjs";
import { examples, TUTORIAL } from "../support/manual.mjs";
import { cliPath, execute, scratchFolder } from "../support/node.mjs";

const blocks = (language) => examples(language, [TUTORIAL]).map(({ code }) => code);

test("the tutorial leads to a proof that its contract accepts", async () => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(root, join(cwd, "node_modules/frumious"));
  writeFileSync(join(cwd, "circuit.circom"), blocks("circom")[0]);
  const programs = { frumious: cliPath, circom2: join(root, "node_modules/.bin/circom2") };
  for (const [, program, rest] of blocks("sh")
    .join("")
    .matchAll(/^npx (\S+) (.*)/gm)) {
    execSync(`"${process.execPath}" "${programs[program]}" ${rest}`, {
      cwd,
      input: "some random text\n",
      stdio: "pipe",
    });
  }

  const script = blocks("js")
    .join("")
    .replace(/^(.*); \/\/ true$/gm, "if (!($1)) process.exit(1);");
  writeFileSync(join(cwd, "main.mjs"), `${script}console.log(JSON.stringify([claimant, claimArguments]));`);
  const outcome = await execute(process.execPath, ["main.mjs"], { cwd });
  expect(outcome).toMatchObject({ code: 0, stderr: "" });
  const [claimant, words] = JSON.parse(outcome.stdout);

  const [source] = blocks("solidity");
  expect(source).toBe(readFileSync(join(root, "examples/dapp/Claims.sol"), "utf8"));
  const imports = { "Groth16Verifier.sol": readFileSync(join(cwd, "Groth16Verifier.sol"), "utf8") };
  const claims = await deploy(source, { imports });
  expect((await claims.call("claim", words, `0x${"bb".repeat(20)}`)).reverted).toBe(true);
  expect((await claims.call("claim", words, claimant)).reverted).toBe(false);
});

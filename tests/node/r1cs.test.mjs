// The functions that show a constraint file, against snarkjs's.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { r1cs } from "frumious";
import * as snarkjs from "snarkjs";
import { expect, test } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { container, numberOf, recorder, sectionsOf, words } from "../support/ceremony.mjs";
import { buses, chain, legacy, product } from "../support/fixtures.mjs";
import { cliPath, execute, expectRefusal, scratchFolder } from "../support/node.mjs";

const withGates = () =>
  container("r1cs", {
    ...sectionsOf(readFileSync(product.r1cs)),
    4: Buffer.concat([words(1), Buffer.from("Gate\0"), words(2), numberOf(5n), numberOf(1n << 200n)]),
    5: words(1, 0, 2, 3, 0, 4, 0),
  });

test("info, print and exportJson say what snarkjs's do", async () => {
  const symbols = { varIdx2Name: ["one", ...Array.from({ length: 99 }, (_, wire) => `main.x[${wire}]`)] };
  const gated = join(scratchFolder(), "gated.r1cs");
  writeFileSync(gated, withGates());
  for (const file of [product.r1cs, buses.r1cs, legacy.r1cs, chain("bls12381").r1cs, gated]) {
    const [ours, theirs] = [recorder(), recorder()];
    await r1cs.print(await r1cs.info(file, ours), symbols, ours);
    const foreign = await snarkjs.r1cs.info(file, theirs);
    snarkjs.r1cs.print(foreign, symbols, theirs);
    expect(ours.lines).toEqual(theirs.lines);
    await r1cs.print(foreign, symbols, ours);
    expect(ours.lines.at(-1)).toBe(theirs.lines.at(-1));
    expect(JSON.stringify(await r1cs.exportJson(file))).toBe(JSON.stringify(await snarkjs.r1cs.exportJson(file)));
  }
});

test("the commands take a circuit over any prime, and a .sym as Windows saves it", async () => {
  const cwd = scratchFolder();
  const circuit = "template T() { signal input a; signal output b; b <== a * (a + 2); } component main = T();";
  writeFileSync(join(cwd, "circuit.circom"), `pragma circom 2.1.0; ${circuit}`);
  const flags = ["circuit.circom", "--r1cs", "--sym", "--prime", "goldilocks"];
  await execute(join(root, "node_modules/.bin/circom2"), flags, { cwd });
  writeFileSync(
    join(cwd, "circuit.sym"),
    `\ufeff${readFileSync(join(cwd, "circuit.sym"), "utf8").replaceAll("\n", "\r\n")}`,
  );
  const run = async (...args) => (await execute(process.execPath, [cliPath, ...args], { cwd })).stdout;
  const minusOne = 2n ** 64n - 2n ** 32n;
  expect(await run("ri")).toContain(`Prime: ${minusOne + 1n}`);
  expect(await run("rp")).toContain(
    `[ ${minusOne - 1n}1 +${minusOne}main.a ] * [ main.a ] - [ ${minusOne}main.b ] = 0`,
  );
  await run("rej");
  expect(JSON.parse(readFileSync(join(cwd, "circuit.json"), "utf8"))).toMatchObject({
    n8: 8,
    nVars: 3,
    map: [0, 1, 2],
  });
});

test("a file that is cut, or claims more than it has, is refused", async () => {
  const [whole, sections] = [readFileSync(product.r1cs), sectionsOf(readFileSync(product.r1cs))];
  for (const [file, message] of [
    ...[6, 14, 100, whole.length - 1].map((length) => [whole.subarray(0, length), /truncated/]),
    [
      container("r1cs", { ...sections, 2: Buffer.concat([words(2 ** 32 - 1), sections[2]]) }),
      /section 2 ends too early/,
    ],
    [container("r1cs", { ...sections, 1: Buffer.concat([words(0), sections[1]]) }), /no prime/],
    [container("r1cs", { 1: sections[1] }), /section 2 is missing/],
  ]) {
    await expectRefusal(r1cs.exportJson(file), "INVALID_R1CS", message);
  }
});

// Tools that are built on snarkjs, with our tarball in its place; and the example dApp. Each goes from a circuit to a
// proof that a contract accepts.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { root } from "../../scripts/lib/shell.mjs";
import { createApp, userEnv } from "../support/apps.mjs";
import { test } from "../support/browser.mjs";
import { deploy, wordsOf } from "../support/evm.mjs";
import { freePort, whileRunning } from "../support/processes.mjs";

const CIRCUIT = `pragma circom 2.1.0;
template Product() { signal input a; signal input b; signal output c; c <== a * b; }\n`;

/** Runs in the app. circomkit looks for its powers under the name of Hermez's. */
const POWERS = `import { mkdirSync } from "node:fs";
import { curves, powersOfTau } from "snarkjs";
const [blank, contributed] = [{ type: "mem" }, { type: "mem" }];
await powersOfTau.newAccumulator(await curves.getCurveFromName("bn128"), 4, blank);
await powersOfTau.contribute(blank, contributed, "test", "entropy");
mkdirSync("ptau");
await powersOfTau.preparePhase2(contributed, "ptau/powersOfTau28_hez_final_08.ptau");`;

let app;
test.afterEach(() => app?.remove());

const read = (...path) => readFileSync(join(app.folder, ...path), "utf8");

function overridden(dependencies, files) {
  const manifest = {
    dependencies: { ...dependencies, circom2: "0.2", snarkjs: "file:frumious.tgz" },
    overrides: { snarkjs: "$snarkjs" },
  };
  app = createApp(manifest, { ...files, "powers.mjs": POWERS });
  const copies = app.run("find", "node_modules", "-path", "*/snarkjs/package.json", "-not", "-path", "*/@types/*");
  expect(
    copies
      .trim()
      .split("\n")
      .map((path) => JSON.parse(read(path)).name),
  ).toEqual(["frumious"]);
  app.run(process.execPath, "powers.mjs");
}

async function expectOnChain(source, words) {
  const verifier = await deploy(source, { optimizer: { enabled: true } });
  expect((await verifier.call("verifyProof", words)).result).toBe(true);
  expect((await verifier.call("verifyProof", words.with(-1, 16n))).result).not.toBe(true);
}

test("circomkit", async () => {
  overridden(
    { circomkit: "0.3" },
    {
      "circuits/product.circom": CIRCUIT,
      "circuits.json": JSON.stringify({ product: { file: "product", template: "Product" } }),
      "main.mjs": `import assert from "node:assert";
        import { writeFileSync } from "node:fs";
        import { Circomkit } from "circomkit";
        for (const protocol of ["groth16", "plonk"]) {
          const kit = new Circomkit({ protocol, circomPath: "node_modules/.bin/circom2", logLevel: "ERROR" });
          await kit.compile("product");
          await kit.setup("product");
          await kit.prove("product", "default", { a: 3, b: 5 });
          assert(await kit.verify("product", "default"));
          await kit.contract("product");
          writeFileSync(protocol + ".txt", await kit.calldata("product", "default"));
          assert.equal((await kit.json("r1cs", "product")).json.nVars, 4);
          if (protocol === "groth16") assert.equal((await kit.json("zkey", "product")).json.nVars, 4);
        }`,
    },
  );
  app.run(process.execPath, "main.mjs");
  for (const protocol of ["groth16", "plonk"]) {
    await expectOnChain(read("build/product", `${protocol}_verifier.sol`), wordsOf(read(`${protocol}.txt`)));
  }
});

test("@solarity/zkit, with the setup that hardhat-zkit runs", async () => {
  overridden(
    { "@solarity/zkit": "0.3" },
    {
      "product.circom": `${CIRCUIT}component main = Product();`,
      "main.cjs": `const assert = require("node:assert");
        const { randomBytes } = require("node:crypto");
        const { writeFileSync } = require("node:fs");
        const { CircuitZKit, Groth16Implementer, PlonkImplementer } = require("@solarity/zkit");
        const { plonk, zKey } = require("snarkjs");
        (async () => {
          const [ptau, first] = ["ptau/powersOfTau28_hez_final_08.ptau", { type: "mem" }];
          await zKey.newZKey("product.r1cs", ptau, first);
          await zKey.contribute(first, "product.groth16.zkey", "test", randomBytes(32));
          await plonk.setup("product.r1cs", ptau, "product.plonk.zkey");
          for (const implementer of [new Groth16Implementer(), new PlonkImplementer()]) {
            const name = "product." + implementer.getProvingSystemType();
            writeFileSync(name + ".vkey.json", JSON.stringify(await zKey.exportVerificationKey(name + ".zkey")));
            const paths = { circuitName: "product", circuitArtifactsPath: ".", verifierDirPath: "." };
            const circuit = new CircuitZKit(paths, implementer);
            const proof = await circuit.generateProof({ a: 3, b: 5 });
            assert(await circuit.verifyProof(proof));
            await circuit.createVerifier("sol");
            writeFileSync(name + ".txt", JSON.stringify(await circuit.generateCalldata(proof)));
          }
        })();`,
    },
  );
  app.run("node_modules/.bin/circom2", "product.circom", "--r1cs", "--wasm");
  app.run(process.execPath, "main.cjs");
  for (const protocol of ["Groth16", "Plonk"]) {
    await expectOnChain(read(`product${protocol}Verifier.sol`), wordsOf(read(`product.${protocol.toLowerCase()}.txt`)));
  }
});

test("examples/dapp", async ({ page }) => {
  const folder = join(root, "examples/dapp");
  const names = readdirSync(folder).filter(
    (name) => statSync(join(folder, name)).isFile() && !/lock|Verifier/.test(name),
  );
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name))]));
  const manifest = JSON.parse(files["package.json"]);
  app = createApp({ ...manifest, dependencies: { ...manifest.dependencies, frumious: "file:frumious.tgz" } }, files);
  app.run("npm", "run", "setup");
  app.run("node_modules/.bin/vite", "build");

  const claims = await deploy(read("Claims.sol"), {
    name: "Claims",
    imports: { "Groth16Verifier.sol": read("Groth16Verifier.sol") },
  });
  const sent = [];
  await page.exposeFunction("wallet", async ({ method, params }) => {
    if (method === "eth_sendTransaction") sent.push(params[0]);
    return "0x1";
  });
  await page.addInitScript(() => (window.ethereum = { request: (request) => window.wallet(request) }));
  const [port, claimant] = [await freePort(), `0x${"aa".repeat(20)}`];
  await whileRunning(
    [process.execPath, "server.mjs"],
    { cwd: app.folder, env: { ...userEnv, PORT: port } },
    async () => {
      await expect(() => page.goto(`http://localhost:${port}`)).toPass();
      await page.getByLabel("Your address").fill(claimant);
      await page.getByLabel("Contract").fill(claims.address);
      for (const [button, answer] of [
        ["Claim on the server", "recorded your claim to 4294049777"],
        ["Claim on the server", "claimed already"],
        ["Claim on the chain", "Sent as 0x1"],
      ]) {
        await page.getByRole("button", { name: button }).click();
        await expect(page.locator("output")).toContainText(answer, { timeout: 60_000 });
      }
      const forged = await page.request.post(`http://localhost:${port}/claims`, {
        data: { publicSignals: ["15", "1"] },
      });
      expect(forged.status()).toBe(400);
    },
  );

  const [{ data, from }] = sent;
  const outcomes = [];
  for (const sender of [`0x${"bb".repeat(20)}`, from, from]) outcomes.push((await claims.send(data, sender)).reverted);
  expect(outcomes, "a thief, the claimant, and the claimant again").toEqual([true, false, true]);
});

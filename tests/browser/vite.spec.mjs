// One app from the tarball, built by Vite, in which frumious stands in for snarkjs. The matrix is in tests/packaging.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import * as snarkjs from "snarkjs";
import { createApp } from "../support/apps.mjs";
import { expectSnarkjsToAccept, onSite, pretendCores, test } from "../support/browser.mjs";
import { PLONK, product, semaphore } from "../support/fixtures.mjs";

/** Each is built by itself, and offers `main`. */
const PAGES = {
  semaphore: `import { generateProof, Group, Identity, verifyProof } from "@semaphore-protocol/core";
    import { runtime } from "snarkjs";
    window.main = async ({ wasm, zkey }) => {
      const member = new Identity("a member");
      const group = new Group([new Identity("another").commitment, member.commitment]);
      const proof = await generateProof(member, group, "a message", "a scope", 4, { wasm, zkey });
      return [await verifyProof(proof), await verifyProof({ ...proof, nullifier: "1" }), (await runtime()).witnessPath];
    };`,
  prove: `import * as snarkjs from "snarkjs";
    window.main = ({ input, wasm, zkey }) => snarkjs.groth16.fullProve(input, wasm, zkey);`,
  verify: `import * as snarkjs from "snarkjs/verify";
    window.main = ([protocol, ...documents]) => snarkjs[protocol].verify(...documents);`,
};

let app;
test.beforeAll(() => {
  const dependencies = { "@semaphore-protocol/core": "4", snarkjs: "file:frumious.tgz", vite: "8" };
  app = createApp({ type: "module", dependencies, overrides: { snarkjs: "$snarkjs" } });
});
test.afterAll(() => app?.remove());

/** Gives the way to tell how many gzipped bytes of the app the page has fetched. */
async function open(name, page, site) {
  const html = '<script type="module" src="./main.js"></script>';
  app.write({ [`${name}/index.html`]: html, [`${name}/main.js`]: PAGES[name] });
  app.run(app.tool("vite"), "build", name, "--logLevel=error");
  const [built, fetched] = [join(app.folder, name, "dist"), []];
  page.on("request", (request) => fetched.push(...(/\/assets\/.*/.exec(request.url()) ?? [])));
  await pretendCores(page, 2);
  await page.goto(await site({ mounts: { "/": built } }));
  return () => fetched.reduce((sum, path) => sum + gzipSync(readFileSync(join(built, path))).length, 0);
}

const callMain = (page, argument) => page.evaluate((each) => window.main(each), argument);

test("unmodified Semaphore generates and verifies proofs on frumious", async ({ page, site }) => {
  await open("semaphore", page, site);
  expect(await callMain(page, onSite(semaphore(4)))).toEqual([true, false, "rewritten"]);
});

test("a page that proves fetches under 275 KB", async ({ page, site }) => {
  const fetchedBytes = await open("prove", page, site);
  await expectSnarkjsToAccept(product, await callMain(page, onSite(product)));
  expect(fetchedBytes()).toBeLessThan(275_000);
});

test("a page that only verifies fetches less than the 148 KB of snarkjs", async ({ page, site }) => {
  const fetchedBytes = await open("verify", page, site);
  for (const [protocol, circuit] of Object.entries({ groth16: product, plonk: PLONK.product })) {
    const { proof, publicSignals } = await snarkjs[protocol].prove(circuit.zkey, circuit.wtns);
    expect(await callMain(page, [protocol, circuit.key(), publicSignals, proof])).toBe(true);
    expect(await callMain(page, [protocol, circuit.key(), publicSignals.with(0, "1"), proof])).toBe(false);
  }
  await globalThis.curve_bn128.terminate();
  expect(fetchedBytes()).toBeLessThan(148_000);
});

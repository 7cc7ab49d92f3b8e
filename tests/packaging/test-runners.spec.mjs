// An app's own tests, under jsdom and with no other setting.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { createApp, userEnv } from "../support/apps.mjs";
import { test } from "../support/browser.mjs";
import { PLONK, product } from "../support/fixtures.mjs";

let app;
test.afterEach(() => app?.remove());

/** Runs inside the app's test, from its source text. */
async function proveEveryWay({ frumious, fs, zlib, expect }, { input, wasm, zkey, key, plonkKey, url }) {
  const { groth16, loadProver, plonk, verify } = frumious;
  const bytes = fs.readFileSync(zkey);
  for (const source of [
    zkey,
    url,
    new Uint8Array(bytes),
    new Blob([bytes]),
    new File([zlib.gzipSync(bytes)], "c.gz"),
  ]) {
    const { proof, publicSignals } = await groth16.fullProve(input, wasm, source);
    expect(await groth16.verify(key, publicSignals, proof)).toBe(true);
    expect(await groth16.verify(key, ["1", ...publicSignals.slice(1)], proof)).toBe(false);
  }
  await expect(groth16.fullProve({ ...input, flag: 2 }, wasm, zkey)).rejects.toThrow(/Assert Failed/);
  await expect(groth16.fullProve(input, wasm, new Blob(["<html>"]))).rejects.toMatchObject({ code: "INVALID_KEY" });
  expect((await plonk.fullProve(input, wasm, plonkKey)).proof.protocol).toBe("plonk");

  const controller = new AbortController();
  const prover = await loadProver({ zkey, wasm }, { signal: controller.signal });
  const { proof, publicSignals } = await prover.prove(input, { signal: controller.signal });
  expect(await verify(prover.verificationKey, publicSignals, proof)).toBe(true);
  controller.abort();
  await expect(prover.prove(input, { signal: controller.signal })).rejects.toMatchObject({ name: "AbortError" });
  await prover.dispose();
}

const jest = (version) => ({
  devDependencies: { jest: version, "jest-environment-jsdom": version },
  imports: 'const [frumious, fs, zlib] = [require("frumious"), require("node:fs"), require("node:zlib")];',
  command: ["jest", "--env=jsdom"],
});

const RUNNERS = {
  "Jest 29": jest("29"),
  "Jest 30": jest("30"),
  Vitest: {
    devDependencies: { vitest: "4", jsdom: "26" },
    imports: `import * as frumious from "frumious"; import fs from "node:fs"; import zlib from "node:zlib";
      import { expect, test } from "vitest";`,
    command: ["vitest", "run", "--environment=jsdom"],
  },
};

for (const [name, { devDependencies, imports, command }] of Object.entries(RUNNERS)) {
  test(`${name} proves under jsdom`, async ({ site }) => {
    const { input, wasm, zkey } = product;
    const url = `${await site()}/fixtures/product.zkey`;
    const circuit = JSON.stringify({ input, wasm, zkey, key: product.key(), plonkKey: PLONK.product.zkey, url });
    const source = `${imports} test("proofs", () => (${proveEveryWay})({ frumious, fs, zlib, expect }, ${circuit}), 120000);`;
    app = createApp({ devDependencies }, { "proofs.test.js": source });
    // This process serves the key meanwhile, so it must not block.
    await promisify(execFile)(app.tool(command[0]), command.slice(1), {
      cwd: app.folder,
      env: userEnv,
      timeout: 180_000,
    });
  });
}

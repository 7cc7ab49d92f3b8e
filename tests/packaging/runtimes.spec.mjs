// The runtimes other than Node and the browsers.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { build } from "esbuild";
import * as snarkjs from "snarkjs";
import { createApp } from "../support/apps.mjs";
import { expectSnarkjsToAccept } from "../support/browser.mjs";
import { PLONK, product, semaphore } from "../support/fixtures.mjs";
import { freePort, whileRunning } from "../support/processes.mjs";

let app;
test.afterEach(() => app?.remove());

for (const [name, flags] of Object.entries({ deno: ["run", "--allow-read", "--allow-env", "--allow-sys"], bun: [] })) {
  test(`${name} proves on two threads, loads a build on demand, and ends by itself`, async () => {
    const circuit = semaphore(4);
    const files = ({ input, wasm, zkey }) => JSON.stringify([input, wasm, zkey]);
    const script = `import { configure, groth16, plonk, runtime } from "frumious";
      configure({ threads: 2 });
      const result = await groth16.fullProve(...${files(circuit)});
      const { protocol } = (await plonk.fullProve(...${files(PLONK.product)})).proof;
      console.log(JSON.stringify({ ...result, ...(await runtime()), protocol }));`;
    app = createApp({ devDependencies: { [name]: name === "deno" ? "2" : "1" } }, { "main.mjs": script });
    const report = JSON.parse(app.run("timeout", "120", app.tool(name), ...flags, "main.mjs"));
    expect(report).toMatchObject({ threads: 2, protocol: "plonk", witnessPath: "rewritten" });
    await expectSnarkjsToAccept(circuit, report);
  });
}

const WORKER = `import * as frumious from "frumious";
  const revive = (_, value) => (value?.type === "Buffer" ? Uint8Array.from(value.data) : value);
  export default {
    async fetch(request) {
      const [protocol, call, ...args] = JSON.parse(await request.text(), revive);
      return Response.json(await frumious[protocol][call](...args).catch(({ code, message }) => ({ code, message })));
    },
  };`;

/** Bundles as Wrangler does: under its conditions, with each .wasm file as a module of its own. */
async function configureWorkerd(port) {
  const outdir = join(app.folder, "out");
  await build({
    entryPoints: [join(app.folder, "worker.js")],
    outdir,
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    loader: { ".wasm": "copy" },
  });
  const modules = readdirSync(outdir)
    .filter((name) => name.endsWith(".wasm"))
    .map((name) => `, (name = "${name}", wasm = embed "out/${name}")`);
  const worker = `modules = [(name = "worker.js", esModule = embed "out/worker.js")${modules.join("")}]`;
  app.write({
    "config.capnp": `using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (
        services = [(name = "main", worker = (${worker}, compatibilityDate = "2024-01-01"))],
        sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "main")],
      );`,
  });
}

test("workerd verifies, for requests that overlap, and proves from a witness", async ({ request }) => {
  app = createApp({ devDependencies: { workerd: "1" } }, { "worker.js": WORKER });
  const port = await freePort();
  await configureWorkerd(port);
  const url = `http://127.0.0.1:${port}`;
  const call = async (...args) => (await request.post(url, { data: JSON.stringify(args) })).json();
  await whileRunning([app.tool("workerd"), "serve", "config.capnp"], { cwd: app.folder }, async () => {
    await expect(() => call("curves", "getCurveFromName", "none")).toPass({ timeout: 60_000 });
    for (const [protocol, circuit] of [
      ["groth16", product],
      ["plonk", PLONK.product],
      ["plonk", PLONK.bls],
    ]) {
      const { proof, publicSignals } = await snarkjs[protocol].prove(circuit.zkey, circuit.wtns);
      const signals = [publicSignals, publicSignals.with(0, "1"), publicSignals];
      const verdicts = signals.map((each) => call(protocol, "verify", circuit.key(), each, proof));
      expect(await Promise.all(verdicts)).toEqual([true, false, true]);
    }
    await globalThis.curve_bls12381.terminate();
    const [zkey, wasm, wtns] = [product.zkey, product.wasm, product.wtns].map((path) => readFileSync(path));
    await expectSnarkjsToAccept(product, await call("groth16", "prove", zkey, wtns));
    expect(await call("groth16", "fullProve", product.input, wasm, zkey)).toEqual({
      code: "UNSUPPORTED_HOST",
      message: expect.stringMatching(/cannot run a circuit/),
    });
  });
});

// Fresh apps with each bundler's default settings, in development and in production.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { createApp, userEnv } from "../support/apps.mjs";
import { expectSnarkjsToAccept, pretendCores, test } from "../support/browser.mjs";
import { PLONK, semaphore } from "../support/fixtures.mjs";
import { freePort, whileRunning } from "../support/processes.mjs";

const circuit = semaphore(4);
const PUBLIC = { "public/c.zkey": readFileSync(circuit.zkey), "public/c.wasm": readFileSync(circuit.wasm) };
const IMPORT = 'import { groth16, runtime } from "frumious"; import { loadBases } from "frumious/msm";';
const fullProve = (folder) =>
  `groth16.fullProve(${JSON.stringify(circuit.input)}, "${folder}/c.wasm", "${folder}/c.zkey")`;
// The sum needs a build that loads on demand.
const SUM = 'String((await (await loadBases("bn254/g1", [{ x: 1n, y: 2n }])).msm([1n])).y)';
const PROVE = `${fullProve("")}.then(async (result) => ({ ...result, ...(await runtime()), y: ${SUM} }))
  .catch(String).then((report) => { window.report = report; });`;

let app;
test.beforeEach(({ page }) => pretendCores(page, 2));
test.afterEach(() => app?.remove());

async function expectProof(page, url) {
  await expect(() => page.goto(url)).toPass({ timeout: 120_000 });
  const report = await (await page.waitForFunction(() => window.report, undefined, { timeout: 120_000 })).jsonValue();
  expect(report).toMatchObject({ mode: "sharded", threads: 2, y: "2" });
  await expectSnarkjsToAccept(circuit, report);
}

/** `command` takes `--port`, and `action` gets the server's URL. */
async function withServer([name, ...args], action) {
  const port = await freePort();
  const options = { cwd: app.folder, env: userEnv };
  await whileRunning([app.tool(name), ...args, "--port", String(port)], options, () =>
    action(`http://localhost:${port}`),
  );
}

test("Vite", async ({ page }) => {
  app = createApp(
    { type: "module", devDependencies: { vite: "8" } },
    { ...PUBLIC, "index.html": '<script type="module" src="/main.js"></script>', "main.js": IMPORT + PROVE },
  );
  await withServer(["vite"], (url) => expectProof(page, url));
  app.run(app.tool("vite"), "build");
  await withServer(["vite", "preview"], (url) => expectProof(page, url));
});

test("webpack", async ({ page, site }) => {
  app = createApp(
    { devDependencies: { webpack: "5", "webpack-cli": "7" } },
    { ...PUBLIC, "public/index.html": '<script src="/dist/main.js"></script>', "src/index.js": IMPORT + PROVE },
  );
  for (const mode of ["development", "production"]) {
    app.run(app.tool("webpack"), "--mode", mode);
    await expectProof(
      page,
      await site({ mounts: { "/": join(app.folder, "public"), "/dist/": join(app.folder, "dist") } }),
    );
  }
});

test("webpack, with CommonJS that Babel has compiled for ES5, dependencies included", async ({ page, site }) => {
  const babel = {
    loader: "babel-loader",
    options: { presets: [["@babel/preset-env", { targets: "ie 11" }]], compact: true },
  };
  const required = 'const { groth16, runtime } = require("frumious"), { loadBases } = require("frumious/msm");';
  app = createApp(
    {
      devDependencies: {
        webpack: "5",
        "webpack-cli": "7",
        "babel-loader": "10",
        "@babel/core": "7",
        "@babel/preset-env": "7",
      },
    },
    {
      ...PUBLIC,
      "public/index.html": '<script src="/dist/main.js"></script>',
      "src/index.js": required + PROVE,
      "webpack.config.js": `module.exports = { module: { rules: [{ test: /\\.js$/, ...${JSON.stringify(babel)} }] } };`,
    },
  );
  app.run(app.tool("webpack"), "--mode", "production");
  expect(readFileSync(join(app.folder, "dist/main.js"), "utf8")).toContain("Cannot call a class as a function");
  await expectProof(
    page,
    await site({ mounts: { "/": join(app.folder, "public"), "/dist/": join(app.folder, "dist") } }),
  );
});

test("Vite, with a service worker that loads a build ahead", async ({ page, site }) => {
  const files = JSON.stringify([PLONK.product.input, "/fixtures/product.wasm", "/fixtures/product-plonk.zkey"]);
  app = createApp(
    { type: "module", devDependencies: { vite: "8" } },
    {
      "index.html": '<script type="module" src="/main.js"></script>',
      "vite.config.js": 'export default { build: { assetsDir: "" }, worker: { format: "es" } };',
      "main.js": `import url from "./service.js?worker&url";
        navigator.serviceWorker.onmessage = ({ data }) => { window.report = data; };
        navigator.serviceWorker.register(url, { type: "module" });
        navigator.serviceWorker.ready.then(({ active }) => active.postMessage(0));`,
      "service.js": `import { plonk } from "frumious"; import "frumious/engines/bn254";
        onmessage = ({ source }) => plonk.fullProve(...${files}).catch(String).then((report) => source.postMessage(report));`,
    },
  );
  app.run(app.tool("vite"), "build");
  await page.goto(await site({ mounts: { "/": join(app.folder, "dist") } }));
  const report = await (await page.waitForFunction(() => window.report)).jsonValue();
  expect(report).toMatchObject({ proof: { protocol: "plonk" } });
});

test("Next.js, in a client component, and on the server beside snarkjs", async ({ page, request }) => {
  app = createApp(
    { devDependencies: { next: "16", react: "19", "react-dom": "19", snarkjs: "0.7" } },
    {
      ...PUBLIC,
      "app/layout.js": "export default function Layout({ children }) { return <html><body>{children}</body></html>; }",
      "app/page.js": `"use client"; import { useEffect } from "react"; ${IMPORT}
        export default function Page() { useEffect(() => { ${PROVE} }, []); return <p>Proving</p>; }`,
      "app/prove/route.js": `${IMPORT} export async function POST() { return Response.json(await ${fullProve("public")}); }`,
      "app/snarkjs/route.js": `import { groth16 } from "snarkjs";
        export async function POST(request) { return Response.json(await groth16.verify(...(await request.json()))); }`,
      // Its dependency web-worker starts threads from its own file, which a bundle no longer has.
      "next.config.js": 'module.exports = { serverExternalPackages: ["snarkjs"] };',
    },
  );
  const check = async (url) => {
    await expectProof(page, url);
    const post = async (route, data) => (await request.post(`${url}/${route}`, { data, timeout: 120_000 })).json();
    // Each library runs before the other, and after it.
    for (let round = 0; round < 2; round++) {
      const { proof, publicSignals } = await post("prove");
      expect(await post("snarkjs", [circuit.key(), publicSignals, proof])).toBe(true);
    }
  };
  await withServer(["next", "dev"], check);
  app.run(app.tool("next"), "build");
  await withServer(["next", "start"], check);
});

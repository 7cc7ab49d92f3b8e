// Fresh apps with each bundler's default settings, in development and in production.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { createApp, userEnv } from "../support/apps.mjs";
import { expectSnarkjsToAccept, pretendCores, test } from "../support/browser.mjs";
import { semaphore } from "../support/fixtures.mjs";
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

const tool = (name) => join(app.folder, "node_modules", ".bin", name);

/** `command` takes `--port`, and `action` gets the server's URL. */
async function withServer([name, ...args], action) {
  const port = await freePort();
  const options = { cwd: app.folder, env: { ...userEnv, NEXT_TELEMETRY_DISABLED: "1" } };
  await whileRunning([tool(name), ...args, "--port", String(port)], options, () => action(`http://localhost:${port}`));
}

test("Vite", async ({ page }) => {
  app = createApp(
    { type: "module", devDependencies: { vite: "8" } },
    { ...PUBLIC, "index.html": '<script type="module" src="/main.js"></script>', "main.js": IMPORT + PROVE },
  );
  await withServer(["vite"], (url) => expectProof(page, url));
  app.run(tool("vite"), "build");
  await withServer(["vite", "preview"], (url) => expectProof(page, url));
});

test("webpack", async ({ page, site }) => {
  app = createApp(
    { devDependencies: { webpack: "5", "webpack-cli": "7" } },
    { ...PUBLIC, "public/index.html": '<script src="/dist/main.js"></script>', "src/index.js": IMPORT + PROVE },
  );
  for (const mode of ["development", "production"]) {
    app.run(tool("webpack"), "--mode", mode);
    await expectProof(
      page,
      await site({ mounts: { "/": join(app.folder, "public"), "/dist/": join(app.folder, "dist") } }),
    );
  }
});

test("Next.js, in a client component and on the server", async ({ page, request }) => {
  app = createApp(
    { devDependencies: { next: "16", react: "19", "react-dom": "19" } },
    {
      ...PUBLIC,
      "app/layout.js": "export default function Layout({ children }) { return <html><body>{children}</body></html>; }",
      "app/page.js": `"use client"; import { useEffect } from "react"; ${IMPORT}
        export default function Page() { useEffect(() => { ${PROVE} }, []); return <p>Proving</p>; }`,
      "app/prove/route.js": `${IMPORT} export async function POST() { return Response.json(await ${fullProve("public")}); }`,
    },
  );
  const check = async (url) => {
    await expectProof(page, url);
    await expectSnarkjsToAccept(circuit, await (await request.post(`${url}/prove`, { timeout: 120_000 })).json());
  };
  await withServer(["next", "dev"], check);
  app.run("env", "NEXT_TELEMETRY_DISABLED=1", tool("next"), "build");
  await withServer(["next", "start"], check);
});

// The mode is chosen by probing, whatever the page allows.
import { expect } from "@playwright/test";
import { expectSnarkjsToAccept, javascript, onSite, pretendCores, proveAndReport, test } from "../support/browser.mjs";
import { product, semaphore } from "../support/fixtures.mjs";

const circuit = semaphore(4);

/** As docs/deployment.md gives it. */
const SUFFICIENT_CSP = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:";
const withCsp = (policy) => ({ headers: { "Content-Security-Policy": policy } });

test.beforeEach(({ page }) => pretendCores(page, 3));

const PAGES = {
  "with COOP and COEP": [{ isolated: true }, { mode: "shared", threads: 3 }],
  "without any header": [{}, { mode: "sharded", threads: 3 }],
  "under the documented CSP": [withCsp(SUFFICIENT_CSP), { mode: "sharded", threads: 3 }],
  "that forbids workers": [withCsp(SUFFICIENT_CSP.replace("blob:", "'none'")), { mode: "single", threads: 1 }],
  "that is isolated and requires Trusted Types": [
    { isolated: true, ...withCsp("require-trusted-types-for 'script'") },
    { mode: "single", threads: 1 },
  ],
};

for (const [name, [options, expected]] of Object.entries(PAGES)) {
  test(`a page ${name} proves in ${expected.mode} mode`, async ({ page, site }) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(await site(options));
    const report = await page.evaluate(proveAndReport, onSite(circuit));
    expect(report).toMatchObject({ ...expected, valid: true, arithmetic: expect.stringMatching(/simd/i) });
    expect(errors).toEqual([]);
    await expectSnarkjsToAccept(circuit, report);
  });
}

test("a page that forbids WebAssembly, or asks for a mode that it cannot have, is told the remedy", async ({
  page,
  site,
}) => {
  const attempt = ([{ zkey, wasm }, settings]) => {
    globalThis.frumious.configure(settings);
    return globalThis.frumious.loadProver({ zkey, wasm }).catch(({ code, message }) => `${code} ${message}`);
  };
  await page.goto(await site(withCsp("script-src 'self'; worker-src blob:")));
  expect(await page.evaluate(attempt, [onSite(product), {}])).toMatch(/^UNSUPPORTED_HOST.*wasm-unsafe-eval/s);
  await page.goto(await site());
  expect(await page.evaluate(attempt, [onSite(product), { mode: "shared" }])).toMatch(/^UNSUPPORTED_HOST.*COOP/);
});

const workerScript = (reply) => `importScripts("/dist/frumious.min.js");
  onmessage = (event) => (${proveAndReport})(event.data).catch(String).then((report) => ${reply}(report));`;

test("a service worker proves on one thread, and without the tables that it cannot load", async ({ page, site }) => {
  await page.goto(await site({ routes: { "/worker.js": javascript(workerScript("event.source.postMessage")) } }));
  const report = await page.evaluate(
    async (files) => {
      await navigator.serviceWorker.register("/worker.js");
      (await navigator.serviceWorker.ready).active.postMessage(files);
      return new Promise((resolve) => (navigator.serviceWorker.onmessage = ({ data }) => resolve(data)));
    },
    { ...onSite(circuit), options: { precomputeBytes: 2 ** 24 } },
  );
  expect(report).toMatchObject({ mode: "single", valid: true });
  await expectSnarkjsToAccept(circuit, report);
});

test("an app's own worker proves", async ({ page, site }) => {
  await page.goto(await site({ routes: { "/worker.js": javascript(workerScript("postMessage")) } }));
  const report = await page.evaluate((files) => {
    const worker = new Worker("/worker.js");
    worker.postMessage(files);
    return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
  }, onSite(circuit));
  await expectSnarkjsToAccept(circuit, report);
});

for (const [kind, html] of Object.entries({
  "script tag": (cdn) => `<script src="${cdn}/dist/frumious.min.js"></script>`,
  module: (cdn) =>
    `<script type="module">import * as all from "${cdn}/dist/index.browser.js"; globalThis.frumious = all;</script>`,
})) {
  test(`a ${kind} from a second origin proves on every core`, async ({ page, site }) => {
    const cdn = await site({ headers: { "Access-Control-Allow-Origin": "*" } });
    await page.goto(await site({ routes: { "/": html(cdn) } }));
    const report = await page.evaluate(proveAndReport, onSite(circuit));
    expect(report).toMatchObject({ mode: "sharded", threads: 3 });
    await expectSnarkjsToAccept(circuit, report);
  });
}

test("the drop-in proves without WebCrypto, as on plain http", async ({ page, site }) => {
  await page.addInitScript(() => delete Crypto.prototype.subtle);
  await page.goto(await site());
  const prove = ({ input, wasm, zkey }) => globalThis.frumious.groth16.fullProve(input, wasm, zkey);
  await expectSnarkjsToAccept(circuit, await page.evaluate(prove, onSite(circuit)));
});

test("the drop-in and snarkjs share a page", async ({ page, site }) => {
  await page.goto(await site());
  await page.addScriptTag({ path: "node_modules/snarkjs/build/snarkjs.min.js" });
  const verdict = await page.evaluate(
    async ([{ input, wasm, zkey }, key]) => {
      const { proof, publicSignals } = await globalThis.frumious.groth16.fullProve(input, wasm, zkey);
      return globalThis.snarkjs.groth16.verify(key, publicSignals, proof);
    },
    [onSite(product), product.key()],
  );
  expect(verdict).toBe(true);
});

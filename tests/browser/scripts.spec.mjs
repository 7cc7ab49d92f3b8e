// The files of dist/ as they are, where nothing can be imported on demand or a script is taken for a module.
import { expect } from "@playwright/test";
import { expectSnarkjsToAccept, javascript, onSite, proveAndReport, test } from "../support/browser.mjs";
import { PLONK, product } from "../support/fixtures.mjs";

const plonk = (name) => ({ ...onSite(PLONK[name]), zkey: `/fixtures/${name}-plonk.zkey` });

const STARTS = {
  classic:
    'importScripts("/dist/frumious.min.js", "/dist/engine-bn254.browser.js", "/dist/engine-bls12-381.browser.js");',
  module: `import * as frumious from "/dist/index.browser.js"; globalThis.frumious = frumious;
    import "/dist/engine-bn254.browser.js"; import "/dist/engine-bls12-381.browser.js";`,
};

async function serviceWorker(page, site, type, start) {
  const source = `${start}
    onmessage = ({ data, source }) => (${proveAndReport})(data).catch(String).then((report) => source.postMessage(report));`;
  await page.goto(await site({ routes: { "/worker.js": javascript(source) } }));
  await page.evaluate((options) => navigator.serviceWorker.register("/worker.js", options), { type });
  return (files) =>
    page.evaluate(async (message) => {
      (await navigator.serviceWorker.ready).active.postMessage(message);
      return new Promise((resolve) => (navigator.serviceWorker.onmessage = ({ data }) => resolve(data)));
    }, files);
}

for (const [type, start] of Object.entries(STARTS)) {
  test(`a ${type} service worker proves PLONK on both curves, with the builds that it loaded ahead`, async ({
    page,
    site,
  }) => {
    const prove = await serviceWorker(page, site, type, start);
    for (const [name, curve] of Object.entries({ product: "bn128", bls: "bls12381" })) {
      const expected = { valid: true, witnessPath: "rewritten", proof: { protocol: "plonk", curve } };
      expect(await prove(plonk(name))).toMatchObject(expected);
    }
  });
}

test("a service worker is told which build it lacks", async ({ page, site }) => {
  const prove = await serviceWorker(page, site, "classic", 'importScripts("/dist/frumious.min.js");');
  expect(await prove(plonk("product"))).toMatch(/importScripts of engine-bn254\.browser\.js/);
});

test("import() of the script sets its global, and names the module", async ({ page, site }) => {
  await page.goto(await site({ routes: { "/": "<!doctype html>" } }));
  const warning = page.waitForEvent("console", (message) => message.type() === "warning");
  await page.evaluate(() => import("/dist/frumious.min.js").then(() => undefined));
  expect((await warning).text()).toMatch(/index\.browser\.js/);
  expect(await page.evaluate(proveAndReport, plonk("product"))).toMatchObject({ valid: true });
});

test("the script that only verifies does, and warns of nothing", async ({ page, site }) => {
  const messages = [];
  page.on("console", (message) => message.type() === "warning" && messages.push(message.text()));
  await page.goto(await site());
  const report = await page.evaluate(proveAndReport, onSite(product));
  await expectSnarkjsToAccept(product, report);
  await page.goto(await site({ routes: { "/": '<script src="/dist/frumious-verify.min.js"></script>' } }));
  const verify = (documents) => globalThis.frumious.verify(...documents);
  expect(await page.evaluate(verify, [product.key(), report.publicSignals, report.proof])).toBe(true);
  expect(messages).toEqual([]);
});

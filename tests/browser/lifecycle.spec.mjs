import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { expectSnarkjsToAccept, onSite, pretendCores, proveAndReport, test } from "../support/browser.mjs";
import { fixture, moody, product, semaphore } from "../support/fixtures.mjs";

const circuit = semaphore(16);

test.beforeEach(({ page }) => pretendCores(page, 3));

for (const isolated of [false, true]) {
  test.describe(isolated ? "isolated" : "not isolated", () => {
    test.beforeEach(async ({ page, site }) => page.goto(await site({ isolated })));

    test("no WebAssembly runs on the page's thread, and dispose ends the prover's workers", async ({ page }) => {
      await page.evaluate(() => (WebAssembly.Instance = WebAssembly.instantiate = undefined));
      await expectSnarkjsToAccept(circuit, await page.evaluate(proveAndReport, onSite(circuit)));
      // The one that verifies stays.
      await expect.poll(() => page.workers().length).toBe(1);
    });

    test("an abort in mid-proof leaves the prover working", async ({ page }) => {
      const [reason, result] = await page.evaluate(async ({ input, ...files }) => {
        const prover = await globalThis.frumious.loadProver(files);
        const controller = new AbortController();
        const onProgress = ({ phase, fraction }) => phase === "proof" && fraction > 0 && controller.abort("stop");
        return [
          await prover.prove(input, { signal: controller.signal, onProgress }).catch(String),
          await prover.prove(input),
        ];
      }, onSite(circuit));
      expect(reason).toBe("stop");
      await expectSnarkjsToAccept(circuit, result);
    });
  });
}

test("a circuit that loops for ever is aborted, and the prover still works", async ({ page, site }) => {
  await page.goto(await site());
  const [name, result] = await page.evaluate(async ({ input, ...files }) => {
    const prover = await globalThis.frumious.loadProver(files);
    const error = await prover.prove({ mood: 1 }, { signal: AbortSignal.timeout(200) }).catch((reason) => reason);
    return [error.name, await prover.prove(input)];
  }, onSite(moody));
  expect(name).toBe("TimeoutError");
  await expectSnarkjsToAccept(moody, result);
});

test("a worker that crashes rejects the call", async ({ page, site }) => {
  await page.goto(await site());
  const prover = await page.evaluateHandle(({ zkey }) => globalThis.frumious.loadProver({ zkey }), onSite(product));
  await page.workers()[1].evaluate(() => {
    onmessage = () => {
      throw new Error("a crash");
    };
  });
  const code = await prover.evaluate((loaded) =>
    loaded.proveWitness("/fixtures/product.wtns").catch((error) => error.code),
  );
  expect(code).toBe("WORKER_FAILED");
});

test("a key comes in parts, or in a stream too long for memory", async ({ page, site }) => {
  await page.goto(await site());
  const results = await page.evaluate(async ({ zkey, wasm, input }) => {
    const blob = await (await fetch(zkey)).blob();
    const parts = [
      new File([blob.slice(0, 999)], "a"),
      URL.createObjectURL(blob.slice(999, 2e6)),
      blob.slice(2e6).stream(),
    ];
    // A section that readers do not know, between the file's header and the real sections.
    const start = new Uint32Array([...new Uint32Array(await blob.slice(0, 12).arrayBuffer()), 99, 33e6, 0]);
    start[2]++;
    const long = new Blob([start, new Uint8Array(33e6), blob.slice(12)]).stream();
    const prove = async (source) => (await globalThis.frumious.loadProver({ zkey: source, wasm })).prove(input);
    return [await prove(parts), await prove(long)];
  }, onSite(circuit));
  for (const result of results) await expectSnarkjsToAccept(circuit, result);
});

test("a witness never goes into a Blob, which a browser may write to disk", async ({ page, site }) => {
  await page.goto(await site());
  const [blobs, result] = await page.evaluate(async () => {
    const wtns = new Uint8Array(await (await fetch("/fixtures/product.wtns")).arrayBuffer());
    // A section that readers do not know, which takes the file past what is spooled in memory.
    const start = new Uint32Array([...new Uint32Array(wtns.slice(0, 12).buffer), 99, 4e7, 0]);
    start[2]++;
    const long = new Blob([start, new Uint8Array(4e7), wtns.slice(12)]).stream();
    const types = [];
    globalThis.Blob = new Proxy(Blob, {
      construct: (Real, args) => types.push(args[1]?.type) && new Real(...args),
    });
    const proved = await globalThis.frumious.groth16.prove("/fixtures/product.zkey", long);
    return [types.filter((type) => type !== "text/javascript"), proved];
  });
  expect(blobs).toEqual([]);
  await expectSnarkjsToAccept(product, result);
});

test("a key that was deployed anew is fetched past a stale HTTP cache", async ({ page, site }) => {
  let key = readFileSync(fixture("product-other.zkey"));
  const send = (_, response) => response.setHeader("Cache-Control", "max-age=31536000, immutable").end(key);
  const url = await site({ routes: { "/key": send } });
  await page.goto(url);
  await page.evaluate(async () => void (await (await fetch("/key")).arrayBuffer()));
  key = readFileSync(product.zkey);
  const sha256 = { zkey: createHash("sha256").update(key).digest("hex") };
  const prove = ([{ wasm, input }, sha256]) => globalThis.frumious.prove({ zkey: "/key", wasm }, input, { sha256 });
  await expectSnarkjsToAccept(product, await page.evaluate(prove, [onSite(product), sha256]));
});

test("JSON in place of a URL is neither fetched nor echoed", async ({ page, site }) => {
  await page.goto(await site());
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  const refusal = await page.evaluate(() =>
    globalThis.frumious.groth16.prove("/fixtures/product.zkey", '{"secret": 8675309}').catch(String),
  );
  expect(refusal).toMatch(/is JSON text/);
  expect([refusal, ...fetched].join()).not.toContain("8675309");
});

test("pinned downloads are cached, hashed again, and replaced when corrupt", async ({ page, site }) => {
  const bytes = readFileSync(product.zkey);
  const pin = createHash("sha256").update(bytes).digest("hex");
  let downloads = 0;
  const countAndSend = (_, response) => {
    downloads++;
    response.setHeader("Cache-Control", "no-store").end(bytes);
  };
  await page.goto(await site({ routes: { "/key": countAndSend } }));
  const load = (zkey) =>
    page.evaluate(
      async (sha256) => {
        const loading = globalThis.frumious.loadProver({ zkey: "/key" }, { sha256, cache: true });
        const outcome = await loading.then(
          ({ verificationKey }) => verificationKey.nPublic,
          ({ code }) => code,
        );
        return [outcome, (await (await caches.open("frumious-v1")).keys()).length];
      },
      { zkey },
    );

  expect([await load("0".repeat(64)), downloads]).toEqual([["HASH_MISMATCH", 0], 2]);
  expect([await load(pin), downloads]).toEqual([[2, 1], 3]);
  await page.reload();
  expect([await load(pin), downloads]).toEqual([[2, 1], 3]);

  await page.evaluate(async () => {
    const cache = await caches.open("frumious-v1");
    await cache.put((await cache.keys())[0], new Response("zkey, but not the pinned one"));
  });
  expect([await load(pin), downloads]).toEqual([[2, 1], 4]);
  expect([await load(pin), downloads]).toEqual([[2, 1], 4]);
});

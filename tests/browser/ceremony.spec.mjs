import { expect } from "@playwright/test";
import * as snarkjs from "snarkjs";
import { pretendCores, test } from "../support/browser.mjs";
import { fixture, product } from "../support/fixtures.mjs";

for (const isolated of [false, true]) {
  test(`a page ${isolated ? "with" : "without"} COOP and COEP contributes to both phases`, async ({ page, site }) => {
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await pretendCores(page, 2);
    await page.goto(await site({ isolated }));
    await page.evaluate(
      (input) => window.frumious.groth16.fullProve(input, "/fixtures/product.wasm", "/fixtures/product.zkey"),
      product.input,
    );
    expect(requests.filter((url) => url.includes("ceremony"))).toEqual([]);

    const { powers, key, fraction } = await page.evaluate(async () => {
      const [{ powersOfTau, zKey }, powers, key] = [window.frumious, { type: "mem" }, { type: "mem" }];
      let fraction;
      const options = { onProgress: (progress) => ({ fraction } = progress) };
      await powersOfTau.contribute("/fixtures/1.ptau", powers, "page", "entropy");
      await zKey.contribute("/fixtures/product.zkey", key, "page", "entropy", undefined, options);
      return { powers: [...powers.data], key: [...key.data], fraction };
    });
    expect([fraction, requests.some((url) => url.includes("ceremony"))]).toEqual([1, true]);
    expect(await snarkjs.powersOfTau.verify(Uint8Array.from(powers))).toBe(true);
    expect(await snarkjs.zKey.verifyFromR1cs(product.r1cs, fixture("final.ptau"), Uint8Array.from(key))).toBe(true);
    await globalThis.curve_bn128.terminate();
  });
}

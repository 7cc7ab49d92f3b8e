import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { serveDemo } from "../../scripts/lib/demo-server.mjs";
import { expectSnarkjsToAccept } from "../support/browser.mjs";
import { moody, PLONK, R, readJson, product, semaphore } from "../support/fixtures.mjs";

let server;
test.beforeAll(async () => (server = await serveDemo()));
test.afterAll(() => server.close());
test.beforeEach(({ page }) => page.goto(server.url));

const click = (page, name) => page.getByRole("button", { name, exact: true }).click();
const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

function choose(page, { zkey, wasm }, inputText) {
  const files = [
    file("<b>key.zkey", readFileSync(zkey)),
    file("c.wasm", readFileSync(wasm)),
    file("in.JSON", inputText),
  ];
  return page.locator("#files").setInputFiles(files);
}

test("races snarkjs on Semaphore, saves a valid proof, and fits a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await click(page, "Race snarkjs");
  await expect(page.getByRole("status")).toHaveText("The proof is valid.");
  await expect(page.locator("#chart .row")).toHaveCount(4);
  await expect(page.locator("#verdict")).toHaveText(/snarkjs took [\d.]+×/);
  const lane = (phase) => page.locator(`#chart .bar span[style*="--${phase}"]`).first().boundingBox();
  const [key, proof] = [await lane("key"), await lane("proof")];
  expect(proof.x).toBeLessThan(key.x + key.width);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  const save = async (name) => {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText(`Save ${name}`).click()]);
    return readJson(await download.path());
  };
  await expectSnarkjsToAccept(semaphore(32), {
    proof: await save("proof.json"),
    publicSignals: await save("public.json"),
  });
});

test("proves the visitor's own files, with big integers exact and names as text", async ({ page }) => {
  const a = 2n ** 100n + 1n;
  await choose(page, product, `\ufeff{"a": ${a}, "b": [1, 2, 3, 4, 5, 6], "flag": 1}`);
  await expect(page.locator("#chosen")).toContainText("<b>key.zkey");
  await click(page, "Prove");
  await expect(page.locator("#signals")).toHaveText(`${(21n * a) % R} ${a}`);

  await choose(page, product, '{"<img src=x>": 1}');
  await click(page, "Prove");
  await expect(page.getByRole("status")).toContainText('no input signal "<img src=x>"');
});

test("races a PLONK key too", async ({ page }) => {
  await choose(page, PLONK.product, JSON.stringify(product.input));
  await click(page, "Race snarkjs");
  await expect(page.getByRole("status")).toHaveText("The proof is valid.");
  await expect(page.locator("#verdict")).toHaveText(/snarkjs took [\d.]+×/);
});

test("says what a drop still lacks", async ({ page }) => {
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["{}"], "input.json"));
    return transfer;
  });
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await click(page, "Prove");
  await expect(page.getByRole("status")).toHaveText("Still needed: Proving key (.zkey), Circuit (.wasm).");
});

test("cancels a circuit that loops for ever", async ({ page }) => {
  await choose(page, moody, '{"mood": 1}');
  await click(page, "Prove");
  await expect(page.getByRole("status")).toHaveText("Running the circuit…");
  await click(page, "Cancel");
  await expect(page.getByRole("status")).toHaveText("Cancelled.");
  await expect(page.getByRole("button", { name: "Prove" })).toBeEnabled();
});

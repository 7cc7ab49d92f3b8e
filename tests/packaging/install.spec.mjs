import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { root } from "../../scripts/lib/shell.mjs";
import { createApp } from "../support/apps.mjs";
import { expectSnarkjsToAccept } from "../support/browser.mjs";
import { product, semaphore } from "../support/fixtures.mjs";

let app;
test.afterEach(() => app?.remove());

test("with snarkjs overridden, unmodified @semaphore-protocol/core generates and verifies proofs", () => {
  const script = `import { createRequire } from "node:module";
    import { generateProof, Group, Identity, verifyProof } from "@semaphore-protocol/core";
    const member = new Identity("a member");
    const group = new Group([new Identity("another").commitment, member.commitment]);
    const proof = await generateProof(member, group, "a message", "a scope", 4, ${JSON.stringify(semaphore(4).files)});
    const verdicts = [await verifyProof(proof), await verifyProof({ ...proof, nullifier: "1" })];
    await globalThis.curve_bn128.terminate();
    const fromSemaphore = createRequire(import.meta.resolve("@semaphore-protocol/proof"));
    console.log(JSON.stringify([fromSemaphore("snarkjs/package.json").name, ...verdicts]));`;
  app = createApp(
    {
      dependencies: { "@semaphore-protocol/core": "4", snarkjs: "file:frumious.tgz" },
      overrides: { snarkjs: "$snarkjs" },
    },
    { "main.mjs": script },
  );
  expect(JSON.parse(app.run(process.execPath, "main.mjs"))).toEqual(["frumious", true, false]);
});

test("from a git URL, the latest commit builds and then proves", async () => {
  const { input, wasm, zkey } = product;
  const script = `import { groth16 } from "frumious";
    console.log(JSON.stringify(await groth16.fullProve(...${JSON.stringify([input, wasm, zkey])})));`;
  app = createApp({ dependencies: { frumious: `git+${pathToFileURL(root)}` } }, { "main.mjs": script });
  await expectSnarkjsToAccept(product, JSON.parse(app.run(process.execPath, "main.mjs")));
});

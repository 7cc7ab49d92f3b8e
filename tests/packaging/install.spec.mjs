// The recipes of docs/switching.md, each in a project whose lock file has snarkjs already, nested ones too.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { capture, root } from "../../scripts/lib/shell.mjs";
import { createApp } from "../support/apps.mjs";
import { expectSnarkjsToAccept } from "../support/browser.mjs";
import { product, semaphore } from "../support/fixtures.mjs";
import { examples } from "../support/manual.mjs";

let app;
test.afterEach(() => app?.remove());

/** The page's block in this language that has this word, with the name that the tarball has here. */
const recipe = (language, word) =>
  examples(language)
    .find(({ page, code }) => page === "docs/switching.md" && code.includes(word))
    .code.replaceAll("frumious-0.1.0.tgz", "frumious.tgz");

const registry = capture("npm", ["config", "get", "registry"]).trim();
const SETTINGS = [`YARN_NPM_REGISTRY_SERVER=${registry}`, "YARN_NODE_LINKER=node-modules", "CI=false"];
const npx = (spec, name, settings = []) => ["env", ...settings, "npx", "--yes", `--package=${spec}`, name];
const yarn = () => ({ manifest: JSON.parse(recipe("json", "resolutions")), lock: "yarn.lock" });
const pnpm = (version) => ({
  files: { "pnpm-workspace.yaml": recipe("yaml", "overrides") },
  lock: "pnpm-lock.yaml",
  install: [...npx(`pnpm@${version}`, "pnpm"), "install", "--ignore-scripts", "--no-frozen-lockfile"],
  frozen: "--frozen-lockfile",
});

const MANAGERS = {
  npm: {
    manifest: JSON.parse(recipe("json", "overrides")),
    lock: "package-lock.json",
    install: ["npm", "install"],
    switch: ["sh", "-ec", recipe("sh", "package-lock.json")],
    reinstall: ["npm", "ci"],
  },
  "pnpm 10": pnpm(10),
  "pnpm 12": pnpm(12),
  "Yarn 1": {
    ...yarn(),
    install: [...npx("yarn@1", "yarn", [`YARN_REGISTRY=${registry}`]), "install", "--ignore-engines"],
    frozen: "--frozen-lockfile",
  },
  "Yarn 4": { ...yarn(), install: [...npx("@yarnpkg/cli-dist@4", "yarn", SETTINGS), "install"], frozen: "--immutable" },
};

/** circom_tester's, as any of the lock files spells it. */
const NESTED_SNARKJS = /snarkjs(-|@npm:|": \{\s+"version": ")0\.5\.0|snarkjs@0\.5\.0:/;

const SCRIPT = `import { generateProof, Group, Identity, verifyProof } from "@semaphore-protocol/core";
  import { runtime } from "snarkjs";
  const member = new Identity("a member");
  const group = new Group([new Identity("another").commitment, member.commitment]);
  const proof = await generateProof(member, group, "a message", "a scope", 4, ${JSON.stringify(semaphore(4).files)});
  const verdicts = [await verifyProof(proof), await verifyProof({ ...proof, nullifier: "1" })];
  await globalThis.curve_bn128.terminate();
  const original = await import("snarkjs-original");
  console.log(JSON.stringify([...verdicts, (await runtime()).witnessPath, "runtime" in original]));`;

for (const [name, manager] of Object.entries(MANAGERS)) {
  test(`${name}: Semaphore switches, the original stays at hand, and the lock file holds`, () => {
    const { manifest, files, lock, install, frozen } = manager;
    const before = { "@semaphore-protocol/core": "4", snarkjs: "0.7.6", ms: "2.1.1" };
    app = createApp({ dependencies: before }, { "main.mjs": SCRIPT }, install);
    const read = (path) => readFileSync(join(app.folder, path), "utf8");
    expect(read(lock), "a nested snarkjs").toMatch(NESTED_SNARKJS);

    // npm's recipe edits the lock file. One that was made anew would have a later version in this range.
    const kept = { ...before, ...(name === "npm" && { ms: "^2.1.1" }) };
    const dependencies = { ...kept, ...manifest?.dependencies, ...JSON.parse(recipe("json", "original")).dependencies };
    app.write({ ...files, "package.json": JSON.stringify({ private: true, ...manifest, dependencies }) });
    app.run(...(manager.switch ?? install));

    const locked = read(lock);
    rmSync(join(app.folder, "node_modules"), { recursive: true });
    app.run(...(manager.reinstall ?? [...install.filter((word) => word !== "--no-frozen-lockfile"), frozen]));
    expect(read(lock)).toBe(locked);
    expect(locked).not.toMatch(NESTED_SNARKJS);
    expect(JSON.parse(read("node_modules/ms/package.json")).version).toBe("2.1.1");
    expect(JSON.parse(app.run(process.execPath, "main.mjs"))).toEqual([true, false, "rewritten", false]);
  });
}

test("Semaphore's and circomkit's declarations find their types", () => {
  const source = `import type { SemaphoreProof } from "@semaphore-protocol/proof";
    import type { Circomkit, ProofTester } from "circomkit";
    export type Used = [Circomkit, ProofTester];
    // @ts-expect-error It would pass if the type had become \`any\`.
    export const root: SemaphoreProof["merkleTreeRoot"] = 1;`;
  const libraries = { "@semaphore-protocol/proof": "4", circomkit: "0.3", "@types/node": "20" };
  app = createApp(
    { dependencies: { ...libraries, snarkjs: "file:frumious.tgz" }, overrides: { snarkjs: "$snarkjs" } },
    { "main.ts": source },
  );
  const flags = ["--strict", "--noEmit", "--module", "esnext", "--moduleResolution", "bundler", "--target", "es2022"];
  const report = app.run("sh", "-c", '"$@" || true', "sh", join(root, "node_modules/.bin/tsc"), ...flags, "main.ts");
  expect(report).toBe("");
});

test("from a git URL, the latest commit builds and then proves", async () => {
  const { input, wasm, zkey } = product;
  const script = `import { groth16 } from "frumious";
    console.log(JSON.stringify(await groth16.fullProve(...${JSON.stringify([input, wasm, zkey])})));`;
  app = createApp({ dependencies: { frumious: `git+${pathToFileURL(root)}` } }, { "main.mjs": script });
  await expectSnarkjsToAccept(product, JSON.parse(app.run(process.execPath, "main.mjs")));
});

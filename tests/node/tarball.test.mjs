import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { cargo } from "../../scripts/lib/toolchain.mjs";
import { createApp } from "../support/apps.mjs";
import { FIXED_BLINDERS_MARK } from "../support/blinders.mjs";
import { fixture, product, readJson } from "../support/fixtures.mjs";
import { execute, expectSnarkjsToAccept, sectionOffset } from "../support/node.mjs";

const { input, wasm, zkey } = product;
// The sum needs a build that loads on demand.
const PROVE = `loadBases("bn254/g1", [{ x: 1n, y: 2n }]).then((bases) => bases.msm([1n])).then(({ y }) => y === 2n || process.exit(1));
  groth16.fullProve(...${JSON.stringify([input, wasm, zkey])}).then((result) => console.log(JSON.stringify(result)));`;

const TYPED = `import { groth16, loadProver, wtns, verify, FrumiousError, type Groth16Proof, type Prover } from "frumious";
  import { serialize } from "frumious/arkworks";
  import { loadBases, type Point } from "frumious/msm";
  import { loadCurve } from "frumious/bandersnatch";
  import { loadCurve as loadJubjub } from "frumious/jubjub";
  import { loadBlobKzg } from "frumious/kzg";
  import { groth16 as verifier } from "frumious/verify";
  import "frumious/engines/bn254";
  import type { CircuitSignals, ErrorCode, FflonkProof, NumericString, Phase, PlonkProof, Progress, ProofResult, PublicSignals,
    R1CSInfoType, SignalValueType, ZKArtifact } from "frumious";
  export type All = [FflonkProof["evaluations"]["t1w"], NumericString, PlonkProof, PublicSignals, R1CSInfoType["nVars"], ZKArtifact];
  interface Corner { x: bigint; y: string }
  interface Inputs { path: readonly number[]; corners: Corner[]; hint?: SignalValueType }
  export async function fromInterface<T extends CircuitSignals>(input: Inputs, other: T, prover: Prover, { phase }: Progress) {
    const { proof }: ProofResult = await groth16.fullProve(input, "c.wasm", "c.zkey", undefined, {}, { verify: false });
    await Promise.all([prover.prove(input), prover.prove(other), wtns.calculate(input, "c.wasm", "c.wtns")]);
    await Promise.all([verifier.verify({}, [1n], proof), verify(prover.verificationKey, [1n, "2"], proof)]);
    // @ts-expect-error A signal is never null.
    await prover.prove({ corner: { x: null } });
    // @ts-expect-error There is no such phase.
    const phases: Phase[] = [phase, "typo"];
    // @ts-expect-error There is no such code.
    const wrongCode: ErrorCode = "TYPO";
  }
  export async function main(): Promise<boolean> {
    const witness = { type: "mem" };
    await wtns.calculate({ a: 1n, b: [["2"]], p: { x: true } }, "c.wasm", witness);
    const proof: Groth16Proof = (await groth16.prove("c.zkey", witness, console, { singleThread: true })).proof;
    const prover: Prover = await loadProver({ zkey: [new Uint8Array(), new Blob([])] }, { sha256: { zkey: "" } });
    const sum: Point = await (await loadBases("bls12-377/g1", [null], { coordinates: "edwards" })).msm([1n]);
    await serialize(proof, { compressed: sum === null });
    const encoded: Uint8Array = (await loadCurve()).Point.BASE.multiply((await loadJubjub()).Point.BASE.toAffine().x).toBytes();
    await (await loadBlobKzg("setup.txt", { precomputeBytes: 0 })).blobToKzgCommitment(encoded);
    // @ts-expect-error The key is required.
    await loadProver({}).catch((error) => error instanceof FrumiousError && error.code);
    return verify(prover.verificationKey, [], proof);
  }`;

let app;
const installed = (...path) => join(app.folder, "node_modules", "frumious", ...path);
const embeddedModules = (code) =>
  (code.match(/H4sI[\w+/=]+/g) ?? []).map((text) => gunzipSync(Buffer.from(text, "base64")).toString("latin1"));

beforeAll(() => {
  const files = {
    "prove.mjs": `import { groth16 } from "frumious"; import { loadBases } from "frumious/msm"; ${PROVE}`,
    "prove.cjs": `const { groth16 } = require("frumious"); const { loadBases } = require("frumious/msm"); ${PROVE}`,
    "typed.mts": TYPED,
    "typed.cts": TYPED,
  };
  app = createApp({}, files);
}, 180_000);
afterAll(() => app.remove());

test("it holds only the build, the gadget, the templates, the manual and the licences, and needs nothing else to install", () => {
  const allowed =
    /^(dist\/[^/]+|circuits\/.+\.circom|templates\/\w+\.sol\.ejs|docs\/[^/]+\.(md|svg)|(README|CHANGELOG|CONTRIBUTING)\.md|LICENSE-(MIT|APACHE)|package\.json)$/;
  expect(app.packedFiles.filter((path) => !allowed.test(path))).toEqual([]);
  expect(readdirSync(join(app.folder, "node_modules")).filter((name) => !name.startsWith("."))).toEqual(["frumious"]);
  expect(
    Object.keys(readJson(installed("package.json")).scripts).filter((name) => /install|^prepare$/.test(name)),
  ).toEqual([]);
  const notices = readFileSync(installed("dist", "THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const name of ["lossless-json", "signal-exit", "rayon", "wasm-bindgen"]) expect(notices).toContain(`\n${name} `);
  expect(notices).not.toMatch(/GPL/);
});

test("a page downloads under 275 KB, or 148 to verify, with no eval and no path of the build machine", () => {
  for (const [name, limit] of Object.entries({ "frumious.min.js": 275_000, "frumious-verify.min.js": 148_000 })) {
    const code = readFileSync(installed("dist", name), "utf8");
    expect(gzipSync(code).length).toBeLessThan(limit);
    // wasm-bindgen's glue describes a function with a template string that begins "Function(".
    expect(code).not.toMatch(/\beval\(|(?<!`)\bFunction\(/);
    // Babel makes `**` into Math.pow, which throws for a bigint.
    expect(code).not.toMatch(/(\dn|BigInt\([^()]*\))\*\*|\*\*(\d+n|BigInt)/);
    const [module] = embeddedModules(code);
    for (const folder of [root, `${homedir()}/`])
      expect([code, module].some((text) => text.includes(folder))).toBe(false);
  }
});

test("none of its modules can fix a proof's blinders", () => {
  const holding = (text) =>
    readdirSync(installed("dist")).filter((name) => {
      const file = readFileSync(installed("dist", name), "latin1");
      return [file, ...embeddedModules(file)].some((part) => part.includes(text));
    });
  // Another text of the Rust prover shows that the search sees into the modules.
  expect(holding("blinding cannot hide")).toEqual(expect.arrayContaining(["node.cjs", "engine-bls12-381.browser.js"]));
  expect(holding(FIXED_BLINDERS_MARK)).toEqual([]);
  const features = (crate) => {
    const tree = ["tree", `--package=${crate}`, "--all-features", "--target=all", "--edges=normal", "--format={p} {f}"];
    return cargo(tree, { stdio: ["ignore", "pipe", "inherit"] });
  };
  expect(features("frumious-parity")).toContain("insecure-fixed-blinders");
  expect(features("frumious-wasm")).not.toContain("insecure-fixed-blinders");
});

test.each(["prove.mjs", "prove.cjs"])("%s proves, and so does a server bundle of it", async (script) => {
  await expectSnarkjsToAccept(product, JSON.parse(app.run(process.execPath, script)));
  const format = script.endsWith(".mjs") ? "esm" : "cjs";
  const outfile = join(app.folder, `bundled-${script}`);
  await build({
    entryPoints: [join(app.folder, script)],
    bundle: true,
    minify: true,
    platform: "node",
    format,
    outfile,
  });
  await expectSnarkjsToAccept(product, JSON.parse(app.run(process.execPath, outfile)));
});

test("the drop-in gives the invalid proof of a forged witness only with `verify: false`", () => {
  const script = `import { readFileSync } from "node:fs";
    import { groth16 } from "frumious";
    import { verify } from "frumious/verify";
    const [zkey, forged] = [${JSON.stringify(zkey)}, readFileSync(${JSON.stringify(product.wtns)})];
    forged[${sectionOffset(readFileSync(product.wtns), 2) + 32}] ^= 1;
    const { proof, publicSignals } = await groth16.prove(zkey, forged, undefined, { verify: false });
    const valid = await verify(${JSON.stringify(product.key())}, publicSignals.map(BigInt), proof);
    console.log(valid, await groth16.prove(zkey, forged).catch(({ code }) => code));`;
  expect(app.run(process.execPath, "--input-type=module", "--eval", script)).toBe("false PROOF_FAILED\n");
});

test("its command proves", async () => {
  app.run("node_modules/.bin/frumious", "groth16", "fullprove", fixture("product.input.json"), wasm, zkey);
  const [proof, publicSignals] = ["proof.json", "public.json"].map((name) => readJson(join(app.folder, name)));
  await expectSnarkjsToAccept(product, { proof, publicSignals });
});

test("its types check under strict TypeScript, from both kinds of module", async () => {
  const args = ["--strict", "--noEmit", "--module", "node16", "--target", "es2022", "typed.mts", "typed.cts"];
  expect(await execute(join(root, "node_modules/.bin/tsc"), args, { cwd: app.folder })).toMatchObject({
    code: 0,
    stdout: "",
  });
});

test("the example script proves and verifies Semaphore", async () => {
  const { code, stdout } = await execute(process.execPath, ["examples/semaphore.mjs"]);
  expect({ code, stdout }).toEqual({
    code: 0,
    stdout: expect.stringMatching(/First proof +\d+ ms.*The proof is valid/s),
  });
});

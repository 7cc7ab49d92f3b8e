// Compiles tests/circuits with circom, and makes their keys and witnesses with snarkjs, so that none of it is our own work.
import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { root, runTool } from "../../scripts/lib/shell.mjs";
import { blobSetup } from "./blobs.mjs";
import { CHAIN_INPUT, fixturesDir, INPUTS, PLONK } from "./fixtures.mjs";

const circuitsDir = join(root, "tests", "circuits");
const at = (name) => join(fixturesDir, name);
const quietly = { cwd: fixturesDir, stdio: ["ignore", "ignore", "inherit"] };

function compile(name, prime = "bn128") {
  if (name === "legacy") return runTool("circom", ["legacy.circom", "--r1cs", "--wasm"], quietly);
  runTool("circom2", [`${name}.circom`, "--r1cs", "--wasm", "--prime", prime], quietly);
  renameSync(at(`${name}_js/${name}.wasm`), at(`${name}.wasm`));
}

async function make() {
  const { curves, plonk, powersOfTau, wtns, zKey } = await import("snarkjs");
  const ceremony = async (name, prefix) => {
    const curve = await curves.getCurveFromName(name);
    await powersOfTau.newAccumulator(curve, 5, at(`${prefix}0.ptau`));
    await powersOfTau.contribute(at(`${prefix}0.ptau`), at(`${prefix}1.ptau`), "test", "not a secret");
    await powersOfTau.preparePhase2(at(`${prefix}1.ptau`), at(`${prefix}final.ptau`));
    return curve;
  };
  const started = [await ceremony("bn128", ""), await ceremony("bls12381", "bls-")];

  for (const [name, input] of Object.entries(INPUTS)) {
    compile(name);
    await zKey.newZKey(at(`${name}.r1cs`), at("final.ptau"), at(`${name}-fresh.zkey`));
    await zKey.contribute(at(`${name}-fresh.zkey`), at(`${name}.zkey`), "test", "not a secret");
    writeFileSync(at(`${name}.vk.json`), JSON.stringify(await zKey.exportVerificationKey(at(`${name}.zkey`)), null, 1));
    writeFileSync(at(`${name}.input.json`), JSON.stringify(input));
    await wtns.calculate(input, at(`${name}.wasm`), at(`${name}.wtns`));
  }

  cpSync(at("product.circom"), at("bls.circom"));
  compile("bls", "bls12381");
  await wtns.calculate(INPUTS.product, at("bls.wasm"), at("bls.wtns"));

  for (const { r1cs, ptau, zkey, keyPath } of Object.values(PLONK)) {
    await plonk.setup(r1cs, ptau, zkey);
    writeFileSync(keyPath, JSON.stringify(await zKey.exportVerificationKey(zkey), null, 1));
  }
  await powersOfTau.preparePhase2(at("0.ptau"), at("uncontributed.ptau"));
  await plonk.setup(at("product.r1cs"), at("uncontributed.ptau"), at("uncontributed-plonk.zkey"));
  await zKey.newZKey(at("product.r1cs"), at("uncontributed.ptau"), at("uncontributed-fresh.zkey"));
  await zKey.contribute(at("uncontributed-fresh.zkey"), at("uncontributed.zkey"), "test", "not a secret");
  await zKey.contribute(at("product-fresh.zkey"), at("product-other.zkey"), "test", "not a secret either");
  for (const curve of started) await curve.terminate();
  writeFileSync(at("trusted_setup.txt"), blobSetup());

  writeFileSync(at("chain.input.json"), JSON.stringify(CHAIN_INPUT));
  for (const prime of ["bn128", "bls12381", "bls12377"]) {
    cpSync(at("chain.circom"), at(`chain-${prime}.circom`));
    compile(`chain-${prime}`, prime);
  }
}

/** The global set-up of vitest and Playwright. It does nothing if the circuits are unchanged. */
export default async function makeFixtures() {
  const hash = createHash("sha256").update(JSON.stringify([INPUTS, CHAIN_INPUT]));
  const circuits = readdirSync(circuitsDir).map((name) => join(circuitsDir, name));
  for (const file of [...circuits, fileURLToPath(import.meta.url), join(root, "tests/support/blobs.mjs")])
    hash.update(readFileSync(file));
  const stamp = at(`made-from-${hash.digest("hex").slice(0, 16)}`);
  if (existsSync(stamp)) return;

  rmSync(fixturesDir, { recursive: true, force: true });
  cpSync(circuitsDir, fixturesDir, { recursive: true });
  await make();
  writeFileSync(stamp, "");
}

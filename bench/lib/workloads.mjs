// The benchmark circuits. Each is a folder with circuit.zkey, witness.wtns and verification_key.json, and most have
// circuit.wasm and input.json. Only the Semaphore key comes from a ceremony: the secrets of the others are public.
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheDir, root, runTool, toStderr } from "../../scripts/lib/shell.mjs";
import { cargo } from "../../scripts/lib/toolchain.mjs";
import { command, frumiousCli, snarkjsCli } from "./command.mjs";
import { writeDense } from "./dense.mjs";

export const workloadsDir = join(cacheDir, "workloads");

/** circom takes many minutes beyond this, so larger circuits are written directly. */
const LARGEST_COMPILED = 16;
/** `setup` has no 64-bit build. */
const LARGEST_IN_WASM = 21;

function setUpNatively(dir) {
  const files = ["circuit.r1cs", "circuit.zkey"].map((name) => join(dir, name));
  const example = ["--package=frumious-ceremony", "--example=setup"];
  cargo(["run", "--profile=native", ...example, "--", ...files], { stdio: toStderr });
}

export function powersOfTau(prime, power) {
  const path = join(workloadsDir, `${prime}-${power}.ptau`);
  if (!existsSync(path)) {
    cargo(["run", "--release", "--package=test-ptau", "--", prime, String(power), `${path}.part`], { stdio: toStderr });
    renameSync(`${path}.part`, path);
  }
  return path;
}

function compile(dir, source, prime = "bn128") {
  writeFileSync(join(dir, "circuit.circom"), source);
  const flags = ["--O2", "--r1cs", "--wasm", "--prime", prime, "-l", join(root, "node_modules"), "-o", dir];
  runTool("circom2", [join(dir, "circuit.circom"), ...flags], { stdio: toStderr });
  renameSync(join(dir, "circuit_js/circuit.wasm"), join(dir, "circuit.wasm"));
}

const setUp = (dir, options) => command(frumiousCli(options), dir, "setup", "circuit.r1cs", "circuit.zkey");

/** Makes the key, and returns the input. */
function makeKey(name, dir, options) {
  const size = Number(name.split("-").at(-1));
  const source = (circuit) => readFileSync(join(root, `bench/circuits/${circuit}.circom`), "utf8");
  if (name.startsWith("semaphore-")) {
    const artifacts = join(root, "node_modules/@zk-kit/semaphore-artifacts");
    for (const kind of ["zkey", "wasm"]) copyFileSync(join(artifacts, `${name}.${kind}`), join(dir, `circuit.${kind}`));
    const merkleProofSiblings = Array.from({ length: size }, (_, i) => String(7n ** 80n + BigInt(i)));
    const path = { merkleProofLength: size, merkleProofIndex: 1, merkleProofSiblings };
    return { secret: "1234567890123456789", ...path, message: "42", scope: "7" };
  }
  if (name === "sha256") {
    compile(dir, source(name));
    setUp(dir, options);
    return { in: Array.from({ length: 512 }, (_, i) => ((i * i) % 7) & 1) };
  }
  if (name === "pedersen-mimc") {
    compile(dir, source(name));
    setUp(dir, options);
    const numbers = (length) => Array.from({ length }, (_, i) => String(7n ** 87n / BigInt(3 + i)));
    return { secrets: numbers(2), siblings: numbers(20), index: 314159 };
  }
  const prime = name.includes("-bls-") ? "bls12381" : "bn128";
  const dense = (length) => `${source("dense")}component main = Dense(${length});\n`;
  if (name.startsWith("plonk-")) {
    // A constraint makes two PLONK gates. One powers-of-tau file serves every size up to its own.
    compile(dir, dense(2 ** (size - 1) - 8), prime);
    command(snarkjsCli, dir, "plonk", "setup", "circuit.r1cs", powersOfTau(prime, Math.max(size, 16)), "circuit.zkey");
  } else {
    compile(dir, dense(2 ** size - 8), prime);
    setUp(dir, options);
  }
  return { seed: "123456789" };
}

/**
 * The folder of semaphore-DEPTH, sha256, pedersen-mimc, dense-POWER, dense-bls-POWER or plonk-POWER, which is made on
 * first use.
 */
export function workload(name, options) {
  const dir = join(workloadsDir, name);
  if (existsSync(join(dir, "verification_key.json"))) return dir;
  console.error(`Making ${name}; this is done once.`);
  mkdirSync(dir, { recursive: true });
  const power = Number(/^dense-(\d+)$/.exec(name)?.[1]);
  if (power > LARGEST_COMPILED) {
    writeDense(dir, 2 ** power - 8);
    if (power > LARGEST_IN_WASM) setUpNatively(dir);
    else setUp(dir, options);
  } else {
    writeFileSync(join(dir, "input.json"), JSON.stringify(makeKey(name, dir, options)));
    command(snarkjsCli, dir, "wtns", "calculate", "circuit.wasm", "input.json", "witness.wtns");
  }
  command(snarkjsCli, dir, "zkey", "export", "verificationkey", "circuit.zkey", "verification_key.json");
  return dir;
}

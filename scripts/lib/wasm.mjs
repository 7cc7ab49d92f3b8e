// Builds a crate into a shared-memory wasm module and its wasm-bindgen glue.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, relative, resolve } from "node:path";
import { Worker } from "node:worker_threads";

import { checkFusing } from "./fusing.mjs";
import { isolateWaits } from "./isolate-waits.mjs";
import { quietly, root, run, runTool, step } from "./shell.mjs";
import { cargo, RUST_VERSION, sysroot, toolchainEnv, WASM_TARGET } from "./toolchain.mjs";

// V8 optimises a function only for its next call, so a hot loop must not be inlined into a caller that runs once.
// The first KiB is the far end of the stack, which lets constant offsets fold into loads and stores.
export const WASM_OPT_FLAGS = ["-O3", "--one-caller-inline-max-function-size=0", "--low-memory-unused"];

/** Each module has a folder named after its inputs, so going back to an earlier state of the sources rebuilds nothing. */
const MODULES = join(root, "target", "modules");
const KEEP_UNUSED_MS = 7 * 24 * 3600 * 1000;

/** For a module that needs no threads. */
export const SIMD_FLAGS = ["-Ctarget-feature=+simd128"];

/** With this target feature, a module has the fused kernel too. */
export const FUSING = "relaxed-simd";

/** Threads need the standard library rebuilt with atomics, which stable cargo does only under this variable. */
export const BUILD_STD = { args: ["-Z", "build-std=panic_abort,std"], env: { RUSTC_BOOTSTRAP: "1" } };

/** It has no prebuilt standard library, so it always needs `BUILD_STD`. */
export const WASM64_TARGET = "wasm64-unknown-unknown";

/** The rustc flags of a module with threads. `targetFeatures` are those beyond what every host has. */
function threadFlags(targetFeatures, memory64 = false) {
  const features = ["atomics", "bulk-memory", "simd128", ...targetFeatures].map((name) => `+${name}`);
  const exports = ["__wasm_init_tls", "__tls_size", "__tls_align", "__tls_base"].map((name) => `--export=${name}`);
  // Hosts give a 64-bit memory at most 16 GiB.
  const link = ["--shared-memory", "--import-memory", `--max-memory=${2 ** (memory64 ? 34 : 32)}`, ...exports];
  return [
    `-Ctarget-feature=${features.join(",")}`,
    ...link.map((argument) => `-Clink-arg=${argument}`),
    // A panic only traps, so its file and line would be downloaded for nothing.
    "-Zlocation-detail=none",
    ...remapFlags(),
  ];
}

/** Runs a cargo command for wasm with threads, under the flags of the shipped modules. */
export function cargoForThreads([command, ...args], { memory64 = false, targetFeatures = [FUSING], ...options } = {}) {
  const target = `--target=${memory64 ? WASM64_TARGET : WASM_TARGET}`;
  const rustFlags = threadFlags(targetFeatures, memory64);
  return cargo([command, target, ...BUILD_STD.args, ...args], { rustFlags, env: BUILD_STD.env, ...options });
}

/** Panic locations would otherwise carry the builder's home folder into the package. */
export function remapFlags() {
  const folders = { cargo: process.env.CARGO_HOME ?? join(homedir(), ".cargo"), rust: sysroot() };
  return Object.entries(folders).map(([name, folder]) => `--remap-path-prefix=${folder}=${name}`);
}

function* sourcesUnder(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isFile()) yield path;
    else if (entry.isDirectory() && !["examples", "target", "tests"].includes(entry.name)) yield* sourcesUnder(path);
  }
}

/** Covers the crate's own dependencies only, so that work on another crate rebuilds nothing. */
function fingerprint(crateDir) {
  const query = ["tree", "--target=all", "--all-features", "--edges=no-dev", "--prefix=none", "--no-dedupe"];
  const packages = new Set(cargo(query, { cwd: crateDir, stdio: quietly }).split("\n"));
  const profiles = readFileSync(join(root, "Cargo.toml"), "utf8").match(/^\[profile\.release\][^[]*/m);
  const hash = createHash("sha256").update([RUST_VERSION, profiles, ...packages].join().replaceAll(root, ""));
  const files = [
    ...[...packages]
      .flatMap((line) => /\((\/.*)\)$/.exec(line)?.[1] ?? [])
      .flatMap((folder) => [...sourcesUnder(folder)]),
    ...["wasm.mjs", "isolate-waits.mjs"].map((name) => join(root, "scripts/lib", name)),
  ];
  for (const file of files.sort()) hash.update(relative(root, file)).update(readFileSync(file));
  return hash.digest("hex");
}

function removeUnusedModules() {
  for (const name of existsSync(MODULES) ? readdirSync(MODULES) : []) {
    const lastUse = statSync(join(MODULES, name, "done"), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - lastUse > KEEP_UNUSED_MS) rmSync(join(MODULES, name), { recursive: true });
  }
}

function compile32(crateDir, dir, cargoArgs, targetFeatures) {
  const output = ["--target=web", `--out-dir=${dir}`, "--out-name=module", "--no-pack", "--no-opt"];
  run("wasm-pack", ["build", "--mode=no-install", ...output, crateDir, "--", ...BUILD_STD.args, ...cargoArgs], {
    env: { ...toolchainEnv(threadFlags(targetFeatures)), ...BUILD_STD.env },
    stdio: quietly,
  });
}

/** wasm-pack knows only wasm32, so this takes its two steps. */
function compile64(crateDir, dir, cargoArgs, targetFeatures) {
  const messages = cargoForThreads(
    ["build", "--lib", "--release", "--message-format=json-render-diagnostics", ...cargoArgs],
    { memory64: true, targetFeatures, cwd: crateDir, stdio: quietly },
  );
  const files = messages.split("\n").flatMap((line) => JSON.parse(line || "{}").filenames ?? []);
  const linked = files.findLast((file) => file.endsWith(".wasm"));
  run("wasm-bindgen", ["--target=web", `--out-dir=${dir}`, "--out-name=module", linked], {
    env: toolchainEnv(),
    stdio: quietly,
  });
}

/**
 * Builds `crate` (a folder) for wasm with threads, unless its inputs are unchanged.
 * `features` are cargo's; `wasmOpt` is wasm-opt's flags, or false to skip it; `memory64` builds for wasm64.
 * Returns the output folder and the paths of the module, of its `--target web` glue and of that's types.
 */
export function buildWasm({
  crate = "rust/wasm",
  features = [],
  targetFeatures = [FUSING],
  wasmOpt = WASM_OPT_FLAGS,
  memory64 = false,
} = {}) {
  const crateDir = resolve(root, crate);
  const inputs = JSON.stringify([fingerprint(crateDir), features, targetFeatures, wasmOpt, memory64]);
  const name = [basename(crateDir), ...features, createHash("sha256").update(inputs).digest("hex").slice(0, 12)];
  const dir = join(MODULES, name.join("-"));
  const built = {
    dir,
    wasm: join(dir, "module_bg.wasm"),
    glue: join(dir, "module.js"),
    types: join(dir, "module.d.ts"),
  };
  const stamp = join(dir, "done");
  if (existsSync(stamp)) {
    writeFileSync(stamp, "");
    return built;
  }

  step(
    `Compiling ${[crate, ...features].join(" ")} to ${memory64 ? "wasm64" : "WebAssembly"}, which takes a minute or two`,
  );
  removeUnusedModules();
  rmSync(dir, { recursive: true, force: true });
  const cargoArgs = features.map((feature) => `--features=${feature}`);
  (memory64 ? compile64 : compile32)(crateDir, dir, cargoArgs, targetFeatures);
  if (wasmOpt) runTool("wasm-opt", [built.wasm, ...wasmOpt, "-o", built.wasm], { stdio: quietly });
  const hasPool = readFileSync(built.glue, "utf8").includes("initThreadPool");
  const text = isolateWaits(built.wasm, { address: memory64 ? "i64" : "i32", hasPool });
  checkFusing(built.wasm, readFileSync(built.wasm), text);
  writeFileSync(stamp, "");
  return built;
}

/** `buildWasm` on a thread of its own, while this one builds something else. */
export async function buildWasmInBackground(options) {
  // Two threads must not install the tools at once.
  toolchainEnv();
  const source = `const { parentPort, workerData } = require("node:worker_threads");
    import(workerData.url).then(({ buildWasm }) => parentPort.postMessage(buildWasm(workerData.options)));`;
  const worker = new Worker(source, { eval: true, execArgv: [], workerData: { url: import.meta.url, options } });
  const [built] = await once(worker, "message");
  return built;
}

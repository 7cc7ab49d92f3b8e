// Finds or installs Rust with the parts that wasm threads need, wasm-pack and wasm-bindgen.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { cacheDir, capture, findProgram, quietly, root, run, step } from "./shell.mjs";

export const RUST_VERSION = "1.96.0";
/** Must equal the version of the wasm-bindgen crate in Cargo.lock. */
const WASM_BINDGEN_VERSION = "0.2.130";
/** Pinned, so that a new release cannot break the set-up of a new machine. */
const WASM_PACK_VERSION = "0.15.1";
export const WASM_TARGET = "wasm32-unknown-unknown";

const condaPrefix = join(cacheDir, `rust-${RUST_VERSION}`);
const bindgenPrefix = join(cacheDir, `wasm-bindgen-${WASM_BINDGEN_VERSION}`);
const wasmPackPrefix = join(cacheDir, `wasm-pack-${WASM_PACK_VERSION}`);

const hasWasmParts = (prefix) =>
  ["src", WASM_TARGET].every((part) => existsSync(join(prefix, "lib", "rustlib", part))) &&
  existsSync(join(prefix, "bin", "cargo-clippy"));

function rustFromRustup() {
  if (!findProgram(["rustup"])) return undefined;
  const installed = () => {
    const env = { ...process.env, RUSTUP_AUTO_INSTALL: "0" };
    const rustc = spawnSync("rustup", ["which", "rustc", "--toolchain", RUST_VERSION], { encoding: "utf8", env });
    const prefix = dirname(dirname(rustc.stdout.trim()));
    return rustc.status === 0 && hasWasmParts(prefix) ? prefix : undefined;
  };
  if (!installed()) {
    step(`Installing Rust ${RUST_VERSION} with rustup`);
    const parts = ["--profile=minimal", "--component=rust-src,clippy,rustfmt", `--target=${WASM_TARGET}`];
    spawnSync("rustup", ["toolchain", "install", RUST_VERSION, ...parts, "--no-self-update"], { stdio: quietly });
  }
  return installed();
}

function rustFromCondaForge() {
  const conda = findProgram(["micromamba", "mamba", "conda"]);
  if (!conda) return undefined;
  step(`Installing Rust ${RUST_VERSION} from conda-forge`);
  const packages = ["rust", "rust-src", `rust-std-${WASM_TARGET}`].map((name) => `${name}=${RUST_VERSION}`);
  run(conda, ["create", "-y", "-q", "-p", condaPrefix, "-c", "conda-forge", ...packages, "wasm-pack"], {
    stdio: quietly,
  });
  return condaPrefix;
}

function setUp() {
  const rust = hasWasmParts(condaPrefix) ? condaPrefix : (rustFromRustup() ?? rustFromCondaForge());
  if (!rust) {
    throw new Error(
      `Building frumious needs Rust ${RUST_VERSION} with rust-src and the ${WASM_TARGET} target. ` +
        "Install rustup (https://rustup.rs) or micromamba and run this again: it installs the rest.",
    );
  }
  const folders = [rust, bindgenPrefix, wasmPackPrefix].map((prefix) => join(prefix, "bin"));
  const env = { ...process.env, PATH: [...folders, process.env.PATH].join(delimiter) };
  // A debug build of these tools is ready minutes sooner, and they run for seconds.
  const install = (prefix, name, ...args) => {
    step(`Installing ${name}`);
    run("cargo", ["install", "--debug", "--force", "--root", prefix, name, ...args], { env, stdio: quietly });
  };

  const bindgenPrograms = ["wasm-bindgen", "wasm-bindgen-test-runner"];
  if (!bindgenPrograms.every((name) => existsSync(join(bindgenPrefix, "bin", name)))) {
    const programs = bindgenPrograms.map((name) => `--bin=${name}`);
    install(bindgenPrefix, "wasm-bindgen-cli", `--version=${WASM_BINDGEN_VERSION}`, ...programs);
  }
  if (!findProgram(["wasm-pack"], env.PATH)) {
    install(wasmPackPrefix, "wasm-pack", `--version=${WASM_PACK_VERSION}`, "--locked");
  }
  return env;
}

let toolchain;

/**
 * The environment in which cargo and wasm-pack run, installing them on first use.
 * Each set of `rustFlags` gets its own target folder, because a change of flags rebuilds everything.
 */
export function toolchainEnv(rustFlags = []) {
  toolchain ??= setUp();
  if (rustFlags.length === 0) return toolchain;
  const flags = rustFlags.join("\x1f");
  return {
    ...toolchain,
    CARGO_ENCODED_RUSTFLAGS: flags,
    CARGO_TARGET_DIR: join(root, "target", `flags-${createHash("sha256").update(flags).digest("hex").slice(0, 8)}`),
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: "wasm-bindgen-test-runner",
  };
}

/** Runs cargo in the toolchain. `env` adds variables; other options go to `spawnSync`. */
export function cargo(args, { rustFlags, env, ...options } = {}) {
  return run("cargo", args, { env: { ...toolchainEnv(rustFlags), ...env }, ...options });
}

/** The folder that holds the toolchain's standard library. */
export function sysroot() {
  return capture("rustc", ["--print", "sysroot"], { env: toolchainEnv() }).trim();
}

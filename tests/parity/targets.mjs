// The targets that must agree. Each builds the parity program and gives the command that runs it.
import { join } from "node:path";
import { findOrInstall } from "../../scripts/lib/browsers.mjs";
import { RELAXED_SIMD_FLAGS } from "../../scripts/lib/fusing.mjs";
import { nodeWithMemory64 } from "../../scripts/lib/new-node.mjs";
import { findProgram, root, toStderr } from "../../scripts/lib/shell.mjs";
import { cargo } from "../../scripts/lib/toolchain.mjs";
import { BUILD_STD, buildWasm } from "../../scripts/lib/wasm.mjs";

/** CI sets it: what is missing is installed, and a target that still cannot run is a failure. */
export const skipNothing = Boolean(process.env.FRUMIOUS_SKIP_NOTHING);

const ARM64 = "aarch64-unknown-linux-gnu";
const ARM64_LINKER = "aarch64-linux-gnu-gcc";
const CROSS_PACKAGES = ["gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross", "qemu-user"];
const targetDir = join(root, "target", "parity");

/** Why these programs cannot be run, if they cannot. */
function lacking(...programs) {
  const present = () => programs.every((name) => findProgram([name]));
  if (skipNothing ? findOrInstall(present, CROSS_PACKAGES) : present()) return undefined;
  return `it needs ${programs.join(" and ")} (on Debian: apt-get install ${CROSS_PACKAGES.join(" ")})`;
}

/** All builds share one folder and one environment, and so their dependencies. */
function native({ features = [], cross = false } = {}) {
  const program = ["--package=frumious-parity", "--bin=parity", `--features=${["program", ...features]}`];
  const target = cross ? [`--target=${ARM64}`, ...BUILD_STD.args] : [];
  const linker = process.arch === "arm64" ? {} : { CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER: ARM64_LINKER };
  cargo(["build", "--quiet", "--profile=parity", `--target-dir=${targetDir}`, ...program, ...target], {
    env: { ...BUILD_STD.env, ...linker },
    stdio: toStderr,
  });
  return join(targetDir, cross ? ARM64 : "", "parity", "parity");
}

/** With the flags of the shipped modules, whose standard library and dependencies it reuses. */
export function parityModule(memory64 = false) {
  return buildWasm({ crate: "tests/parity", features: ["program"], wasmOpt: false, memory64 });
}

function wasm(node, memory64, flags) {
  const { glue, wasm } = parityModule(memory64);
  return [node, ...flags, join(root, "tests/parity/run-module.mjs"), glue, wasm];
}

const BEST_WASM = process.arch === "x64" ? "simd128+fma" : "simd128";

const otherHost = () => (process.arch === "x64" ? undefined : "this is no x86-64 machine");

/** `arithmetic` is what the program must say that it used, so that no target passes on another's code. */
export const TARGETS = [
  { name: "portable", arithmetic: "portable, 64 bits", command: () => [native({ features: ["portable"] })] },
  { name: "x86-64", arithmetic: "x86-64, 64 bits", skip: otherHost, command: () => [native()] },
  {
    name: "x86-64 without ADX, under qemu",
    arithmetic: "portable, 64 bits",
    skip: () => otherHost() ?? lacking("qemu-x86_64"),
    command: () => ["qemu-x86_64", "-cpu", "Nehalem", native()],
  },
  process.arch === "arm64"
    ? { name: "arm64", arithmetic: "arm64, 64 bits", command: () => [native()] }
    : {
        name: "arm64, under qemu",
        arithmetic: "arm64, 64 bits",
        skip: () => lacking(ARM64_LINKER, "qemu-aarch64"),
        command: () => ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", native({ cross: true })],
      },
  {
    name: "wasm32",
    arithmetic: `${BEST_WASM}, 32 bits`,
    command: () => wasm(process.execPath, false, RELAXED_SIMD_FLAGS),
  },
  {
    name: "wasm32, where multiply-add rounds twice",
    arithmetic: "simd128, 32 bits",
    skip: otherHost,
    command: () => wasm(process.execPath, false, [...RELAXED_SIMD_FLAGS, "--no-enable-fma3"]),
  },
  {
    name: "wasm64",
    arithmetic: `${BEST_WASM}, 64 bits`,
    skip: () => (nodeWithMemory64() ? undefined : "it needs Node 24 or later, or micromamba to install it"),
    command: () => wasm(nodeWithMemory64(), true, []),
  },
];

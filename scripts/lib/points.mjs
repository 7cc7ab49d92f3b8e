// Builds rust/points, the module of frumious/bandersnatch and frumious/jubjub. It has no threads and no glue.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { quietly, runTool } from "./shell.mjs";
import { cargo, toolchainEnv, WASM_TARGET } from "./toolchain.mjs";
import { remapFlags, SIMD_FLAGS, WASM_OPT_FLAGS } from "./wasm.mjs";

/** Returns the path of the module. */
export function buildPoints() {
  const rustFlags = [...SIMD_FLAGS, ...remapFlags()];
  const build = ["build", "--quiet", "--release", "--package=frumious-points", `--target=${WASM_TARGET}`];
  cargo(build, { rustFlags, stdio: quietly });
  const dir = join(toolchainEnv(rustFlags).CARGO_TARGET_DIR, WASM_TARGET, "release");
  const [raw, optimised] = ["frumious_points.wasm", "points.wasm"].map((name) => join(dir, name));
  if (!existsSync(optimised) || statSync(optimised).mtimeMs < statSync(raw).mtimeMs) {
    runTool("wasm-opt", [raw, ...WASM_OPT_FLAGS, "--strip-debug", "-o", optimised], { stdio: quietly });
  }
  return optimised;
}

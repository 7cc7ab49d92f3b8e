// node scripts/cargo.mjs [--simd | --threads | --memory64] ARGS: runs cargo in the project's toolchain.
// The flags build for wasm: as the arithmetic tests, as the shipped modules, and as the 64-bit one.
import { RELAXED_SIMD_FLAGS } from "./lib/fusing.mjs";
import { main } from "./lib/shell.mjs";
import { cargo, WASM_TARGET } from "./lib/toolchain.mjs";
import { cargoForThreads, FUSING, SIMD_FLAGS } from "./lib/wasm.mjs";

await main(() => {
  const [first, command, ...rest] = process.argv.slice(2);
  if (first === "--simd") {
    cargo([command, `--target=${WASM_TARGET}`, ...rest], {
      rustFlags: [...SIMD_FLAGS, `-Ctarget-feature=+${FUSING}`],
      env: { NODE_ARGS: RELAXED_SIMD_FLAGS.join() },
    });
  } else if (first === "--threads" || first === "--memory64") {
    cargoForThreads([command, ...rest], { memory64: first === "--memory64" });
  } else {
    cargo(process.argv.slice(2));
  }
});

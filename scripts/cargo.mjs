// node scripts/cargo.mjs [--simd | --threads] ARGS: runs cargo in the project's toolchain.
// --simd and --threads build for wasm, with the flags of the arithmetic tests and of the shipped module.
import { main } from "./lib/shell.mjs";
import { cargo, WASM_TARGET } from "./lib/toolchain.mjs";
import { BUILD_STD, SIMD_FLAGS, threadFlags } from "./lib/wasm.mjs";

await main(() => {
  const [first, command, ...rest] = process.argv.slice(2);
  const forWasm = [command, `--target=${WASM_TARGET}`];
  if (first === "--simd") {
    cargo([...forWasm, ...rest], { rustFlags: SIMD_FLAGS });
  } else if (first === "--threads") {
    cargo([...forWasm, ...BUILD_STD.args, ...rest], { rustFlags: threadFlags(), env: BUILD_STD.env });
  } else {
    cargo(process.argv.slice(2));
  }
});

// Works around a fault in the baseline compiler of V8 11, which Node 20 has. At `memory.atomic.wait32` it writes eight
// bytes to a four-byte stack slot, and so zeroes a local of the waiting function: a pool thread may then never wake.
// Each wait is therefore moved into a function of its own, in which no local is read afterwards.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { runTool } from "./shell.mjs";

const wait = (address) => (offset) => `
 (func $isolated_wait_${offset} (param ${address} i32 i64) (result i32)
  (memory.atomic.wait32 offset=${offset} (local.get 0) (local.get 1) (local.get 2)))`;

/**
 * Rewrites a module whose addresses have that type, in place, and returns its text. It must be the last step, since
 * inlining would undo it.
 */
export function isolateWaits(wasm, { address, hasPool }) {
  const path = `${wasm}.wat`;
  const printed = runTool("wasm-opt", [wasm, "--quiet", "--print-features", "--emit-text", "-o", path], {
    stdio: "pipe",
  });
  const offsets = new Set();
  const text = readFileSync(path, "utf8").replace(/\(memory\.atomic\.wait32(?: offset=(\d+))?/g, (_, offset = "0") => {
    offsets.add(offset);
    return `(call $isolated_wait_${offset}`;
  });
  // Should wasm-opt come to print waits in another way, they would stay where they are.
  if ((hasPool && offsets.size === 0) || /\(\S*atomic\.wait/.test(text))
    throw new Error(`The waits of ${wasm} were not found.`);
  const end = text.lastIndexOf("\n)");
  writeFileSync(path, `${text.slice(0, end)}${[...offsets].map(wait(address)).join("")}\n)\n`);
  runTool("wasm-opt", [
    path,
    "--quiet",
    ...printed.match(/--enable-\S+/g),
    "--generate-stack-ir",
    "--optimize-stack-ir",
    "-o",
    wasm,
  ]);
  rmSync(path);
  return text;
}

// Node 20 has the last V8 in which relaxed SIMD is behind a flag. V8 reads it whenever it compiles a function, so it
// must stay set. Code caches depend on the flags: a worker that is starting would take three times as long.
import { setFlagsFromString } from "node:v8";
import type { Worker } from "node:worker_threads";

const starting = new Set<Promise<unknown>>();

/** Not where the user has chosen, in a runtime that only claims to be Node, or in an executable made of code caches. */
let isWanted =
  process.arch === "x64" &&
  process.versions.v8.startsWith("11.3.") &&
  !process.execArgv.some((flag) => /relaxed.simd/.test(flag)) &&
  !("bun" in process.versions || "pkg" in process);

export function noteStart(worker: Worker): void {
  if (isWanted) starting.add(new Promise((resolve) => worker.once("online", resolve).once("exit", resolve)));
}

export async function allowRelaxedSimd(): Promise<void> {
  await Promise.all(starting);
  if (isWanted) setFlagsFromString("--experimental-wasm-relaxed-simd");
  isWanted = false;
  starting.clear();
}

// Proves membership of a Semaphore group with the key of the real ceremony, and verifies the proof.
import { readFile } from "node:fs/promises";
import { loadProver, runtime, verify } from "frumious";
import { semaphoreInput } from "./semaphore-input.mjs";

const DEPTH = 32;
const artifact = (kind) =>
  new URL(`../node_modules/@zk-kit/semaphore-artifacts/semaphore-${DEPTH}.${kind}`, import.meta.url);

async function timed(label, action) {
  const start = performance.now();
  const result = await action();
  console.log(`${label.padEnd(16)} ${(performance.now() - start).toFixed(0).padStart(5)} ms`);
  return result;
}

console.log(`Semaphore: membership of a group of up to 2^${DEPTH}`);
const prover = await timed("Load the key", () => loadProver({ zkey: artifact("zkey"), wasm: artifact("wasm") }));
const input = semaphoreInput(DEPTH);
await timed("First proof", () => prover.prove(input));
const { proof, publicSignals } = await timed("Second proof", () => prover.prove(input));

// A verifier has only the key that the ceremony published.
const verificationKey = JSON.parse(await readFile(artifact("json"), "utf8"));
const valid = await timed("Verify", () => verify(verificationKey, publicSignals, proof));

const { mode, threads, arithmetic } = await runtime();
const [root, nullifier] = publicSignals;
console.log(`\nGroup root  ${root}\nNullifier   ${nullifier}`);
console.log(`The proof is ${valid ? "valid" : "INVALID"}. Threads: ${threads} (${mode}). Arithmetic: ${arithmetic}.`);
process.exitCode = valid ? 0 : 1;
await prover.dispose();

import { loadCircom1 } from "./circom1";
import { Circom2 } from "./circom2";
import type { Circuit } from "./circuit";
import { rewrite } from "./rewrite";
import { readSections, readSegments } from "./wasm/reader";

async function loadRewritten(bytes: Uint8Array): Promise<Circuit | undefined> {
  try {
    const rewritten = rewrite(bytes);
    return rewritten && new Circom2(await WebAssembly.compile(rewritten.module), rewritten.segments, "rewritten");
  } catch {
    // If the fault is the module's or the host's, loading it as it is will say so.
    return undefined;
  }
}

/** Runs the module as it is. */
export async function loadOriginal(bytes: Uint8Array<ArrayBuffer>): Promise<Circuit> {
  const module = await WebAssembly.compile(bytes);
  const exported = WebAssembly.Module.exports(module).map(({ name }) => name);
  if (exported.includes("getVersion")) return new Circom2(module, readSegments(readSections(bytes)), "original");
  if (exported.includes("getFrLen")) return loadCircom1(module);
  throw new Error("it lacks circom's functions");
}

export async function loadCircuit(bytes: Uint8Array<ArrayBuffer>): Promise<Circuit> {
  return (await loadRewritten(bytes)) ?? loadOriginal(bytes);
}

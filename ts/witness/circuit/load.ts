import { loadCircom1 } from "./circom1";
import { Circom2 } from "./circom2";
import type { Circuit } from "./circuit";

export async function loadCircuit(bytes: Uint8Array<ArrayBuffer>): Promise<Circuit> {
  const module = await WebAssembly.compile(bytes);
  const exported = WebAssembly.Module.exports(module).map(({ name }) => name);
  if (exported.includes("getVersion")) return new Circom2(module);
  if (exported.includes("getFrLen")) return loadCircom1(module);
  throw new Error("it lacks circom's functions");
}

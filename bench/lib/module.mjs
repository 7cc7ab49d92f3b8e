// A crate of bench/, built as WebAssembly and loaded on this thread.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { allowRelaxedSimd } from "../../scripts/lib/fusing.mjs";
import { buildWasm } from "../../scripts/lib/wasm.mjs";

export async function loadModule(crate) {
  const { glue, wasm } = buildWasm({ crate });
  const module = await import(pathToFileURL(glue));
  allowRelaxedSimd();
  module.initSync({ module: readFileSync(wasm) });
  return module;
}

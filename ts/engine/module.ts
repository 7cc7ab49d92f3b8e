import { platform } from "#platform";
import packed from "embedded:wasm";
import { causeOf, refusal } from "../errors";

let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(await platform.unpack(packed));
  } catch (error) {
    compiled = undefined;
    throw refusal(
      "UNSUPPORTED_HOST",
      `The prover's WebAssembly cannot be compiled here (${causeOf(error)}). It needs SIMD and atomics ` +
        "(Node 20, Chrome 91, Firefox 113, Safari 16.4), and 'wasm-unsafe-eval' in any Content-Security-Policy.",
    );
  }
}

/** Compiled once, and shared by every instance, so that each profits from the code that the others made hot. */
export function engineModule(): Promise<WebAssembly.Module> {
  return (compiled ??= compile());
}

// One instance of the Rust module.
import { refusal } from "../base/errors";
import type { wbg_rayon_PoolBuilder } from "./exports";
import type { Exports } from "./requests";

const PAGE_BYTES = 2 ** 16;

/** V8 surrounds each memory with guard pages, whatever its size. */
export const NO_MEMORY =
  "The host refused a WebAssembly memory, which takes up to 10 GiB of address space. If that is limited, as by " +
  "`ulimit -v`, raise the limit, or run Node with --disable-wasm-trap-handler.";

/** Of all the builds together: each has only some of the exports. */
export type Binding = Exports & {
  initSync(options: { module: WebAssembly.Module; memory: WebAssembly.Memory }): unknown;
};

export type StartWorkers = (module: unknown, memory: unknown, builder: wbg_rayon_PoolBuilder) => unknown;

export interface Glue {
  /** The least memory that the module accepts. */
  initialPages: number;
  memory64: boolean;
  /** wasm-bindgen's glue, for one instance. A test's sandbox may lack the codecs as globals. */
  createGlue: (startWorkers: StartWorkers, codecs: Pick<typeof globalThis, "TextDecoder" | "TextEncoder">) => Binding;
}

/** iOS refuses a large maximum, even though none of it is used yet. */
export function createMemory({ initialPages, memory64 }: Glue, maxBytes: number): WebAssembly.Memory {
  for (let maximum = Math.ceil(maxBytes / PAGE_BYTES); maximum >= initialPages; maximum = Math.floor(maximum * 0.75)) {
    try {
      const size = memory64
        ? { address: "i64", initial: BigInt(initialPages), maximum: BigInt(maximum) }
        : { initial: initialPages, maximum };
      return new WebAssembly.Memory({ ...size, shared: true } as WebAssembly.MemoryDescriptor);
    } catch (error) {
      if (!(error instanceof RangeError)) {
        throw refusal(
          "UNSUPPORTED_HOST",
          "This host cannot create the shared WebAssembly memory that the prover runs in.",
        );
      }
    }
  }
  throw refusal("OUT_OF_MEMORY", NO_MEMORY);
}

export function instantiate(
  glue: Glue,
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  startWorkers: StartWorkers = () => undefined,
): Binding {
  const binding = glue.createGlue(startWorkers, { TextDecoder, TextEncoder });
  binding.initSync({ module, memory });
  return binding;
}

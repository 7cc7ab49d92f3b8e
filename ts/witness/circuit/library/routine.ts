import type * as linker from "../wasm/linker";

/** The library is written out once for each prime, with its constants in the code. */
export interface Field {
  prime: bigint;
}

export type Routine = linker.Routine<Field>;
export type Scope = linker.Scope<Field>;

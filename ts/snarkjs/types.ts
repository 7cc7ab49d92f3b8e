// The names that apps import from @types/snarkjs, and the arguments of the drop-in's calls.
import type { Proof, Signal, Source } from "../base/types";

export type CircuitSignals = Record<string, Signal>;
export type Groth16Proof = Proof;
export type PublicSignals = string[];

/** Any `Source`, or one of snarkjs's file descriptions. */
export type ZKArtifact = Source | FileDescription;

/** `type` is "file", "mem" or "bigMem". As an output, the last two gain `data`. */
export interface FileDescription {
  type: string;
  fileName?: string;
  data?: Uint8Array | Uint8Array[];
}

export type Logger = Partial<Record<"debug" | "info" | "warn" | "error", (message: string) => void>>;

/** Accepted and ignored: memory is sized by the circuit, and its checks are always on. */
export interface WitnessOptions {
  memorySize?: number;
  sanityCheck?: boolean;
}

export interface ProverOptions {
  singleThread?: boolean;
  /** frumious's own. `false` gives snarkjs's invalid proof for a witness that does not satisfy the circuit. */
  verify?: boolean;
}

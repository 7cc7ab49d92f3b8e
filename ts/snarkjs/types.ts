// The names that apps import from @types/snarkjs, and the arguments of the drop-in's calls.
import type { Proof, Signal, Source } from "../base/types";
import type { R1csInfo } from "../ceremony/types";

export type CircuitSignals = Record<string, Signal>;
export type Groth16Proof = Proof;
export type NumericString = string;
export type PublicSignals = NumericString[];
export type SignalValueType = Signal;

type Evaluation =
  `q${"l" | "r" | "m" | "o" | "c"}` | `s${1 | 2 | 3}` | "a" | "b" | "c" | "z" | "zw" | "t1w" | "t2w" | "inv";

/** frumious makes no such proof, but libraries name the type. */
export interface FflonkProof {
  polynomials: Record<"C1" | "C2" | "W1" | "W2", NumericString[]>;
  evaluations: Record<Evaluation, NumericString>;
  protocol: string;
  curve: string;
}

export type R1CSInfoType = R1csInfo;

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

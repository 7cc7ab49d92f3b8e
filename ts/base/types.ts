// The values that cross the public API.

/** A path (Node) or URL, bytes, a stream, or the parts of one file in order. */
export type Source = string | URL | Uint8Array | ArrayBuffer | Blob | Response | ReadableStream<Uint8Array> | Source[];

/** The value of an input signal: a whole number in any notation, an array, or the fields of a bus. */
export type Signal = string | number | bigint | boolean | Signal[] | { [field: string]: Signal };

type Checked<T> = T extends Signal
  ? T
  : T extends symbol | null | undefined | ((...args: never[]) => unknown)
    ? never
    : { [Field in keyof T]: Checked<T[Field]> };

/** A circuit's input. `T` admits an `interface`, which has no index signature, and arrays that are `readonly`. */
export type Input<T extends object = never> = Record<string, Signal> | (T & Checked<T>);

/** Public signals, as a verifier takes them. */
export type Numbers = readonly (string | number | bigint)[];

/** A Groth16 proof, as snarkjs writes it. Points are `[x, y, z]` in decimal; a G2 coordinate is `[c0, c1]`. */
export interface Proof {
  pi_a: string[];
  pi_b: string[][];
  pi_c: string[];
  protocol: string;
  curve: string;
}

/** A Groth16 verification key, as snarkjs writes it. */
export interface VerificationKey {
  protocol: string;
  curve: string;
  nPublic: number;
  vk_alpha_1: string[];
  vk_beta_2: string[][];
  vk_gamma_2: string[][];
  vk_delta_2: string[][];
  /** Always present in an exported key, and never read. */
  vk_alphabeta_12?: string[][][];
  IC: string[][];
}

/** A PLONK proof, as snarkjs writes it: points of G1, and values in decimal. */
export type PlonkProof = Record<"A" | "B" | "C" | "Z" | "T1" | "T2" | "T3" | "Wxi" | "Wxiw", string[]> &
  Record<"eval_a" | "eval_b" | "eval_c" | "eval_s1" | "eval_s2" | "eval_zw" | "protocol" | "curve", string>;

/** A PLONK verification key, as snarkjs writes it. */
export interface PlonkVerificationKey extends Record<"Qm" | "Ql" | "Qr" | "Qo" | "Qc" | "S1" | "S2" | "S3", string[]> {
  protocol: string;
  curve: string;
  nPublic: number;
  power: number;
  k1: string;
  k2: string;
  X_2: string[][];
  /** Always present in an exported key, and never read. */
  w?: string;
}

/** A key says which protocol it is for. As a type argument this only picks the types of its proofs and its key. */
export type Protocol = "groth16" | "plonk";
export type ProofOf<P extends Protocol> = { groth16: Proof; plonk: PlonkProof }[P];
export type VerificationKeyOf<P extends Protocol> = { groth16: VerificationKey; plonk: PlonkVerificationKey }[P];

export interface ProofResult<P extends Protocol = "groth16"> {
  proof: ProofOf<P>;
  publicSignals: string[];
}

/** Affine; `null` is infinity. G2 coordinates are `[c0, c1]`. Bandersnatch and Jubjub use their Edwards model. */
export type Point = { x: bigint | [bigint, bigint]; y: bigint | [bigint, bigint] } | null;

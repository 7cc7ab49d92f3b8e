import type { CallOptions } from "../base/operation";

/** An affine point of G1; `null` is infinity. */
export type G1Point = { x: bigint; y: bigint } | null;

/** Coefficients from the constant up, below the group's order: bigints, or packed, 32 bytes each and little-endian. */
export type Polynomial = bigint[] | Uint8Array;

export interface BlobKzgOptions extends CallOptions {
  /** Memory that fixed-base tables may take, for faster commitments and proofs. Default 0. */
  precomputeBytes?: number;
}

export interface KzgOptions extends BlobKzgOptions {
  /** The highest degree to commit to. Only that many powers are read and kept. Default: all that the file has. */
  maxDegree?: number;
  /** The most points that one proof opens, up to 1024. Default 64, or what the file allows. */
  maxPoints?: number;
}

/** Powers of tau in memory, with their workers. Concurrent calls queue. Malformed input rejects; a wrong proof gives false. */
export interface Kzg {
  /** "bn128" or "bls12381". */
  readonly curve: string;
  readonly maxDegree: number;
  readonly maxPoints: number;
  commit(polynomial: Polynomial, options?: CallOptions): Promise<G1Point>;
  open(polynomial: Polynomial, point: bigint, options?: CallOptions): Promise<{ value: bigint; proof: G1Point }>;
  /** One proof for the values at distinct points. */
  openMany(
    polynomial: Polynomial,
    points: bigint[],
    options?: CallOptions,
  ): Promise<{ values: bigint[]; proof: G1Point }>;
  verify(commitment: G1Point, point: bigint, value: bigint, proof: G1Point): Promise<boolean>;
  verifyMany(commitment: G1Point, points: bigint[], values: bigint[], proof: G1Point): Promise<boolean>;
  /** Ends the workers and frees their memory. Unfinished calls reject. */
  dispose(): Promise<void>;
}

/** The functions of EIP-4844. Concurrent calls queue. Malformed input rejects; a wrong proof gives false. */
export interface BlobKzg {
  blobToKzgCommitment(blob: Uint8Array): Promise<Uint8Array>;
  computeKzgProof(blob: Uint8Array, z: Uint8Array): Promise<[proof: Uint8Array, y: Uint8Array]>;
  computeBlobKzgProof(blob: Uint8Array, commitment: Uint8Array): Promise<Uint8Array>;
  verifyKzgProof(commitment: Uint8Array, z: Uint8Array, y: Uint8Array, proof: Uint8Array): Promise<boolean>;
  verifyBlobKzgProof(blob: Uint8Array, commitment: Uint8Array, proof: Uint8Array): Promise<boolean>;
  verifyBlobKzgProofBatch(blobs: Uint8Array[], commitments: Uint8Array[], proofs: Uint8Array[]): Promise<boolean>;
  /** Ends the workers and frees their memory. Unfinished calls reject. */
  dispose(): Promise<void>;
}

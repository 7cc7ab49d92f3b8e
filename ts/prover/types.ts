import type { CallOptions } from "../base/operation";
import type { Input, ProofResult, Protocol, Source, VerificationKeyOf } from "../base/types";

export interface Files {
  /** The proving key: a `.zkey` or a packed key. */
  zkey: Source;
  /** The circuit. */
  wasm?: Source;
}

/** How the files of a circuit are fetched and trusted. */
export interface FileOptions extends CallOptions {
  /** Hex SHA-256 of each file. A mismatch is an error. The circuit's module sees every secret, so pin it too. */
  sha256?: { zkey?: string; wasm?: string };
  /** Keep pinned downloads in the browser: stored after the hash matches, and hashed again when read. */
  cache?: boolean;
  /** Receives the circuit's `log()` lines, which may hold secrets. By default they are dropped. */
  onLog?: (line: string) => void;
}

export interface LoadOptions extends FileOptions {
  /** Memory that fixed-base tables may take, for faster repeated proofs. Default 0. */
  precomputeBytes?: number;
  /** Groth16: keep the last witness, and sum only what the next one changes. Secrets then stay in memory until `dispose`. */
  incremental?: boolean;
}

export interface ProveOptions extends CallOptions {
  /** Verify the proof before returning it. Default true. Without it a bad witness gives an invalid proof that depends on it. */
  verify?: boolean;
}

/** A key in memory, with its workers. Concurrent calls queue. */
export interface Prover<P extends Protocol = "groth16"> {
  /** Throws `UNSAFE_KEY` if anyone could forge proofs for it. */
  readonly verificationKey: VerificationKeyOf<P>;
  /** Whether the circuit's arithmetic was recognised and replaced, or it runs as it is; `null` without a circuit. */
  readonly witnessPath: "rewritten" | "original" | null;
  /** Runs the circuit on `input` and proves the result. Needs the circuit's `wasm`. */
  prove<T extends object>(input: Input<T>, options?: ProveOptions): Promise<ProofResult<P>>;
  proveWitness(wtns: Source, options?: ProveOptions): Promise<ProofResult<P>>;
  /** Ends the workers and frees their memory. Unfinished calls reject. */
  dispose(): Promise<void>;
}

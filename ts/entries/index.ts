// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- the declaration bundler starts from this file alone
/// <reference path="../engine/embedded.d.ts" />
// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- the same
/// <reference path="../snarkjs/embedded.d.ts" />

export { type ErrorCode, FrumiousError } from "../base/errors";
export type { CallOptions, Phase, Progress } from "../base/operation";
export { type Configuration, configure, type Mode } from "../base/settings";
export type {
  Input,
  PlonkProof,
  PlonkVerificationKey,
  Proof,
  ProofResult,
  Protocol,
  Signal,
  Source,
  VerificationKey,
} from "../base/types";
export { loadProver } from "../prover/load-prover";
export { pack, type PackOptions, setup } from "../prover/new-keys";
export { prove } from "../prover/prove-once";
export { type Runtime, runtime } from "../prover/runtime";
export type { FileOptions, Files, LoadOptions, ProveOptions, Prover } from "../prover/types";
export { verify } from "../prover/verify";

export { powersOfTau, r1cs } from "../snarkjs/ceremony";
export { curves } from "../snarkjs/curves";
export { groth16, plonk } from "../snarkjs/protocols";
export type {
  CircuitSignals,
  FflonkProof,
  Groth16Proof,
  NumericString,
  ProverOptions,
  PublicSignals,
  R1CSInfoType,
  SignalValueType,
  ZKArtifact,
} from "../snarkjs/types";
export { fflonk } from "../snarkjs/unsupported";
export { wtns } from "../snarkjs/wtns";
export { zKey } from "../snarkjs/zkey";

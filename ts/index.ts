// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- the declaration bundler starts from this file alone
/// <reference path="./embedded.d.ts" />

export { FrumiousError } from "./base/errors";
export { setup } from "./groth16/setup";
export { verify } from "./protocols/verify";
export { loadProver } from "./prover";
export { runtime } from "./runtime";
export { configure } from "./settings";
export type { PlonkProof, PlonkVerificationKey } from "./types";
export type { LoadOptions, Mode, Proof, ProveOptions, Prover, Signal, Source, VerificationKey, Work } from "./types";

export { curves } from "./snarkjs/curves";
export { fflonk, powersOfTau, r1cs } from "./snarkjs/lacking";
export { groth16, plonk } from "./snarkjs/protocols";
export type { CircuitSignals, Groth16Proof, PublicSignals, ZKArtifact } from "./snarkjs/types";
export { wtns } from "./snarkjs/wtns";
export { zKey } from "./snarkjs/zkey";

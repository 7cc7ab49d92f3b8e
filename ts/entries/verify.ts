// The entry point frumious/verify. For browsers it is a bundle of its own, around the build that only verifies.
// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- the declaration bundler starts from this file alone
/// <reference path="../engine/embedded.d.ts" />
import { verifierOf } from "../snarkjs/verify";

export { type ErrorCode, FrumiousError } from "../base/errors";
export { type Configuration, configure } from "../base/settings";
export type { PlonkProof, PlonkVerificationKey, Proof, VerificationKey } from "../base/types";
export { verify } from "../prover/verify";
export type { Groth16Proof, PublicSignals } from "../snarkjs/types";

export const groth16 = { verify: verifierOf("groth16") };
export const plonk = { verify: verifierOf("plonk") };

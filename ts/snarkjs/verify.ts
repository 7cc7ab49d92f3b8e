import type { Numbers, ProofOf, Protocol } from "../base/types";
import { TITLES } from "../json/reader";
import { INVALID, verifyNamed } from "../prover/verify";
import type { Logger } from "./types";

/** snarkjs's `verify` for one protocol. */
export function verifierOf<P extends Protocol>(protocol: P) {
  return async (key: object, publicSignals: Numbers, proof: ProofOf<P>, logger?: Logger): Promise<boolean> => {
    const valid = await verifyNamed({ key, publicSignals, proof }, TITLES, protocol);
    if (valid) logger?.info?.("OK!");
    else logger?.error?.(INVALID[protocol]);
    return valid;
  };
}

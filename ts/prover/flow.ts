// The one way from a key and a witness to a proof. Everything starts at once, and waits only for what it needs:
//
//   call ─┬─ circuit: fetch, compile, run ── witness ──┐ (worker to worker)
//         └─ key: fetch, while the engines start ── each part is summed as it lands ── blind, verify ── proof
import type { Operation } from "../base/operation";
import type { Settings } from "../base/settings";
import type { ProofResult, Protocol } from "../base/types";
import { likelyShards } from "../engine/plan";
import type { ProvingKey } from "./proving-key";
import { startedEarly, type Witness } from "./witnesses";

export interface Proof {
  /** One that is at hand, or on its way under these settings. */
  key: ProvingKey | Promise<ProvingKey>;
  settings: Settings;
  witness: Witness;
  verify?: boolean | undefined;
}

export async function runProof(
  { key, settings, witness, verify = true }: Proof,
  operation: Operation,
): Promise<ProofResult<Protocol>> {
  // With a key at hand, a call gets its witness only when its turn comes, so waiting calls hold no memory.
  if (!(key instanceof Promise)) return key.prove(witness, verify, operation);
  const early = startedEarly(witness, likelyShards(settings));
  return (await key).prove(early, verify, operation);
}

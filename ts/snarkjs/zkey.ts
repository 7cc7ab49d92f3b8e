import { readVerificationKey } from "../prover/verification-key";
import type { Protocol, VerificationKeyOf } from "../base/types";
import { dropInCall } from "./call";
import { ceremonyCalls, keyCalls } from "./ceremony";
import { toSource } from "./files";
import { unsupportedCalls } from "./unsupported";
import type { Logger, ZKArtifact } from "./types";

function exportVerificationKey<P extends Protocol = "groth16">(
  zkey: ZKArtifact,
  logger?: Logger,
): Promise<VerificationKeyOf<P>>;
function exportVerificationKey(zkey: ZKArtifact): Promise<VerificationKeyOf<Protocol>> {
  return dropInCall((operation) => readVerificationKey(toSource(zkey), operation));
}

/** `templates` has EJS text for the key's protocol. By default they are ours. */
function exportSolidityVerifier(
  zkey: ZKArtifact,
  templates?: Partial<Record<Protocol, string>>,
  logger?: Logger,
): Promise<string>;
function exportSolidityVerifier(zkey: ZKArtifact, templates?: unknown): Promise<string> {
  return dropInCall(async (operation) => {
    const [key, { renderVerifier }] = await Promise.all([
      readVerificationKey(toSource(zkey), operation),
      ceremonyCalls(),
    ]);
    return renderVerifier(key, templates);
  });
}

export const zKey = {
  exportVerificationKey,
  exportSolidityVerifier,
  ...keyCalls,
  ...unsupportedCalls("zKey", ["exportBellman", "bellmanContribute", "importBellman"]),
};

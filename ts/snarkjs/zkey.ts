import { readVerificationKey } from "../prover/verification-key";
import type { Protocol, VerificationKeyOf } from "../base/types";
import { dropInCall } from "./call";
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

export const zKey = {
  exportVerificationKey,
  ...unsupportedCalls("zKey", [
    "newZKey",
    "contribute",
    "beacon",
    "exportBellman",
    "bellmanContribute",
    "importBellman",
    "verifyFromR1cs",
    "verifyFromInit",
    "exportJson",
    "exportSolidityVerifier",
  ]),
};

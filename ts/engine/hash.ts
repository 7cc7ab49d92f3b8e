import { host } from "#host";
import { Operation } from "../base/operation";
import { toHex } from "../base/values";
import type { Digest } from "../io/digests";
import { fileOf, type InputFile } from "../io/file";
import { rust } from "./requests";
import { runShared } from "./shared-engine";

/** The SHA-256 of a file, as it arrives. WebCrypto cannot stream, so an engine does it. */
export async function sha256Of(file: InputFile, operation: Operation): Promise<string> {
  return toHex(await runShared("basic", rust.sha256(file), operation));
}

export const digest: Digest =
  host.sha256 ??
  ((bytes) => {
    const request = rust.sha256(fileOf("A block", bytes.slice()));
    return Operation.run({}, (operation) => runShared("basic", request, operation));
  });

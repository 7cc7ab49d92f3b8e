// When the 64-bit build may run. It is slower, so it is used only on request or for a key that needs it.
import { refusal } from "../base/errors";
import type { Settings } from "../base/settings";
import { GIB } from "../base/values";
import type { BuildName } from "./builds";

/** The most that one memory can hold. */
export const MAX_BYTES = { wasm32: 4 * GIB, wasm64: 16 * GIB };

const HOSTS = "Node 24, Chrome 133 or Firefox 134, or later";

/** A module that only declares a 64-bit memory. */
const PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 5, 3, 1, 4, 0];

const hostHasMemory64 = () => WebAssembly.validate(new Uint8Array(PROBE));

export function mayUseMemory64({ memory64 }: Settings): boolean {
  return memory64 !== false && hostHasMemory64();
}

/** What to do about a key that is too large, where `mayUseMemory64` is false. */
export function memory64Remedy(): string {
  return hostHasMemory64()
    ? "Leave memory64 out of configure to give a key up to 16 GiB."
    : `A key may take up to 16 GiB on a host with 64-bit WebAssembly: ${HOSTS}.`;
}

/** Refuses what `memory64: true` asks for and cannot have. */
export function checkMemory64(build: BuildName, { memory64 }: Settings): void {
  if (!memory64) return;
  if (build !== "wasm64") {
    throw refusal(
      "UNSUPPORTED_FEATURE",
      "The 64-bit build only proves with Groth16 keys in a .zkey. For PLONK, arkworks keys, setup and frumious/msm, " +
        "leave memory64 out of configure.",
    );
  }
  if (!hostHasMemory64()) {
    throw refusal(
      "UNSUPPORTED_HOST",
      `This host has no 64-bit WebAssembly. Use ${HOSTS}; or leave memory64 out of configure.`,
    );
  }
}

// What a ceremony tells its user, in the layout that contributors know from snarkjs.
import { quote } from "../base/errors";
import { toHex } from "../base/values";
import type { CeremonyVerdict } from "../engine/exports";

export type Log = Partial<Record<"info" | "warn" | "error", (message: string) => void>>;

/** Four lines of four words. */
export function logHash(log: Log | undefined, title: string, hash: Uint8Array): void {
  log?.info?.(title + toHex(hash).replace(/(.{8})(.{8})(.{8})(.{8})/g, "\n\t\t$1 $2 $3 $4"));
}

/** Tells each contribution from the last, or else the fault. */
export function logVerdict(
  log: Log | undefined,
  verdict: CeremonyVerdict,
  titles: Record<"hash" | "valid", string>,
): boolean {
  if ("fault" in verdict) {
    log?.error?.(verdict.fault);
    return false;
  }
  logHash(log, titles.hash, verdict.hash);
  for (const [index, { hash, name, beacon }] of [...verdict.contributions.entries()].reverse()) {
    // A name is a stranger's text, which must not pass for a line of ours.
    logHash(log, `Contribution #${index + 1} ${quote(name)}:`, hash);
    if (!beacon) continue;
    log?.info?.(`Beacon generator: ${toHex(beacon.value)}`);
    log?.info?.(`Beacon iterations Exp: ${beacon.logIterations}`);
  }
  if (verdict.contributions.every(({ beacon }) => beacon)) {
    log?.warn?.(
      "No contribution has a secret, so anyone can forge proofs. Run `contribute` before relying on this file.",
    );
  }
  if (!verdict.isPrepared)
    log?.warn?.("Keys cannot be made from this file yet. Run `powersoftau prepare phase2` on it.");
  log?.info?.(titles.valid);
  return true;
}

// Public test vectors, which are not part of this repository.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/lib/shell.mjs";

export const vectors = process.env.FRUMIOUS_VECTORS ?? join(root, "..", "shared", "vectors");
export const present = vectors !== "none" && existsSync(vectors);

if (!present && vectors !== "none" && process.env.FRUMIOUS_SKIP_NOTHING) {
  throw new Error(
    `There is no folder ${vectors}. Name the public test vectors in FRUMIOUS_VECTORS, or set it to none.`,
  );
}
// A test runner may swallow the console of a file whose tests are all skipped.
if (!present) process.stderr.write("Skipped the public test vectors: FRUMIOUS_VECTORS names no folder.\n");

// Public test vectors, which are not part of this repository.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/lib/shell.mjs";

export const vectors = process.env.FRUMIOUS_VECTORS ?? join(root, "..", "shared", "vectors");
export const present = existsSync(vectors);
if (!present) console.warn(`Skipped the public test vectors: there is no folder ${vectors}`);

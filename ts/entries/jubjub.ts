// The entry point frumious/jubjub.
import { JUBJUB } from "../base/curves";
import { loaderOf } from "../edwards/point";
import type { PointClass } from "../edwards/types";

export type { Point, PointClass } from "../edwards/types";

/** Jubjub, with the encoding of Zcash. Once it has loaded, every operation is synchronous. */
export const loadCurve: () => Promise<{ Point: PointClass }> = loaderOf(JUBJUB);

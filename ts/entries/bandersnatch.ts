// The entry point frumious/bandersnatch.
import { BANDERSNATCH } from "../base/curves";
import { loaderOf } from "../edwards/point";
import type { PointClass } from "../edwards/types";

export type { Point, PointClass } from "../edwards/types";

/** Bandersnatch, with the encoding of arkworks. Once it has loaded, every operation is synchronous. */
export const loadCurve: () => Promise<{ Point: PointClass }> = loaderOf(BANDERSNATCH);

// The entry point frumious/msm.
// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- the declaration bundler starts from this file alone
/// <reference path="../engine/embedded.d.ts" />

export type { Point } from "../base/types";
export { loadBases } from "../msm/bases";
export { fromEdwards, toEdwards } from "../msm/edwards";
export type { Bases, BasesOptions, EdwardsPoint, Group } from "../msm/types";

// The entry point frumious/msm.
// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- the declaration bundler starts from this file alone
/// <reference path="../embedded.d.ts" />

export { loadBases } from "./bases";
export { fromEdwards, toEdwards } from "./edwards";
export type { Bases, BasesOptions, EdwardsPoint, Group, Point } from "./types";

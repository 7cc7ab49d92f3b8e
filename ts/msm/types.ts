import type { CurveId } from "../base/curves";
import type { CallOptions } from "../base/operation";
import type { Point } from "../base/types";

export type Group = `${CurveId}/${"g1" | "g2"}` | "bandersnatch" | "jubjub";

/** A BLS12-377 G1 point on the a = -1 Edwards curve, as (y - x, y + x, 2d'xy). */
export interface EdwardsPoint {
  yMinusX: bigint;
  yPlusX: bigint;
  xy2d: bigint;
}

export interface BasesOptions extends CallOptions {
  /** The form of the buckets. "auto" takes the fastest for the group and size; "edwards" is for BLS12-377 G1 and Jubjub. */
  coordinates?: "auto" | "affine" | "xyzz" | "edwards";
  /** Fixed-base tables. The default, "auto", takes the fastest that fit `precomputeBytes`, which may be none. */
  precompute?: "auto" | "none" | "bgmw" | "method-1" | "method-2";
  /** Memory that the tables may take. Default 0 for "auto", and no limit for a method that is named. */
  precomputeBytes?: number;
  /** Default true. Turn it off only for points from a trusted file. */
  subgroupCheck?: boolean;
}

export interface Bases {
  /** Scalars as bigints, or packed: 32 bytes each, little-endian. They are taken modulo the group's order. */
  msm(scalars: bigint[] | Uint8Array, options?: CallOptions): Promise<Point>;
  /** Ends the workers and frees their memory. Unfinished calls reject. */
  dispose(): Promise<void>;
}

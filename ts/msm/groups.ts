// The groups of frumious/msm, and where the engine has each.
import { BANDERSNATCH, CURVES, type Fields, JUBJUB } from "../base/curves";
import type { BuildName } from "../engine/builds";
import { listed, quote, refusal } from "../base/errors";
import type { Group } from "./types";

export interface GroupInfo {
  curve: Fields;
  /** Of the coordinates, over the prime field. */
  degree: 1 | 2;
  build: BuildName;
  /** Which of its build's two groups it is. */
  number: 1 | 2;
}

export function parseGroup(group: unknown): GroupInfo {
  if (group === "bandersnatch") return { curve: BANDERSNATCH, degree: 1, build: "edwards", number: 1 };
  if (group === "jubjub") return { curve: JUBJUB, degree: 1, build: "edwards", number: 2 };
  for (const curve of CURVES) {
    for (const degree of [1, 2] as const) {
      if (group === `${curve.id}/g${degree}`) return { curve, degree, build: curve.id, number: degree };
    }
  }
  const curves = CURVES.map(({ id }) => quote(id));
  throw refusal(
    "INVALID_ARGUMENT",
    `The group must be "bandersnatch", "jubjub", or ${listed(curves, "or")} followed by "/g1" or "/g2".`,
  );
}

/** The Edwards form is that of a = -1, which Bandersnatch's a = -5 cannot be scaled to. */
export function checkEdwardsForm(group: Group, ofPoints: boolean, ofBuckets: boolean): void {
  if (group === "bls12-377/g1") return;
  if (group === "jubjub") {
    if (ofPoints)
      throw refusal("INVALID_ARGUMENT", "Points of jubjub must be { x, y }, not { yMinusX, yPlusX, xy2d }.");
  } else if (ofPoints || ofBuckets) {
    throw refusal(
      "INVALID_ARGUMENT",
      `${group} has no Edwards form with a = -1. Only bls12-377/g1 and jubjub have one: use "auto", and plain points.`,
    );
  }
}

// The groups of frumious/msm, and where the engine has each.
import { BANDERSNATCH, curveNamed, type Fields, JUBJUB } from "../curves";
import type { BuildName } from "../engine/binding";
import { refusal } from "../base/errors";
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
  const [, name, digit] = /^(bn254|bls12-381|bls12-377)\/g([12])$/.exec(String(group)) ?? [];
  const [curve, degree] = [curveNamed(name), digit === "1" ? 1 : 2] as const;
  if (curve) return { curve, degree, build: curve.fullBuild, number: degree };
  throw refusal(
    "INVALID_ARGUMENT",
    'The group must be "bandersnatch", "jubjub", or "bn254", "bls12-381" or "bls12-377" followed by "/g1" or "/g2".',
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

import { BLS12_377 } from "../base/curves";
import { Operation } from "../base/operation";
import { currentSettings } from "../base/settings";
import type { Point } from "../base/types";
import { runLongJob } from "../engine/engine-set";
import { edwardsLayout, type Layout, pack, pointLayout, toPoint, unpack } from "../engine/packing";
import { rust } from "../engine/requests";
import type { EdwardsPoint } from "./types";

function convert<T>(
  job: typeof rust.toEdwards,
  points: unknown,
  from: Layout,
  to: Layout,
  toItem: (numbers: bigint[]) => T,
): Promise<T[]> {
  return Operation.run({}, async (operation) => {
    const [packed, converted] = [pack(points, from), [] as T[]];
    const write = (piece: Uint8Array) => unpack(piece, to).forEach((numbers) => converted.push(toItem(numbers)));
    const request = (threads: number) => job(threads, packed.range(0, packed.length), write);
    // It holds only a piece at a time.
    await runLongJob(
      { build: BLS12_377.id, fileBytes: 0 },
      { phase: "bases", settings: currentSettings(), request },
      operation,
    );
    return converted;
  });
}

function toEdwardsPoint(numbers: bigint[]): EdwardsPoint {
  const [yMinusX, yPlusX, xy2d] = numbers as [bigint, bigint, bigint];
  return { yMinusX, yPlusX, xy2d };
}

/** BLS12-377 G1 points in Edwards custom coordinates. Each is checked to be in the subgroup. Infinity becomes (1, 1, 0). */
export function toEdwards(points: Point[]): Promise<EdwardsPoint[]> {
  return convert(rust.toEdwards, points, pointLayout(BLS12_377, 1), edwardsLayout(BLS12_377), toEdwardsPoint);
}

/** The reverse of `toEdwards`, with the same checks. */
export function fromEdwards(points: EdwardsPoint[]): Promise<Point[]> {
  return convert(rust.fromEdwards, points, edwardsLayout(BLS12_377), pointLayout(BLS12_377, 1), toPoint);
}

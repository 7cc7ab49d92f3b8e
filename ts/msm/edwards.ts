import { BLS12_377 } from "../curves";
import { runLongJob } from "../engine/long-job";
import { Task } from "../task";
import { edwardsLayout, type Layout, pack, pointLayout, toEdwardsPoint, toPoint, unpack } from "./packing";
import type { EdwardsPoint, Point } from "./types";

function convert<T>(
  job: "toEdwards" | "fromEdwards",
  points: unknown,
  from: Layout,
  to: Layout,
  toItem: (numbers: bigint[]) => T,
): Promise<T[]> {
  return Task.run({}, async (task) => {
    const packed = pack(points, from);
    const converted: T[] = [];
    await runLongJob(
      {
        build: BLS12_377.fullBuild,
        request: (threads) => [job, threads, packed.size],
        file: packed.range(0, packed.length),
        // It holds only a piece at a time.
        fileBytes: 0,
        phase: "bases",
        onPiece(piece) {
          for (const numbers of unpack(piece, to)) converted.push(toItem(numbers));
        },
      },
      task,
    );
    return converted;
  });
}

/** BLS12-377 G1 points in Edwards custom coordinates. Each is checked to be in the subgroup. Infinity becomes (1, 1, 0). */
export function toEdwards(points: Point[]): Promise<EdwardsPoint[]> {
  return convert("toEdwards", points, pointLayout(BLS12_377, 1), edwardsLayout(BLS12_377), toEdwardsPoint);
}

/** The reverse of `toEdwards`, with the same checks. */
export function fromEdwards(points: EdwardsPoint[]): Promise<Point[]> {
  return convert("fromEdwards", points, edwardsLayout(BLS12_377), pointLayout(BLS12_377, 1), toPoint);
}

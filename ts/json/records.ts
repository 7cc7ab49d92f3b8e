// From the engine's records to the JSON that snarkjs writes.
import type { Curve } from "../base/curves";
import { readNumber, viewOf } from "../base/values";

export const times = <T>(length: number, next: () => T): T[] => Array.from({ length }, next);

/** Reads the numbers and points of a record in order. */
export function readerOf(record: Uint8Array, { coordinateBytes, scalarBytes }: Curve) {
  const view = viewOf(record);
  let offset = 0;
  const next = (width: number) => () => String(readNumber(view, (offset += width) - width, width));
  const [number, scalar] = [next(coordinateBytes), next(scalarBytes)];
  const pair = () => times(2, number);
  const isZero = (numbers: string[]) => numbers.every((each) => each === "0");
  return {
    scalar,
    otherScalars: () => times((record.length - offset) / scalarBytes, scalar),
    pair,
    g1: (): string[] => {
      const point = pair();
      return isZero(point) ? ["0", "1", "0"] : [...point, "1"];
    },
    g2: (): string[][] => {
      const point = times(2, pair);
      const [zero, one] = [() => ["0", "0"], () => ["1", "0"]];
      return point.every(isZero) ? [zero(), one(), zero()] : [...point, one()];
    },
  };
}

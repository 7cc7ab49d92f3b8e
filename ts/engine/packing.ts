// Points and scalars between objects and the engine's bytes.
import type { Fields } from "../base/curves";
import { refusal } from "../base/errors";
import { fileOf, type InputFile } from "../io/file";
import type { Point } from "../base/types";
import { classOf, isList, isObject, readNumber, viewOf, writeNumber } from "../base/values";
import type { RandomAccess } from "../host/contract";

/** How one kind of item becomes numbers. `numbers` checks it, and names its index if it is wrong. */
export interface Layout {
  noun: string;
  width: number;
  numbersPerItem: number;
  numbers(item: unknown, index: number): bigint[];
}

/** A list as the engine reads it. Any range of it is a file. */
export interface Packed {
  length: number;
  size: number;
  range(start: number, end: number): InputFile;
}

function coordinates(values: unknown[], count: number, index: number, curve: Fields, shape: string): bigint[] {
  if (values.length !== count || !values.every((value) => typeof value === "bigint")) {
    throw refusal("INVALID_ARGUMENT", `Point ${index} must be ${shape}.`);
  }
  if (values.every((value) => value >= 0n && value < curve.q)) return values;
  throw refusal("INVALID_POINT", `Point ${index} has a coordinate out of range. Reduce it modulo the base field.`);
}

export function pointLayout(curve: Fields, degree: 1 | 2): Layout {
  const shape = `null, or { x, y } with ${degree === 1 ? "a bigint" : "two bigints [c0, c1]"} in each`;
  const parts = (value: unknown): unknown[] => (degree === 2 && isList(value) && value.length === 2 ? value : [value]);
  return {
    noun: "point",
    width: curve.coordinateBytes,
    numbersPerItem: 2 * degree,
    numbers(point, index) {
      if (point === null) return new Array<bigint>(2 * degree).fill(0n);
      const values = coordinates(
        isObject(point) ? [...parts(point.x), ...parts(point.y)] : [],
        2 * degree,
        index,
        curve,
        shape,
      );
      // The engine would take it for infinity.
      if (values.some((value) => value !== 0n)) return values;
      throw refusal("INVALID_POINT", `Point ${index} is (0, 0), which is not on the curve. Write null for infinity.`);
    },
  };
}

export function edwardsLayout(curve: Fields): Layout {
  const shape = "{ yMinusX, yPlusX, xy2d } with a bigint in each";
  return {
    noun: "point",
    width: curve.coordinateBytes,
    numbersPerItem: 3,
    numbers: (point, index) =>
      coordinates(isObject(point) ? [point.yMinusX, point.yPlusX, point.xy2d] : [], 3, index, curve, shape),
  };
}

export function scalarLayout({ r, scalarBytes }: Fields): Layout {
  return {
    noun: "scalar",
    width: scalarBytes,
    numbersPerItem: 1,
    numbers(scalar, index) {
      if (typeof scalar !== "bigint") throw refusal("INVALID_ARGUMENT", `Scalar ${index} must be a bigint.`);
      return [scalar >= 0n && scalar < r ? scalar : ((scalar % r) + r) % r];
    },
  };
}

/** Packs items only as the engine reads them, a window at a time, so that a long list never stalls the caller. */
function packOnRead(items: unknown[], layout: Layout, first: number): RandomAccess["fill"] {
  const { width } = layout;
  const itemBytes = width * layout.numbersPerItem;
  return (target, offset) => {
    const [start, end] = [Math.floor(offset / itemBytes), Math.ceil((offset + target.length) / itemBytes)];
    const bytes = new Uint8Array((end - start) * itemBytes);
    const view = viewOf(bytes);
    for (let index = first + start, at = 0; index < first + end; index++) {
      for (const number of layout.numbers(items[index], index)) writeNumber(view, (at += width) - width, width, number);
    }
    const skipped = offset - start * itemBytes;
    target.set(bytes.subarray(skipped, skipped + target.length));
    // Scalars may be secret.
    bytes.fill(0);
    return Promise.resolve();
  };
}

export function pack(list: unknown, layout: Layout): Packed {
  const itemBytes = layout.width * layout.numbersPerItem;
  const name = `The ${layout.noun}s`;
  if (isList(list)) {
    const items = list.slice();
    return {
      length: items.length,
      size: items.length * itemBytes,
      range: (start, end) => fileOf(name, { size: (end - start) * itemBytes, fill: packOnRead(items, layout, start) }),
    };
  }
  if (classOf(list) !== "Uint8Array") throw refusal("INVALID_ARGUMENT", `${name} must be an array or a Uint8Array.`);
  const bytes = list as Uint8Array;
  if (bytes.length % itemBytes !== 0) {
    throw refusal(
      "INVALID_ARGUMENT",
      `${name} take ${itemBytes} bytes each, and ${bytes.length} is no multiple of that.`,
    );
  }
  return {
    length: bytes.length / itemBytes,
    size: bytes.length,
    range: (start, end) => fileOf(name, bytes.subarray(start * itemBytes, end * itemBytes)),
  };
}

/** Each item's numbers. */
export function unpack(bytes: Uint8Array, { width, numbersPerItem }: Layout): bigint[][] {
  const view = viewOf(bytes);
  return Array.from({ length: bytes.length / width / numbersPerItem }, (_, item) =>
    Array.from({ length: numbersPerItem }, (_, i) => readNumber(view, (item * numbersPerItem + i) * width, width)),
  );
}

export function toPoint(numbers: bigint[]): Point {
  if (numbers.every((number) => number === 0n)) return null;
  const [a, b, c, d] = numbers as [bigint, bigint, bigint, bigint];
  return numbers.length === 2 ? { x: a, y: b } : { x: [a, b], y: [c, d] };
}

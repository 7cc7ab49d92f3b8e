// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- the declaration bundler never sees the other files
/// <reference path="../engine/embedded.d.ts" />
import type { EdwardsCurve } from "../base/curves";
import { refusal } from "../base/errors";
import { classOf, isObject } from "../base/values";
import { type Limbs, NUMBER_BYTES, type Operand, type Operation, type Run, startModule } from "./module";
import type { PointClass } from "./types";

/** The values of Rust's `Invalid`. */
const NOT_CANONICAL = 1;
const OFF_CURVE = 2;

/** Lets this file alone construct points. */
const CHECKED = Symbol();

const isBytes = (value: unknown): value is Uint8Array => classOf(value) === "Uint8Array";
const fitsNumber = (value: bigint) => BigInt.asUintN(8 * NUMBER_BYTES, value) === value;

function invalidPoint({ title, encoding }: EdwardsCurve, status: number): Error {
  const cause =
    status === NOT_CANONICAL
      ? "is not canonical: a coordinate is outside the base field, or x is zero and has a sign"
      : status === OFF_CURVE
        ? "is not on the curve"
        : "is on the curve, but outside the subgroup of prime order";
  return refusal("INVALID_POINT", `The point ${cause}. Give a ${title} point, on the Edwards model of ${encoding}.`);
}

function scalarOf(scalar: unknown, { r }: EdwardsCurve): Operand {
  if (typeof scalar === "bigint") return fitsNumber(scalar) ? scalar : (scalar % r) + r;
  if (isBytes(scalar) && scalar.length === NUMBER_BYTES) return scalar;
  throw refusal("INVALID_ARGUMENT", "The scalar must be a bigint, or a Uint8Array of 32 little-endian bytes.");
}

/** A random element other than zero, with which the time of an inversion tells nothing of a point's history. */
function blinder(): Uint8Array {
  return crypto.getRandomValues(new Uint8Array(NUMBER_BYTES)).fill(1, -1);
}

function pointClass(curve: EdwardsCurve, run: Run): PointClass {
  class Point {
    static readonly BASE = this.#from("generator", []);
    static readonly ZERO = this.#from("identity", []);

    readonly #limbs: Limbs;

    constructor(key: unknown, limbs: Limbs) {
      if (key !== CHECKED) throw refusal("INVALID_ARGUMENT", "Make a point with Point.fromAffine or Point.fromBytes.");
      this.#limbs = limbs;
    }

    static #from(operation: Operation, points: Limbs[], numbers: Operand[] = []): Point {
      return run(operation, points, numbers, (status, slots) => {
        if (status !== 0) throw invalidPoint(curve, status);
        return new this(CHECKED, slots.point());
      });
    }

    static [Symbol.hasInstance](value: unknown): value is Point {
      return isObject(value) && #limbs in value;
    }

    static fromBytes(bytes: unknown): Point {
      if (!isBytes(bytes)) throw refusal("INVALID_ARGUMENT", "An encoded point must be a Uint8Array of 32 bytes.");
      if (bytes.length === NUMBER_BYTES) return Point.#from("decode", [], [bytes]);
      throw refusal("INVALID_POINT", `An encoded point has 32 bytes, not ${bytes.length}. Give its compressed form.`);
    }

    static fromAffine(coordinates: unknown): Point {
      const { x, y } = isObject(coordinates) ? coordinates : {};
      if (typeof x !== "bigint" || typeof y !== "bigint") {
        throw refusal("INVALID_ARGUMENT", "A point must be { x, y }, with a bigint in each.");
      }
      if (!fitsNumber(x) || !fitsNumber(y)) throw invalidPoint(curve, NOT_CANONICAL);
      return Point.#from("from_affine", [], [x, y]);
    }

    add(other: unknown): Point {
      return Point.#from("add", this.#beside(other));
    }

    negate(): Point {
      return Point.#from("negate", [this.#limbs]);
    }

    equals(other: unknown): boolean {
      return run("equals", this.#beside(other), [], (status) => status === 1);
    }

    multiply(scalar: unknown): Point {
      return this.#times("multiply", scalar);
    }

    multiplyUnsafe(scalar: unknown): Point {
      return this.#times("multiply_unsafe", scalar);
    }

    toBytes(): Uint8Array {
      return run("encode", [this.#limbs], [blinder()], (_, slots) => slots.encoding());
    }

    toAffine(): { x: bigint; y: bigint } {
      return run("to_affine", [this.#limbs], [blinder()], (_, slots) => ({ x: slots.number(0), y: slots.number(1) }));
    }

    #beside(other: unknown): Limbs[] {
      if (other instanceof Point) return [this.#limbs, other.#limbs];
      throw refusal("INVALID_ARGUMENT", `The other point must be a Point of ${curve.title}, from the same loadCurve.`);
    }

    #times(operation: Operation, scalar: unknown): Point {
      const fastest = this === Point.BASE ? "multiply_generator" : operation;
      return Point.#from(fastest, [this.#limbs], [scalarOf(scalar, curve)]);
    }
  }
  return Point;
}

/** Every call of the result gives the same class, so that points from all over an application mix. */
export function loaderOf(curve: EdwardsCurve): () => Promise<{ Point: PointClass }> {
  let loading: Promise<PointClass> | undefined;
  return async () => {
    loading ??= startModule(curve.name === "jubjub").then((run) => pointClass(curve, run));
    try {
      return { Point: await loading };
    } catch (error) {
      loading = undefined;
      throw error;
    }
  };
}

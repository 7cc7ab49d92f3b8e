// From snarkjs's JSON, as a stranger may have sent it, to numbers.
// What has the wrong shape is refused. What has the right shape but cannot be valid comes out as `undefined`.
import { type Curve, curveNamed, CURVES, namesOf } from "../base/curves";
import { type ErrorCode, quote, refusal } from "../base/errors";
import type { Protocol } from "../base/types";
import { classOf, isList, isObject, parseInteger } from "../base/values";

/** Affine coordinates end to end, all zero for infinity. */
type Point = bigint[] | undefined;

/** How errors name the three documents of a verification. */
export interface Names {
  key: string;
  publicSignals: string;
  proof: string;
}

export const TITLES: Names = {
  key: "The verification key",
  publicSignals: "The list of public signals",
  proof: "The proof",
};

/** By the fields of a proof or a key. What has neither kind is refused as Groth16's. */
export function protocolOf(document: unknown): Protocol {
  return isObject(document) && ("Wxi" in document || "X_2" in document) ? "plonk" : "groth16";
}

function describe(value: unknown): string {
  if (isList(value)) return "is an array, like public signals. Are the arguments in the right order?";
  if (typeof value === "string") return "is a string. Pass the parsed JSON, not its text or its path.";
  if (!isObject(value)) return `is of type ${classOf(value)}.`;
  const protocol = `for ${protocolOf(value) === "plonk" ? "PLONK" : "Groth16"}`;
  const question = "Are the arguments in the right order, and for one protocol?";
  if ("pi_a" in value || "Wxi" in value) return `is a proof ${protocol}. ${question}`;
  if ("vk_alpha_1" in value || "X_2" in value) return `is a verification key ${protocol}. ${question}`;
  if ("polynomials" in value)
    return "is a proof for FFLONK, which frumious does not have. Use snarkjs's fflonk for it.";
  if ("proof" in value) return "holds a field named proof. Pass the proof and the public signals separately.";
  return "lacks the fields that snarkjs writes.";
}

/** Reads one JSON document, and names it in errors. */
export class Reader {
  constructor(
    private readonly name: string,
    private readonly code: ErrorCode,
  ) {}

  refuse(problem: string): never {
    throw refusal(this.code, `${this.name} ${problem}`);
  }

  /** `marker` is a field that tells this kind of document from the others. */
  document(value: unknown, marker: string): Record<string, unknown> {
    if (!isObject(value)) return this.refuse(describe(value));
    if (value.protocol === "fflonk" && this.code === "INVALID_KEY") {
      throw refusal(
        "UNSUPPORTED_KEY",
        `${this.name} is for FFLONK, which frumious does not have. Use snarkjs's fflonk for it.`,
      );
    }
    // A proof's own word on its protocol is a stranger's, and counts for nothing.
    return marker in value ? value : this.refuse(describe(value));
  }

  curve(key: Record<string, unknown>): Curve {
    if (typeof key.curve !== "string") this.refuse("does not name its curve. Export it again from the .zkey.");
    const curve = curveNamed(key.curve);
    if (curve) return curve;
    const cause = `is for the curve ${quote(key.curve)}, and not for ${namesOf(CURVES, "or")}`;
    throw refusal("UNSUPPORTED_KEY", `${this.name} ${cause}.`);
  }

  keyPoint(value: unknown, place: string, degree: 1 | 2, curve: Curve): bigint[] {
    const coordinates = this.point(value, place, degree);
    return coordinates && allBelow(coordinates, curve.q)
      ? coordinates
      : this.refuse(`is corrupt: ${place} is not a point of the curve. Export it again from the .zkey.`);
  }

  number(value: unknown, place: string): bigint {
    const parsed = parseInteger(value);
    return typeof parsed === "bigint" ? parsed : this.refuse(`is malformed: ${place} ${parsed}.`);
  }

  /** `degree` is 1 for G1 and 2 for G2. The third coordinate may be left out. */
  point(value: unknown, place: string, degree: 1 | 2): Point {
    const malformed = () => this.refuse(`is malformed: ${place} is not a G${degree} point as snarkjs writes one.`);
    if (!isList(value) || value.length < 2 || value.length > 3) return malformed();
    const [x = [], y = [], z] = Array.from(value, (coordinate, index) => {
      const parts = degree === 1 ? [coordinate] : coordinate;
      if (!isList(parts) || parts.length !== degree) return malformed();
      return Array.from(parts, (part) => this.number(part, `${place}[${index}]`));
    });
    const equals = (parts: bigint[], n: bigint) => parts.every((part, i) => part === (i === 0 ? n : 0n));
    if (z && equals(z, 0n)) return equals(x, 0n) && equals(y, 1n) ? [...x, ...x] : undefined;
    // The engine would take (0, 0), which is on no curve of ours, for infinity.
    if ((z && !equals(z, 1n)) || (equals(x, 0n) && equals(y, 0n))) return undefined;
    return [...x, ...y];
  }
}

export function allBelow(numbers: bigint[], modulus: bigint): boolean {
  return numbers.every((number) => number >= 0n && number < modulus);
}

/** With `expected`, a list of another length is not read, however long it is. */
export function signalsFromJson(value: unknown, name: string, expected?: number): bigint[] | undefined {
  const read: Reader = new Reader(name, "INVALID_PROOF");
  if (!isList(value)) read.refuse(`must be an array, but ${describe(value)}`);
  if (value.length !== (expected ?? value.length)) return undefined;
  return Array.from(value, (signal, index) => read.number(signal, `entry ${index}`));
}

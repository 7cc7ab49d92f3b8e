// What the hosts of circom 1 and circom 2 modules have in common.
import { count, type FrumiousError, quote, refusal } from "../../base/errors";
import { GIB, viewOf, writeNumber } from "../../base/values";

export interface InputSignal {
  /** A bus's fields are qualified, as in `points[1].x`. */
  name: string;
  values: bigint[];
}

export type Log = (line: string) => void;

export interface Circuit {
  /** Of the memory that stays between runs. */
  readonly memoryBytes: number;
  /** Whether the module's arithmetic was recognised and replaced, or it runs as it is. */
  readonly path: "rewritten" | "original";
  /** Returns a whole .wtns file. */
  calculate(signals: InputSignal[], log: Log | undefined): Uint8Array<ArrayBuffer>;
}

/** A module knows its signals by the 64-bit FNV-1a hash of their names, high half first. */
export function hashName(name: string): [number, number] {
  let hash = 0xcbf29ce484222325n;
  for (let i = 0; i < name.length; i++) hash = BigInt.asUintN(64, (hash ^ BigInt(name.charCodeAt(i))) * 0x100000001b3n);
  return [Number(hash >> 32n), Number(hash & 0xffffffffn)];
}

export function reduce(value: bigint, prime: bigint): bigint {
  return value >= 0n && value < prime ? value : ((value % prime) + prime) % prime;
}

export function checkWidth(width: number): void {
  if (!(width >= 4 && width <= 64 && width % 4 === 0)) throw new Error("its field has an impossible size");
}

/** A .wtns file for `length` values, and the offset at which they go. */
export function createWtns(prime: bigint, width: number, length: number): [Uint8Array<ArrayBuffer>, number] {
  const valueBytes = width * length;
  if (!(length >= 1 && valueBytes < 2 * GIB - 256)) throw new Error("its witness has an impossible size");
  const [magic, version, sections] = [0x736e7477, 2, 2];
  const before = [magic, version, sections, 1, 8 + width, 0, width];
  const after = [length, 2, valueBytes, 0];
  const start = 4 * before.length + width + 4 * after.length;
  const bytes = new Uint8Array(start + valueBytes);
  const view = viewOf(bytes);
  before.forEach((word, i) => view.setUint32(4 * i, word, true));
  writeNumber(view, 4 * before.length, width, prime);
  after.forEach((word, i) => view.setUint32(4 * before.length + width + 4 * i, word, true));
  return [bytes, start];
}

export function unknownSignal(name: string): FrumiousError {
  const remedy = name.startsWith("main.")
    ? 'Leave out the prefix "main.".'
    : "Check its spelling, and that the input is for this circuit.";
  return refusal("INVALID_INPUT", `The circuit has no input signal ${quote(name)}. ${remedy}`);
}

export function wrongLength({ name, values }: InputSignal, size: number): FrumiousError {
  const takes = count(size, "value");
  return refusal("INVALID_INPUT", `Signal ${quote(name)} takes ${takes}, but the input gives it ${values.length}.`);
}

export function givenTwice(name: string): FrumiousError {
  return refusal("INVALID_INPUT", `Signal ${quote(name)} is given twice, or overlaps another. Give each value once.`);
}

/** The module holds only hashes of the names, so the missing one cannot be named. */
export function missingSignal(signals: InputSignal[], expectedValues: number): FrumiousError {
  const given = count(countValues(signals), "value");
  const names =
    signals
      .slice(0, 20)
      .map(({ name }) => quote(name))
      .join(", ") + (signals.length > 20 ? ", …" : "");
  return refusal(
    "INVALID_INPUT",
    `An input signal is missing: the input has ${given}` +
      `${names && ` (in ${names})`}, and the circuit takes ${expectedValues}. Compare it with the inputs of the main component.`,
  );
}

export function countValues(signals: InputSignal[]): number {
  return signals.reduce((sum, { values }) => sum + values.length, 0);
}

/** Test suites written for snarkjs look for "Assert Failed" and for the lines of the trace. */
export function assertionFailed(trace: string[]): FrumiousError {
  return refusal("CIRCUIT_FAILED", ["Assert Failed. The input does not satisfy the circuit.", ...trace].join("\n"));
}

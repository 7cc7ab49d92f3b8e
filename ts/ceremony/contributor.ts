// Where a contribution's secret comes from, as the Rust module takes it.
import { refusal } from "../base/errors";
import type { Operation } from "../base/operation";

/** As snarkjs cuts it. */
const NAME_LENGTH = 64;
const [LEAST_LOG_ITERATIONS, MOST_LOG_ITERATIONS] = [10, 36];

export type Contributor = [name: Uint8Array, entropy: Uint8Array, beacon: Uint8Array, logIterations: number];

const utf8 = (text: string) => new TextEncoder().encode(text);

function nameOf(name: unknown): Uint8Array {
  const text = name ?? "";
  if (typeof text !== "string") throw refusal("INVALID_ARGUMENT", "A contribution's name must be text, or left out.");
  return utf8(text.slice(0, NAME_LENGTH));
}

/** The entropy is mixed with the platform's generator, so it may be left out. Our copy ends with the operation. */
export function person(name: unknown, entropy: unknown, operation: Operation): Contributor {
  const given = entropy ?? "";
  if (typeof given !== "string" && !ArrayBuffer.isView(given)) {
    throw refusal("INVALID_ARGUMENT", "The entropy must be text or bytes, or left out.");
  }
  const bytes =
    typeof given === "string" ? utf8(given) : new Uint8Array(given.buffer, given.byteOffset, given.byteLength).slice();
  operation.defer(() => bytes.fill(0));
  return [nameOf(name), bytes, new Uint8Array(), 0];
}

export function beacon(name: unknown, hex: unknown, logIterations: unknown): Contributor {
  const digits = typeof hex === "string" ? /^(?:0x)?((?:[\da-f]{2}){1,255})$/i.exec(hex)?.[1] : undefined;
  if (digits === undefined) {
    throw refusal("INVALID_ARGUMENT", "A beacon must be from 1 to 255 bytes in hexadecimal, two digits for each.");
  }
  const log = wholeNumberIn(
    logIterations,
    [LEAST_LOG_ITERATIONS, MOST_LOG_ITERATIONS],
    "The exponent of a beacon's iterations",
  );
  return [
    nameOf(name),
    new Uint8Array(),
    Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16)),
    log,
  ];
}

/** snarkjs takes a number or its digits. */
export function wholeNumberIn(value: unknown, [least, most]: [number, number], title: string): number {
  const number = typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  if (typeof number === "number" && Number.isInteger(number) && number >= least && number <= most) return number;
  throw refusal("INVALID_ARGUMENT", `${title} must be a whole number from ${least} to ${most}.`);
}

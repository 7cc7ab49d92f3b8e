// Checks and conversions of the loose values that JavaScript callers pass.

export const MIB = 2 ** 20;
export const GIB = 2 ** 30;
/** Files travel to the engines, and are digested, in blocks of this size. */
export const BLOCK_BYTES = 2 ** 18;

/** Above any field element in binary, and short enough that parsing stays cheap. */
export const MAX_NUMBER_LENGTH = 4096;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

/** The built-in class of a value. Unlike `instanceof`, this works across frames and test sandboxes. */
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** An instance of a big-number library such as bn.js, which prints as its digits. */
export function isBigNumber(value: unknown): value is { toString(): string } {
  if (classOf(value) !== "Object") return false;
  const { toString } = value as { toString?: unknown };
  return typeof toString === "function" && toString.call(value) !== "[object Object]";
}

/** The whole number that a value spells exactly; else, as text, what is wrong. The text never holds the value. */
export function parseInteger(value: unknown): bigint | string {
  if (typeof value === "bigint") return value;
  if (typeof value === "number") {
    if (Number.isSafeInteger(value)) return BigInt(value);
    if (!Number.isInteger(value)) return "is not a whole number";
    return "is a floating-point number beyond 2^53, which has lost digits already. Give all its digits, as a string or a bigint";
  }
  if (typeof value === "string" || isBigNumber(value)) {
    const text = value.toString();
    if (text.length > MAX_NUMBER_LENGTH) return `is longer than the limit of ${MAX_NUMBER_LENGTH} characters`;
    const [, sign, digits] = /^([+-]?)(\d+|0x[\da-f]+|0o[0-7]+|0b[01]+)$/i.exec(text.trim()) ?? [];
    if (digits === undefined) return "is not a whole number. Write decimal digits, or hexadecimal ones after 0x";
    return sign === "-" ? -BigInt(digits) : BigInt(digits);
  }
  if (ArrayBuffer.isView(value)) return "is a typed array. Convert it with Array.from";
  return `is of type ${classOf(value)}, not a number`;
}

/** Reads a little-endian number whose width is a multiple of 4 bytes. */
export function readNumber(view: DataView, offset: number, width: number): bigint {
  let value = 0n;
  let end = offset + width;
  for (; end - offset >= 8; end -= 8) value = (value << 64n) | view.getBigUint64(end - 8, true);
  return end > offset ? (value << 32n) | BigInt(view.getUint32(offset, true)) : value;
}

/** Writes a non-negative number that fits `width` bytes, a multiple of 4, in little-endian order. */
export function writeNumber(view: DataView, offset: number, width: number, value: bigint): void {
  let at = 0;
  for (; at + 8 <= width; at += 8, value >>= 64n) view.setBigUint64(offset + at, value, true);
  if (at < width) view.setUint32(offset + at, Number(value), true);
}

export function packNumbers(numbers: bigint[], width: number): Uint8Array {
  const bytes = new Uint8Array(numbers.length * width);
  const view = viewOf(bytes);
  numbers.forEach((number, index) => writeNumber(view, index * width, width, number));
  return bytes;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function concatenate(pieces: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}

export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

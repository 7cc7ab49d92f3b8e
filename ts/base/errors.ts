/** Each is described in docs/errors.md, and none may change its meaning. */
export const ERROR_CODES = [
  "CIRCUIT_FAILED",
  "DISPOSED",
  "HASH_MISMATCH",
  "INVALID_ARGUMENT",
  "INVALID_CIRCUIT",
  "INVALID_INPUT",
  "INVALID_KEY",
  "INVALID_POINT",
  "INVALID_PROOF",
  "INVALID_R1CS",
  "INVALID_WITNESS",
  "LIMIT_EXCEEDED",
  "OUT_OF_MEMORY",
  "PROOF_FAILED",
  "READ_FAILED",
  "UNSAFE_KEY",
  "UNSUPPORTED_FEATURE",
  "UNSUPPORTED_HOST",
  "UNSUPPORTED_KEY",
  "WITNESS_MISMATCH",
  "WORKER_FAILED",
  "WRITE_FAILED",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

const BRAND = Symbol.for("FrumiousError");

/** Every refusal. `code` is stable and documented; an abort rejects with the signal's reason instead. */
export class FrumiousError extends Error {
  static {
    Object.defineProperty(this.prototype, BRAND, { value: true });
  }

  /** The curves' entry points are bundles of their own, each with a copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return this === FrumiousError ? BRAND in Object(value) : super[Symbol.hasInstance](value);
  }

  override readonly name = "FrumiousError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function refusal(code: ErrorCode, message: string): FrumiousError {
  return new FrumiousError(code, message);
}

export function disposed(): FrumiousError {
  return refusal("DISPOSED", "This has been disposed of. Load it again to go on.");
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is FrumiousError {
  return error instanceof FrumiousError && codes.includes(error.code);
}

/** What a host's error says. Node's `fetch` keeps the useful part in `cause`. */
export function causeOf(error: unknown): string {
  const { message, cause } = Object(error) as { message?: unknown; cause?: { message?: unknown } };
  const said = [cause?.message, message].find((text) => typeof text === "string" && text !== "");
  return String(said ?? error).replace(/\.$/, "");
}

/** A user's name for something, safe to print: control characters escaped, and not too long. */
export function quote(name: string): string {
  return JSON.stringify(name.length > 200 ? `${name.slice(0, 100)}…${name.slice(-100)}` : name);
}

/** JSON, the pieces that a shell makes of it (`{a:`, `5}`, `b:2`), an assignment, or a bare number. */
const DATA = /["{}=,\n]|(?<!^[a-z]):|:(?![\\/])|^[\s[]*[+-]?(\d+|0x[\da-f]+|[\da-f]{16,})[\s\]]*$/i;

/** `quote` for a word that should be a path or a command, but may be a secret that was given in the wrong place. */
export function quoteUnlessData(word: string): string {
  return DATA.test(word) ? "(not shown, since it looks like data)" : quote(word);
}

/** As in "a, b or c". */
export function listed(words: readonly string[], conjunction: "and" | "or"): string {
  return [words.slice(0, -1).join(", "), ...words.slice(-1)].filter(Boolean).join(` ${conjunction} `);
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

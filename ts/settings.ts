import { quote, refusal } from "./base/errors";
import type { Mode } from "./types";
import { isObject } from "./base/values";

export const MAX_THREADS = 64;
const MODES: unknown[] = ["shared", "sharded", "single"] satisfies Mode[];

export interface Settings {
  threads?: number;
  mode?: Mode;
  memory64?: boolean;
}

let current: Settings = {};

export function currentSettings(): Settings {
  return current;
}

/**
 * Optional. Applies to whatever is loaded afterwards. Each call replaces the last one,
 * and what it leaves out goes back to the default: the fastest that the host allows.
 */
export function configure(options: { threads?: number; mode?: Mode; memory64?: boolean }): void {
  if (!isObject(options)) throw refusal("INVALID_ARGUMENT", "configure takes an object, such as { threads: 4 }.");
  const { threads, mode, memory64, ...others } = options;
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) {
    throw refusal(
      "INVALID_ARGUMENT",
      `configure has no option ${quote(unknown)}. It takes threads, mode and memory64.`,
    );
  }
  if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1 && threads <= MAX_THREADS)) {
    throw refusal("INVALID_ARGUMENT", `The number of threads must be a whole number from 1 to ${MAX_THREADS}.`);
  }
  if (mode !== undefined && !MODES.includes(mode)) {
    throw refusal("INVALID_ARGUMENT", 'The mode must be "shared", "sharded" or "single".');
  }
  if (memory64 !== undefined && typeof memory64 !== "boolean") {
    throw refusal("INVALID_ARGUMENT", "The option memory64 must be true or false.");
  }
  current = { threads, mode, memory64 };
}

import { quote, refusal } from "./base/errors";
import type { LoadOptions } from "./types";
import { isObject } from "./base/values";

type Pins = Partial<Record<"zkey" | "wasm", string>>;

const invalid = (message: string) => refusal("INVALID_ARGUMENT", message);

/** Strict, because a pin that is misspelt would otherwise check nothing. */
function checkPins(sha256: unknown, files: Record<string, unknown>): Pins {
  if (!isObject(sha256)) throw invalid('The option sha256 must be an object, such as { zkey: "…", wasm: "…" }.');
  const pins: Pins = {};
  for (const [file, pin] of Object.entries(sha256)) {
    if (file !== "zkey" && file !== "wasm") throw invalid(`The option sha256 takes zkey and wasm, not ${quote(file)}.`);
    if (pin === undefined) continue;
    if (typeof pin !== "string" || !/^[\da-f]{64}$/i.test(pin))
      throw invalid(`sha256.${file} must be 64 hexadecimal digits.`);
    if (files[file] === undefined) throw invalid(`sha256.${file} is given, but the file ${file} is not.`);
    pins[file] = pin.toLowerCase();
  }
  return pins;
}

/** Checks the arguments of `loadProver`, and returns its pins in lower case. */
export function checkLoadArguments(files: unknown, { sha256 = {}, cache, onLog }: LoadOptions): Pins {
  if (!isObject(files) || files.zkey === undefined) {
    throw invalid('loadProver takes its files in an object, such as { zkey: "circuit.zkey", wasm: "circuit.wasm" }.');
  }
  if (onLog !== undefined && typeof onLog !== "function") throw invalid("The option onLog must be a function.");
  const pins = checkPins(sha256, files);
  if (cache && Object.keys(pins).length === 0)
    throw invalid("Only pinned files are cached. Give sha256 along with cache.");
  return pins;
}

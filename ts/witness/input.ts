// Reads a circuit's input as people write it, into a flat list of numbers per signal.
import { quote, refusal } from "../base/errors";
import { classOf, isBigNumber, isList, isObject, MAX_NUMBER_LENGTH, parseInteger } from "../base/values";
import { givenTwice, type InputSignal } from "./circuit/circuit";

const MAX_NESTING = 64;
const MAX_NAME_LENGTH = 1024;
/** Counts arrays and buses too, so that an array which holds itself many times over also meets it. */
export const MAX_ITEMS = 2 ** 22;
/** A bus counts once for each field. */
const MAX_SIGNALS = 2 ** 18;
/** Of the names, and of the numbers that are given as text. */
const MAX_CHARACTERS = { names: 2 ** 24, numbers: 2 ** 27 };

const overLimit = (message: string) => refusal("LIMIT_EXCEEDED", message);

const isBus = (value: unknown): value is Record<string, unknown> =>
  isObject(value) && ["Object", "Module"].includes(classOf(value)) && !isBigNumber(value);

function holdsBuses(list: unknown[]): boolean {
  let first: unknown = list;
  for (let depth = 0; isList(first) && depth <= MAX_NESTING; depth++) first = first[0];
  return isBus(first);
}

/** A module does not notice a value that is set twice, and would count it in place of one that is missing. */
function checkNoOverlap(signals: InputSignal[]): void {
  const names = new Set<string>();
  for (const { name } of signals) {
    if (names.has(name)) throw givenTwice(name);
    names.add(name);
  }
  // Once sorted, a name's fields and elements are each a run that starts with this prefix.
  const sorted = [...names].flatMap((name) => [name, `${name}.`, `${name}[`]).sort();
  for (const [index, prefix] of sorted.entries()) {
    const next = sorted[index + 1];
    if (/[.[]$/.test(prefix) && names.has(prefix.slice(0, -1)) && next?.startsWith(prefix)) throw givenTwice(next);
  }
}

/** Walks the input without reading a number, so that one past a limit is refused at once. */
function checkLimits(input: Record<string, unknown>): void {
  const counts = { items: 0, signals: 0, names: 0, numbers: 0 };

  function walk(name: string, nameLength: number, value: unknown, depth: number): void {
    if (depth > MAX_NESTING)
      throw overLimit(`Signal ${quote(name)} is nested more than ${MAX_NESTING} deep, or holds itself.`);
    if (typeof value === "string") {
      if (value.length > MAX_NUMBER_LENGTH)
        throw overLimit(`A value of signal ${quote(name)} is longer than ${MAX_NUMBER_LENGTH} characters.`);
      counts.numbers += value.length;
      if (counts.numbers > MAX_CHARACTERS.numbers)
        throw overLimit(
          `The input's numbers have more than ${MAX_CHARACTERS.numbers} characters. Give them as bigints.`,
        );
    } else if (isList(value)) {
      counts.items += value.length;
      if (counts.items > MAX_ITEMS) throw overLimit(`The input has more than ${MAX_ITEMS} values.`);
      const indexLength = holdsBuses(value) ? `[${value.length}]`.length : 0;
      for (const item of value) walk(name, nameLength + indexLength, item, depth + 1);
    } else if (typeof value === "object" && isBus(value)) {
      for (const field of Object.keys(value)) {
        const length = nameLength + Number(depth > 0) + field.length;
        if (length > MAX_NAME_LENGTH)
          throw overLimit(
            `The name ${quote(depth > 0 ? `${name}…${field}` : field)} is longer than ${MAX_NAME_LENGTH} characters.`,
          );
        counts.names += length;
        if (++counts.signals > MAX_SIGNALS || counts.names > MAX_CHARACTERS.names) {
          throw overLimit(
            `The input has more than ${MAX_SIGNALS} names, or ${MAX_CHARACTERS.names} characters in them. Give each bus as one flat array.`,
          );
        }
        walk(depth > 0 ? name : field, length, value[field], depth + 1);
      }
    }
  }

  walk("", 0, input, 0);
}

/** Copies what it reads, so the caller may change `input` while the proof waits its turn. */
export function flattenInput(input: unknown): InputSignal[] {
  if (!isBus(input)) {
    const hint = typeof input === "string" ? "Parse it first, or check the order of the arguments." : "";
    const expected = 'an object from signal names to values, such as { "a": 3, "b": [1, 2] }';
    throw refusal("INVALID_INPUT", `The input must be ${expected}, but is of type ${classOf(input)}. ${hint}`.trim());
  }
  checkLimits(input);
  const signals: InputSignal[] = [];

  function addValues(signal: InputSignal, value: unknown, inArray: boolean): void {
    if (isList(value)) {
      for (const item of value) addValues(signal, item, true);
      return;
    }
    const parsed = typeof value === "boolean" ? BigInt(value) : parseInteger(value);
    if (typeof parsed === "string") {
      const place = inArray ? `The value at index ${signal.values.length} of signal` : "Signal";
      throw refusal("INVALID_INPUT", `${place} ${quote(signal.name)} ${parsed}.`);
    }
    signal.values.push(parsed);
  }

  function addSignal(name: string, value: unknown): void {
    if (isBus(value)) {
      for (const [field, item] of Object.entries(value)) addSignal(`${name}.${field}`, item);
    } else if (isList(value) && holdsBuses(value)) {
      for (const [index, item] of value.entries()) addSignal(`${name}[${index}]`, item);
    } else {
      const signal = { name, values: [] };
      addValues(signal, value, false);
      if (signals.push(signal) > MAX_SIGNALS) throw overLimit(`The input has more than ${MAX_SIGNALS} names.`);
    }
  }

  for (const [name, value] of Object.entries(input)) addSignal(name, value);
  checkNoOverlap(signals);
  return signals;
}

// Reads a circuit's input as people write it, into a flat list of numbers per signal.
import { quote, refusal } from "../base/errors";
import { classOf, isBigNumber, isList, isObject, parseInteger } from "../base/values";
import { givenTwice, type InputSignal } from "./circuit/circuit";

const MAX_NESTING = 64;
const MAX_NAME_LENGTH = 1024;
/** Counts arrays and buses too, so that an array which holds itself many times over also meets it. */
const MAX_ITEMS = 2 ** 24;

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
  for (const name of names) {
    for (const { index } of name.matchAll(/[.[]/g)) {
      if (names.has(name.slice(0, index))) throw givenTwice(name);
    }
  }
}

/** Copies what it reads, so the caller may change `input` while the proof waits its turn. */
export function flattenInput(input: unknown): InputSignal[] {
  if (!isBus(input)) {
    const hint = typeof input === "string" ? "Parse it first, or check the order of the arguments." : "";
    const expected = 'an object from signal names to values, such as { "a": 3, "b": [1, 2] }';
    throw refusal("INVALID_INPUT", `The input must be ${expected}, but is of type ${classOf(input)}. ${hint}`.trim());
  }
  const signals: InputSignal[] = [];
  let items = 0;

  function checkLimits(name: string, depth: number): void {
    if (depth > MAX_NESTING) {
      throw refusal(
        "LIMIT_EXCEEDED",
        `Signal ${quote(name)} is nested more than ${MAX_NESTING} deep, or holds itself.`,
      );
    }
    if (name.length > MAX_NAME_LENGTH) {
      throw refusal("LIMIT_EXCEEDED", `The name ${quote(name)} is longer than ${MAX_NAME_LENGTH} characters.`);
    }
    if (++items > MAX_ITEMS) throw refusal("LIMIT_EXCEEDED", `The input has more than ${MAX_ITEMS} values.`);
  }

  function addValues(signal: InputSignal, value: unknown, depth: number, inArray: boolean): void {
    checkLimits(signal.name, depth);
    if (isList(value)) {
      for (const item of value) addValues(signal, item, depth + 1, true);
      return;
    }
    const parsed = typeof value === "boolean" ? BigInt(value) : parseInteger(value);
    if (typeof parsed === "string") {
      const place = inArray ? `The value at index ${signal.values.length} of signal` : "Signal";
      throw refusal("INVALID_INPUT", `${place} ${quote(signal.name)} ${parsed}.`);
    }
    signal.values.push(parsed);
  }

  function addSignal(name: string, value: unknown, depth: number): void {
    checkLimits(name, depth);
    if (isBus(value)) {
      for (const [field, item] of Object.entries(value)) addSignal(`${name}.${field}`, item, depth + 1);
    } else if (isList(value) && holdsBuses(value)) {
      for (const [index, item] of value.entries()) addSignal(`${name}[${index}]`, item, depth + 1);
    } else {
      const signal = { name, values: [] };
      addValues(signal, value, depth, false);
      signals.push(signal);
    }
  }

  for (const [name, value] of Object.entries(input)) addSignal(name, value, 1);
  checkNoOverlap(signals);
  return signals;
}

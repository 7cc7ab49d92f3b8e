// Runs a module that circom 0.5 compiled.
import { refusal } from "../../base/errors";
import { readNumber, writeNumber } from "../../base/values";
import {
  assertionFailed,
  checkWidth,
  type Circuit,
  createWtns,
  countValues,
  hashName,
  type InputSignal,
  type Log,
  missingSignal,
  reduce,
  unknownSignal,
  wrongLength,
} from "./circuit";

/** What the compiler usually asks for, and the most that signed addresses reach. */
const MEMORY_PAGES = [2000, 8000, 32767];
const PAGE_BYTES = 2 ** 16;
const MAX_MESSAGE_LENGTH = 1024;
const MAIN = 0;

/** An element is a short value, flags, then the long value. */
const ELEMENT_HEADER_BYTES = 8;
const LONG = 0x80000000;
const MONTGOMERY = 0x40000000;

const ERRORS = { stackTooDeep: 2, readUnassigned: 5, assignedTwice: 6, constraint: 7, assertion: 9 };

/** The word at address 0 is the end of the module's data, below which its stack, from the top of memory, must not go. */
const DATA_END = 0;
const USUAL_STACK_BYTES = 2 ** 20;

/** Where its header points to the components, and to a bit for each signal that is an input. */
const HEADER = { components: 32, inputBits: 36 };
/** A component points to a hash table of names, and to entries: a first signal, a pointer to its size, and a kind. */
const COMPONENT = { entries: 4, inputCount: 12 };
const ENTRY = { size: 4, kind: 8, bytes: 12 };
const NAMES = { count: 256, entry: 8, bytes: 12 };
const SIGNAL = 1;

interface Exports {
  init(sanityCheck: number): void;
  getFrLen(): number;
  getPRawPrime(): number;
  getNVars(): number;
  /** It came with one more word at the start of the header. */
  getNPublic?(): number;
  setSignal(caller: number, component: number, signal: number, element: number): void;
  getWitnessBuffer(): number;
}

/** One instance, for one run: reading the witness overwrites the signals. */
class Run {
  readonly #memory: WebAssembly.Memory;
  readonly #view: DataView;
  readonly #exports: Exports;
  readonly #width: number;
  readonly #prime: bigint;
  readonly #scratch: number;
  /** The lowest address that the stack may have reached. */
  #stackFloor: number;

  constructor(module: WebAssembly.Module, pages: number, log?: Log) {
    const ignore = () => undefined;
    const runtime = {
      error: (code: number, text: number, ...details: number[]) => this.#onError(code, text, details),
      log: (element: number) => log?.(String(this.#readElement(element))),
      logGetSignal: ignore,
      logSetSignal: ignore,
      logStartComponent: ignore,
      logFinishComponent: ignore,
    };
    const memory = (this.#memory = new WebAssembly.Memory({ initial: pages, maximum: pages }));
    this.#view = new DataView(memory.buffer);
    this.#exports = new WebAssembly.Instance(module, { env: { memory }, runtime }).exports as unknown as Exports;
    this.#width = this.#exports.getFrLen() - ELEMENT_HEADER_BYTES;
    checkWidth(this.#width);
    this.#prime = readNumber(this.#view, this.#exports.getPRawPrime(), this.#width);
    this.#scratch = this.#word(DATA_END);
    // Erasing all of the memory would make the host commit it. So the module is told that its data reaches almost to
    // the top, and reports if its stack goes deeper. With little room, such a report might hide a real overflow.
    const top = this.#view.byteLength - 8 * PAGE_BYTES;
    this.#stackFloor = this.#scratch < top / 2 ? top - USUAL_STACK_BYTES : this.#dataEnd;
    this.#view.setUint32(DATA_END, this.#stackFloor, true);
  }

  get #dataEnd(): number {
    return this.#scratch + ELEMENT_HEADER_BYTES + this.#width;
  }

  calculate(signals: InputSignal[]): Uint8Array<ArrayBuffer> {
    const places = this.#placesOf(signals);
    try {
      // Only with its checks on does the module test constraints.
      this.#exports.init(1);
      // The circuit runs inside the call that sets the last value.
      for (const [i, { values }] of signals.entries()) this.#set(places[i] as number, values);
      const length = this.#exports.getNVars();
      const values = new Uint8Array(this.#memory.buffer, this.#exports.getWitnessBuffer(), length * this.#width);
      const [wtns, start] = createWtns(this.#prime, this.#width, length);
      wtns.set(values, start);
      return wtns;
    } finally {
      new Uint8Array(this.#memory.buffer).fill(0, 0, this.#dataEnd).fill(0, this.#stackFloor);
    }
  }

  /** The module sets any signal that it is told to, so the names and sizes are checked in its own tables. */
  #placesOf(signals: InputSignal[]): number[] {
    const shift = this.#exports.getNPublic ? 4 : 0;
    const [main, inputBits] = [this.#word(HEADER.components + shift), this.#word(HEADER.inputBits + shift)];
    const places = signals.map((signal) => {
      const entry = this.#entryOf(main, signal.name);
      if (entry === undefined || this.#word(entry + ENTRY.kind) !== SIGNAL) throw unknownSignal(signal.name);
      const [place, size] = [this.#word(entry), this.#word(this.#word(entry + ENTRY.size))];
      const isInput = size === 0 || (this.#view.getUint8(inputBits + (place >>> 3)) >> (place & 7)) & 1;
      if (!isInput) throw unknownSignal(signal.name);
      if (size !== signal.values.length) throw wrongLength(signal, size);
      return place;
    });
    const expected = this.#word(main + COMPONENT.inputCount);
    if (countValues(signals) < expected) throw missingSignal(signals, expected);
    return places;
  }

  #entryOf(component: number, name: string): number | undefined {
    const [high, low] = hashName(name);
    for (let i = 0, at = this.#word(component); i < NAMES.count; i++, at += NAMES.bytes) {
      if (this.#word(at) !== low || this.#word(at + 4) !== high) continue;
      return this.#word(component + COMPONENT.entries) + ENTRY.bytes * this.#word(at + NAMES.entry);
    }
    return undefined;
  }

  #set(place: number, values: bigint[]): void {
    for (const [index, value] of values.entries()) {
      this.#view.setUint32(this.#scratch, 0, true);
      this.#view.setUint32(this.#scratch + 4, LONG, true);
      writeNumber(this.#view, this.#scratch + ELEMENT_HEADER_BYTES, this.#width, reduce(value, this.#prime));
      this.#exports.setSignal(MAIN, MAIN, place + index, this.#scratch);
    }
  }

  #word(address: number): number {
    return this.#view.getUint32(address, true);
  }

  #readElement(address: number): bigint {
    const flags = this.#view.getUint32(address + 4, true);
    if (!(flags & LONG)) return reduce(BigInt(this.#view.getInt32(address, true)), this.#prime);
    let value = readNumber(this.#view, address + ELEMENT_HEADER_BYTES, this.#width);
    // Dividing by R is halving, once for each of its bits.
    const halvings = flags & MONTGOMERY ? 8 * this.#width : 0;
    for (let i = 0; i < halvings; i++) value = (value & 1n ? value + this.#prime : value) >> 1n;
    return value;
  }

  #readText(address: number): string {
    const bytes = new Uint8Array(this.#memory.buffer).subarray(address, address + MAX_MESSAGE_LENGTH);
    return new TextDecoder().decode(bytes).split("\0")[0] ?? "";
  }

  #onError(code: number, text: number, [, , assertion = 0, constraint = 0]: number[]): void {
    // With its checks off, as snarkjs runs it, the module reads an unassigned signal as 0, and keeps the last of two
    // assignments. Deployed circuits rely on that.
    if (code === ERRORS.readUnassigned || code === ERRORS.assignedTwice) return;
    if (code === ERRORS.stackTooDeep && this.#stackFloor > this.#dataEnd) {
      this.#view.setUint32(DATA_END, (this.#stackFloor = this.#dataEnd), true);
      return;
    }
    if (code === ERRORS.constraint)
      throw assertionFailed([`Constraint doesn't match at ${this.#readText(constraint)}`]);
    if (code === ERRORS.assertion) throw assertionFailed([`Assert not satisfied at ${this.#readText(assertion)}`]);
    throw refusal("CIRCUIT_FAILED", `The circuit stopped with error ${code}: ${this.#readText(text)}.`);
  }
}

/** JavaScript cannot ask a module how much memory it imports. */
function pagesFor(module: WebAssembly.Module): number {
  let failure: unknown;
  for (const pages of MEMORY_PAGES) {
    try {
      new Run(module, pages);
      return pages;
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

export function loadCircom1(module: WebAssembly.Module): Circuit {
  const pages = pagesFor(module);
  return {
    memoryBytes: 0,
    path: "original",
    calculate: (signals, log) => new Run(module, pages, log).calculate(signals),
  };
}

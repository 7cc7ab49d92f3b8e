// Runs a module that circom 0.5 compiled.
import { count, refusal } from "../../base/errors";
import { readNumber, writeNumber } from "../../base/values";
import {
  assertionFailed,
  checkWidth,
  type Circuit,
  createWtns,
  givenTwice,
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
const MAX_MESSAGE_LENGTH = 1024;
const MAIN = 0;

/** An element is a short value, flags, then the long value. */
const ELEMENT_HEADER_BYTES = 8;
const LONG = 0x80000000;
const MONTGOMERY = 0x40000000;

const ERRORS = { unknownName: 3, readUnassigned: 4, assignedTwice: 6, constraint: 7 };

interface Exports {
  init(sanityCheck: number): void;
  getFrLen(): number;
  getPRawPrime(): number;
  getNVars(): number;
  getSignalOffset32(result: number, component: number, high: number, low: number): void;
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
  #signalName = "";
  #main: "waiting" | "running" | "done" = "waiting";

  constructor(module: WebAssembly.Module, pages: number, log?: Log) {
    const ignore = () => undefined;
    const runtime = {
      error: (code: number, text: number, ...details: number[]) => this.#onError(code, text, details[3] ?? 0),
      log: (element: number) => log?.(String(this.#readElement(element))),
      logGetSignal: ignore,
      logSetSignal: ignore,
      logStartComponent: (component: number) => component === MAIN && (this.#main = "running"),
      logFinishComponent: (component: number) => component === MAIN && (this.#main = "done"),
    };
    const memory = (this.#memory = new WebAssembly.Memory({ initial: pages, maximum: pages }));
    this.#view = new DataView(memory.buffer);
    this.#exports = new WebAssembly.Instance(module, { env: { memory }, runtime }).exports as unknown as Exports;
    this.#width = this.#exports.getFrLen() - ELEMENT_HEADER_BYTES;
    checkWidth(this.#width);
    this.#prime = readNumber(this.#view, this.#exports.getPRawPrime(), this.#width);
    // The word at address 0 is the module's allocator.
    this.#scratch = this.#view.getUint32(0, true);
    this.#view.setUint32(0, this.#scratch + ELEMENT_HEADER_BYTES + this.#width, true);
  }

  calculate(signals: InputSignal[]): Uint8Array<ArrayBuffer> {
    // Only with its checks on does the module test constraints, and tell whether it ran at all.
    this.#exports.init(1);
    const placed = signals.map((signal) => ({ signal, offset: this.#offsetOf(signal.name) }));
    placed.sort((a, b) => a.offset - b.offset);
    // The module does not tell a signal's size, but the next signal's place bounds it.
    for (const [i, { signal, offset }] of placed.entries()) {
      const room = (placed[i + 1]?.offset ?? Infinity) - offset;
      if (signal.values.length > room) throw wrongLength(signal, `at most ${count(room, "value")}`);
    }
    for (const { signal, offset } of placed) this.#set(signal, offset);
    if (this.#main !== "done") throw missingSignal(signals);

    const length = this.#exports.getNVars();
    const values = new Uint8Array(this.#memory.buffer, this.#exports.getWitnessBuffer(), length * this.#width);
    const [wtns, start] = createWtns(this.#prime, this.#width, length);
    wtns.set(values, start);
    return wtns;
  }

  #offsetOf(name: string): number {
    this.#signalName = name;
    this.#exports.getSignalOffset32(this.#scratch, MAIN, ...hashName(name));
    return this.#view.getUint32(this.#scratch, true);
  }

  #set(signal: InputSignal, offset: number): void {
    this.#signalName = signal.name;
    for (const [index, value] of signal.values.entries()) {
      if (this.#main === "done")
        throw index === 0 ? unknownSignal(signal.name) : wrongLength(signal, count(index, "value"));
      this.#view.setUint32(this.#scratch, 0, true);
      this.#view.setUint32(this.#scratch + 4, LONG, true);
      writeNumber(this.#view, this.#scratch + ELEMENT_HEADER_BYTES, this.#width, reduce(value, this.#prime));
      this.#exports.setSignal(MAIN, MAIN, offset + index, this.#scratch);
    }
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

  #onError(code: number, text: number, place: number): void {
    // With its checks off, as snarkjs runs it, the module reads such a signal as 0. Deployed circuits rely on that.
    if (code === ERRORS.readUnassigned) return;
    if (code === ERRORS.constraint) throw assertionFailed([`Constraint doesn't match at ${this.#readText(place)}`]);
    if (this.#main === "waiting" && code === ERRORS.unknownName) throw unknownSignal(this.#signalName);
    if (this.#main === "waiting" && code === ERRORS.assignedTwice) throw givenTwice(this.#signalName);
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

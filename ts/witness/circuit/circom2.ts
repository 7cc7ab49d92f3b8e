// Runs a module that circom 2 compiled.
import { refusal } from "../../base/errors";
import { readNumber, writeNumber } from "../../base/values";
import {
  assertionFailed,
  checkWidth,
  type Circuit,
  countValues,
  createWtns,
  hashName,
  type InputSignal,
  type Log,
  missingSignal,
  reduce,
  unknownSignal,
  wrongLength,
} from "./circuit";
import { InputTable } from "./input-table";
import { HEADER_BYTES, headerOf, LIBRARY_MEMORY } from "./layout";
import { MemorySnapshot } from "./snapshot";
import type { Segment } from "./wasm/reader";

const MAX_MESSAGE_LENGTH = 4096;
const MAX_TRACE_LINES = 64;
const MAX_LOG_PIECES = 4096;

interface Exports {
  memory: WebAssembly.Memory;
  init(sanityCheck: number): void;
  getFieldNumLen32(): number;
  getRawPrime(): void;
  getSharedRWMemoryStart(): number;
  getInputSize(): number;
  /** Absent before 2.0.4. */
  getInputSignalSize?(high: number, low: number): number;
  setInputSignal(high: number, low: number, index: number): void;
  getWitnessSize(): number;
  getWitness(index: number): void;
  getMessageChar(): number;
  /** Only a rewritten module has it. */
  copyWitness(first: number, count: number, target: number): void;
}

/** What the module's callbacks need to know of the run in progress. */
interface Run {
  log: Log | undefined;
  logPieces: string[];
  trace: string[];
}

export class Circom2 implements Circuit {
  readonly path: Circuit["path"];
  readonly #exports: Exports;
  readonly #snapshot: MemorySnapshot;
  readonly #width: number;
  /** The address of the buffer through which every value crosses. */
  readonly #mailbox: number;
  readonly #prime: bigint;
  /** Before 2.0.7, `log` took one number and no text. */
  readonly #logsText: boolean;
  readonly #inputTable: InputTable | undefined;
  #run: Run = { log: undefined, logPieces: [], trace: [] };

  constructor(module: WebAssembly.Module, segments: Segment[], path: Circuit["path"]) {
    this.path = path;
    const runtime = {
      exceptionHandler: (code: number) => {
        throw this.#failure(code);
      },
      printErrorMessage: () => {
        const line = this.#takeMessage();
        if (this.#run.trace.length < MAX_TRACE_LINES) this.#run.trace.push(line);
      },
      writeBufferMessage: () => this.#log(this.#takeMessage()),
      showSharedRWMemory: () => {
        if (this.#run.log) this.#log(String(this.#readMailbox()));
        if (!this.#logsText) this.#log("\n");
      },
      // circom 2.2.0 imports it, and never calls it.
      printDebug: () => undefined,
    };
    this.#logsText = WebAssembly.Module.imports(module).some(({ name }) => name === "writeBufferMessage");
    const exports = (this.#exports = new WebAssembly.Instance(module, { runtime }).exports as unknown as Exports);
    this.#snapshot = new MemorySnapshot(exports.memory, segments);
    if (path === "rewritten") this.#snapshot.write();
    this.#width = 4 * exports.getFieldNumLen32();
    checkWidth(this.#width);
    this.#mailbox = exports.getSharedRWMemoryStart() >>> 0;
    exports.getRawPrime();
    this.#prime = this.#readMailbox();
    if (!exports.getInputSignalSize) {
      const memory = new DataView(exports.memory.buffer);
      this.#inputTable = new InputTable(memory, this.#mailbox + this.#width + 8, exports.getInputSize());
    }
  }

  get memoryBytes(): number {
    return this.#exports.memory.buffer.byteLength;
  }

  calculate(signals: InputSignal[], log: Log | undefined): Uint8Array<ArrayBuffer> {
    this.#run = { log, logPieces: [], trace: [] };
    try {
      this.#checkSizes(signals);
      this.#exports.init(1);
      // The circuit runs inside the call that sets the last value.
      for (const signal of signals) this.#set(signal);
      return this.#readWitness();
    } finally {
      this.#run = { log: undefined, logPieces: [], trace: [] };
      this.#snapshot.restore();
    }
  }

  #checkSizes(signals: InputSignal[]): void {
    const sizes =
      this.#inputTable?.sizesOf(signals) ??
      signals.map(({ name }) => this.#exports.getInputSignalSize?.(...hashName(name)));
    for (const [i, signal] of signals.entries()) {
      const size = sizes[i] ?? 0;
      if (size === signal.values.length) continue;
      throw size <= 0 ? unknownSignal(signal.name) : wrongLength(signal, size);
    }
    const expected = this.#exports.getInputSize();
    if (countValues(signals) < expected) throw missingSignal(signals, expected);
  }

  #set({ name, values }: InputSignal): void {
    const [high, low] = hashName(name);
    const memory = new DataView(this.#exports.memory.buffer);
    for (const [index, value] of values.entries()) {
      const residue = reduce(value, this.#prime);
      writeNumber(memory, this.#mailbox, this.#width, residue);
      if (this.path === "rewritten")
        memory.setBigInt64(this.#mailbox - HEADER_BYTES, headerOf(residue, this.#prime), true);
      this.#exports.setInputSignal(high, low, index);
    }
  }

  #readWitness(): Uint8Array<ArrayBuffer> {
    const length = this.#exports.getWitnessSize();
    // The module keeps a 4-byte index for each value.
    if (4 * length > this.memoryBytes) throw new Error("its witness is larger than its memory");
    const [wtns, start] = createWtns(this.#prime, this.#width, length);
    if (this.path === "rewritten") this.#copyInBulk(wtns.subarray(start), length);
    else this.#copyOneByOne(new Uint32Array(wtns.buffer, start), length);
    return wtns;
  }

  /** By way of the library's scratch space, which the run no longer needs. */
  #copyInBulk(target: Uint8Array, length: number): void {
    const { start, end } = LIBRARY_MEMORY;
    const step = Math.floor((end - start) / this.#width);
    const batch = new Uint8Array(this.#exports.memory.buffer, start, step * this.#width);
    for (let first = 0; first < length; first += step) {
      const count = Math.min(step, length - first);
      this.#exports.copyWitness(first, count, start);
      target.set(count === step ? batch : batch.subarray(0, count * this.#width), first * this.#width);
    }
  }

  #copyOneByOne(target: Uint32Array, length: number): void {
    const exports = this.#exports;
    const words = this.#width / 4;
    const mailbox = new Uint32Array(exports.memory.buffer, this.#mailbox, words);
    for (let index = 0, at = 0; index < length; index++) {
      exports.getWitness(index);
      for (let word = 0; word < words; word++) target[at++] = mailbox[word] as number;
    }
  }

  #readMailbox(): bigint {
    return readNumber(new DataView(this.#exports.memory.buffer), this.#mailbox, this.#width);
  }

  #takeMessage(): string {
    const bytes: number[] = [];
    while (bytes.length < MAX_MESSAGE_LENGTH) {
      const byte = this.#exports.getMessageChar();
      if (byte === 0) break;
      bytes.push(byte);
    }
    return new TextDecoder().decode(Uint8Array.from(bytes));
  }

  #log(piece: string): void {
    const { log, logPieces } = this.#run;
    if (piece === "\n") log?.(logPieces.splice(0).join(" "));
    else if (log && logPieces.length < MAX_LOG_PIECES) logPieces.push(piece);
  }

  #failure(code: number): Error {
    const { trace } = this.#run;
    switch (code) {
      case 4:
        // Before 2.0.7 the message waits to be read.
        return assertionFailed(this.#logsText ? trace : [this.#takeMessage()]);
      case 5:
        return refusal(
          "OUT_OF_MEMORY",
          "The circuit ran out of memory. circom's C++ witness generator has no such limit.",
        );
      default:
        return refusal("CIRCUIT_FAILED", [`The circuit stopped with error ${code}.`, ...trace].join("\n"));
    }
  }
}

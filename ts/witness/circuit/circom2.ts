// Runs a module that circom 2 compiled.
import { count, refusal } from "../../base/errors";
import { readNumber, writeNumber } from "../../base/values";
import {
  assertionFailed,
  checkWidth,
  type Circuit,
  countValues,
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
import { MemorySnapshot } from "./snapshot";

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
  /** Absent from early 2.0 modules. */
  getInputSignalSize?(high: number, low: number): number;
  setInputSignal(high: number, low: number, index: number): void;
  getWitnessSize(): number;
  getWitness(index: number): void;
  getMessageChar(): number;
}

/** What the module's callbacks need to know of the run in progress. */
interface Run {
  log: Log | undefined;
  logPieces: string[];
  trace: string[];
  signal?: InputSignal;
  index: number;
}

export class Circom2 implements Circuit {
  readonly path = "original";
  readonly #exports: Exports;
  readonly #snapshot: MemorySnapshot;
  readonly #width: number;
  /** The address of the buffer through which every value crosses. */
  readonly #mailbox: number;
  readonly #prime: bigint;
  /** Before 2.0.7, `log` took one number and no text. */
  readonly #logsText: boolean;
  #run: Run = { log: undefined, logPieces: [], trace: [], index: 0 };

  constructor(module: WebAssembly.Module) {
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
    };
    this.#logsText = WebAssembly.Module.imports(module).some(({ name }) => name === "writeBufferMessage");
    const exports = (this.#exports = new WebAssembly.Instance(module, { runtime }).exports as unknown as Exports);
    this.#snapshot = new MemorySnapshot(exports.memory);
    this.#width = 4 * exports.getFieldNumLen32();
    checkWidth(this.#width);
    this.#mailbox = exports.getSharedRWMemoryStart() >>> 0;
    exports.getRawPrime();
    this.#prime = this.#readMailbox();
  }

  get memoryBytes(): number {
    return this.#exports.memory.buffer.byteLength;
  }

  calculate(signals: InputSignal[], log: Log | undefined): Uint8Array<ArrayBuffer> {
    this.#run = { log, logPieces: [], trace: [], index: 0 };
    try {
      this.#exports.init(1);
      this.#checkSizes(signals);
      // The circuit runs inside the call that sets the last value.
      for (const signal of signals) this.#set(signal);
      const expected = this.#exports.getInputSize();
      if (countValues(signals) < expected) throw missingSignal(signals, expected);
      return this.#readWitness();
    } finally {
      this.#run = { log: undefined, logPieces: [], trace: [], index: 0 };
      this.#snapshot.restore();
    }
  }

  #checkSizes(signals: InputSignal[]): void {
    for (const signal of signals) {
      const size = this.#exports.getInputSignalSize?.(...hashName(signal.name));
      if (size === undefined || size === signal.values.length) continue;
      throw size <= 0 ? unknownSignal(signal.name) : wrongLength(signal, count(size, "value"));
    }
  }

  #set(signal: InputSignal): void {
    const [high, low] = hashName(signal.name);
    this.#run.signal = signal;
    for (const [index, value] of signal.values.entries()) {
      this.#run.index = index;
      writeNumber(new DataView(this.#exports.memory.buffer), this.#mailbox, this.#width, reduce(value, this.#prime));
      this.#exports.setInputSignal(high, low, index);
    }
  }

  #readWitness(): Uint8Array<ArrayBuffer> {
    const exports = this.#exports;
    const length = exports.getWitnessSize();
    // The module keeps a 4-byte index for each value.
    if (4 * length > this.memoryBytes) throw new Error("its witness is larger than its memory");
    const [wtns, start] = createWtns(this.#prime, this.#width, length);
    const words = this.#width / 4;
    const target = new Uint32Array(wtns.buffer, start);
    const mailbox = new Uint32Array(exports.memory.buffer, this.#mailbox, words);
    for (let index = 0, at = 0; index < length; index++) {
      exports.getWitness(index);
      for (let word = 0; word < words; word++) target[at++] = mailbox[word] as number;
    }
    return wtns;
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
    const { signal = { name: "", values: [] }, index, trace } = this.#run;
    switch (code) {
      case 1:
        return unknownSignal(signal.name);
      // These two come only from modules that cannot tell their signals' sizes beforehand.
      case 2:
      case 6:
        return index === 0 ? unknownSignal(signal.name) : wrongLength(signal, count(index, "value"));
      case 3:
        return givenTwice(signal.name);
      case 4:
        return assertionFailed(trace);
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

// The module of rust/points, on the caller's thread.
import base64 from "embedded:points";
import { causeOf, refusal } from "../base/errors";
import { readNumber, writeNumber } from "../base/values";

export const NUMBER_BYTES = 32;
const POINT_WORDS = 36;
const FIRST_POINT = (2 * NUMBER_BYTES) / 4;

/** Opaque. A plain array, because a typed one of this size takes longer to allocate than two points take to add. */
export type Limbs = number[];
/** Below 2^256, or its little-endian bytes. */
export type Operand = bigint | Uint8Array;

export type Operation =
  | "identity"
  | "generator"
  | "decode"
  | "from_affine"
  | "add"
  | "negate"
  | "equals"
  | "multiply"
  | "multiply_unsafe"
  | "multiply_generator"
  | "encode"
  | "to_affine";

type Exports = Record<Operation, (instance: number, isJubjub: boolean) => number> & {
  memory: WebAssembly.Memory;
  create(): number;
};

async function instantiate(): Promise<Exports> {
  try {
    const { instance } = await WebAssembly.instantiate(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
    return instance.exports as Exports;
  } catch (error) {
    throw refusal(
      "UNSUPPORTED_HOST",
      `The curve's WebAssembly cannot be started here (${causeOf(error)}). It needs SIMD ` +
        "(Node 20, Chrome 100, Firefox 113, Safari 16.4), and 'wasm-unsafe-eval' in any Content-Security-Policy.",
    );
  }
}

/** Where the module takes its arguments and leaves its results: two numbers, then two points. */
class Slots {
  readonly #bytes: Uint8Array;
  readonly #words: Int32Array;
  readonly #view: DataView;

  constructor(buffer: ArrayBuffer, address: number) {
    this.#words = new Int32Array(buffer, address, FIRST_POINT + 2 * POINT_WORDS);
    this.#bytes = new Uint8Array(buffer, address, this.#words.byteLength);
    this.#view = new DataView(buffer, address, this.#words.byteLength);
  }

  /** A memory that grows leaves its views empty. */
  get stale(): boolean {
    return this.#bytes.length === 0;
  }

  write(points: Limbs[], numbers: Operand[]): void {
    points.forEach((point, i) => this.#words.set(point, FIRST_POINT + i * POINT_WORDS));
    numbers.forEach((number, i) => {
      if (typeof number === "bigint") writeNumber(this.#view, i * NUMBER_BYTES, NUMBER_BYTES, number);
      else this.#bytes.set(number, i * NUMBER_BYTES);
    });
  }

  point(): Limbs {
    const limbs = new Array<number>(POINT_WORDS);
    for (let i = 0; i < POINT_WORDS; i++) limbs[i] = this.#view.getInt32(4 * (FIRST_POINT + i), true);
    return limbs;
  }

  number(index: number): bigint {
    return readNumber(this.#view, index * NUMBER_BYTES, NUMBER_BYTES);
  }

  encoding(): Uint8Array {
    return this.#bytes.slice(0, NUMBER_BYTES);
  }

  erase(): void {
    this.#words.fill(0);
  }
}

/** Runs an operation. `read` copies its results out, since they are erased afterwards. */
export type Run = <T>(
  operation: Operation,
  points: Limbs[],
  numbers: Operand[],
  read: (status: number, slots: Slots) => T,
) => T;

export async function startModule(isJubjub: boolean): Promise<Run> {
  const exports = await instantiate();
  const instance = exports.create();
  let slots = new Slots(exports.memory.buffer, instance);
  return (operation, points, numbers, read) => {
    slots.write(points, numbers);
    const status = exports[operation](instance, isJubjub);
    if (slots.stale) slots = new Slots(exports.memory.buffer, instance);
    try {
      return read(status, slots);
    } finally {
      slots.erase();
    }
  };
}

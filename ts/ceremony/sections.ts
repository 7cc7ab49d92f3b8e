// The sections of a .r1cs or a .zkey, for the functions that turn a whole file into objects.
import { type ErrorCode, type FrumiousError, refusal } from "../base/errors";
import type { Operation } from "../base/operation";
import { MIB } from "../base/values";
import { type InputFile, readRange } from "../io/file";
import { openFile } from "../io/open";
import type { Role } from "../io/roles";

/** Objects take about ten times the bytes that they come from. */
const MAX_BYTES = 128 * MIB;
const MAX_SECTIONS = 256;
const MAX_PRIME_BYTES = 128;

/** Little-endian numbers, one after another. */
export class Cursor {
  readonly #view: DataView;
  #offset = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly corrupt: (cause: string) => FrumiousError,
  ) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  u32(): number {
    return this.#view.getUint32(this.#advance(4), true);
  }

  u64(): number {
    return this.u32() + this.u32() * 2 ** 32;
  }

  /** `width` is a multiple of 4. */
  integer(width: number): bigint {
    let value = 0n;
    for (let start = this.#advance(width), at = start + width - 4; at >= start; at -= 4) {
      value = (value << 32n) | BigInt(this.#view.getUint32(at, true));
    }
    return value;
  }

  /** Its width in bytes, and its value. */
  prime(): [number, bigint] {
    const width = this.u32();
    const value = width % 4 === 0 && width <= MAX_PRIME_BYTES ? this.integer(width) : 0n;
    if (value % 2n === 0n) throw this.corrupt("holds no prime");
    return [width, value];
  }

  /** Up to a zero byte. */
  text(): string {
    const length = this.bytes.indexOf(0, this.#offset) - this.#offset;
    const start = this.#advance(length < 0 ? Infinity : length + 1);
    return new TextDecoder().decode(this.bytes.subarray(start, start + length));
  }

  /** `count` items, each of which takes some bytes, so that a false count soon fails. */
  list<T>(count: number, item: () => T): T[] {
    const items = [];
    while (items.length < count) items.push(item());
    return items;
  }

  /** What `read` makes of all the bytes. */
  whole<T>(read: (cursor: this) => T): T {
    const value = read(this);
    if (this.#offset < this.bytes.length) throw this.corrupt("is longer than the header implies");
    return value;
  }

  #advance(length: number): number {
    if (this.#offset + length > this.bytes.length) throw this.corrupt("ends too early");
    return (this.#offset += length) - length;
  }
}

export class Sections {
  readonly #places = new Map<number, [offset: number, length: number]>();

  private constructor(
    readonly file: InputFile,
    private readonly code: ErrorCode,
  ) {}

  static async of(source: unknown, role: Role, operation: Operation): Promise<Sections> {
    const file = await openFile(source, role, operation);
    const sections = new Sections(file, role.code);
    const headerAt = async (offset: number, length: number) =>
      new Cursor(await readRange(file, offset, length), () => sections.corrupt("it is truncated"));
    const count = (await headerAt(Math.min(8, file.size), 4)).u32();
    if (count > MAX_SECTIONS) throw sections.corrupt(`it claims ${count} sections`);
    for (let [index, offset] = [0, 12]; index < count; index++) {
      const header = await headerAt(offset, 12);
      const [id, length] = [header.u32(), header.u64()];
      if (sections.has(id)) throw sections.corrupt(`section ${id} comes twice`);
      sections.#places.set(id, [offset + 12, length]);
      offset += 12 + length;
      if (offset > file.size) throw sections.corrupt("it is truncated");
    }
    return sections;
  }

  get isTooLarge(): boolean {
    return this.file.size > MAX_BYTES;
  }

  tooLarge(): FrumiousError {
    const limit = `${MAX_BYTES / MIB} MiB, which is the limit for holding its numbers as objects`;
    return refusal("LIMIT_EXCEEDED", `${this.file.name} is larger than ${limit}. Use it as it is.`);
  }

  corrupt(cause: string): FrumiousError {
    return refusal(this.code, `${this.file.name} is corrupt: ${cause}. Make or download it again.`);
  }

  has(id: number): boolean {
    return this.#places.has(id);
  }

  async open(id: number): Promise<Cursor> {
    const place = this.#places.get(id);
    if (!place) throw this.corrupt(`section ${id} is missing`);
    if (place[1] > MAX_BYTES) throw this.tooLarge();
    return new Cursor(await readRange(this.file, ...place), (cause) => this.corrupt(`section ${id} ${cause}`));
  }

  async read<T>(id: number, read: (cursor: Cursor) => T): Promise<T> {
    return (await this.open(id)).whole(read);
  }
}

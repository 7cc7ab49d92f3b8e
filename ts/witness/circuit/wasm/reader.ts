// Reads the binary format of WebAssembly, as far as circom's modules use it.

export const SECTION = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  export: 7,
  start: 8,
  code: 10,
  data: 11,
  dataCount: 12,
};
/** The magic number and the version. */
export const PREAMBLE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

export class Reader {
  at = 0;

  constructor(readonly bytes: Uint8Array) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  byte(): number {
    const byte = this.bytes[this.at++];
    if (byte === undefined) throw new Error("it ends too soon");
    return byte;
  }

  unsigned(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.byte();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value >>> 0;
    }
  }

  signed(): number {
    const start = this.at;
    const value = this.unsigned();
    const spareBits = Math.max(0, 32 - 7 * (this.at - start));
    return (value << spareBits) >> spareBits;
  }

  /** Passes over a length and as many bytes, and returns the length. */
  skip(): number {
    const length = this.unsigned();
    if (length > this.bytes.length - this.at) throw new Error("it ends too soon");
    this.at += length;
    return length;
  }

  /** The bytes that `skip` passes over. */
  sized(): Uint8Array {
    const length = this.skip();
    return this.bytes.subarray(this.at - length, this.at);
  }

  /** A count, then as many items. */
  list<T>(read: (reader: this) => T): T[] {
    const items = [];
    for (let count = this.unsigned(); count > 0; count--) items.push(read(this));
    return items;
  }
}

/** The contents of each section by its id, in the file's order, without custom sections. */
export type Sections = Map<number, Uint8Array>;

export function readSections(module: Uint8Array): Sections {
  const sections: Sections = new Map();
  if (PREAMBLE.some((byte, i) => module[i] !== byte)) throw new Error("it is not WebAssembly");
  const reader = new Reader(module.subarray(PREAMBLE.length));
  while (!reader.done) {
    const [id, contents] = [reader.byte(), reader.sized()];
    if (sections.has(id)) throw new Error("a section is repeated");
    if (id !== SECTION.custom) sections.set(id, contents);
  }
  return sections;
}

/** The items of a section, which may be absent. */
export function readItems<T>(sections: Sections, id: number, read: (reader: Reader) => T): T[] {
  const contents = sections.get(id);
  return contents ? new Reader(contents).list(read) : [];
}

/** Bytes that a new instance's memory starts with. */
export interface Segment {
  address: number;
  bytes: Uint8Array;
}

/** A passive segment is in no memory, and reads as an empty one. */
export function readSegments(sections: Sections): Segment[] {
  const [active, passive, constant, end] = [0, 1, 0x41, 0x0b];
  return readItems(sections, SECTION.data, (reader) => {
    const kind = reader.byte();
    if (kind === passive) return { address: 0, bytes: reader.sized().subarray(0, 0) };
    const [opcode, address, after] = [reader.byte(), reader.signed() >>> 0, reader.byte()];
    if (kind !== active || opcode !== constant || after !== end) throw new Error("its data has no fixed place");
    return { address, bytes: reader.sized() };
  });
}

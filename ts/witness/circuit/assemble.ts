// Puts a rewritten module together from the original's sections, our library, and the translated functions.
import { BODIES, TYPES } from "./generated";
import { LIBRARY_FUNCTIONS, OUR_FUNCTIONS } from "./layout";
import type { Interface } from "./recognise";
import { PREAMBLE, Reader, SECTION, type Sections } from "./wasm/reader";
import { fromText } from "./wasm/text";

export interface Parts extends Interface {
  sections: Sections;
  /** Which prime's library to use. */
  library: number;
  typeCount: number;
  /** Of each function that the original defines. */
  types: number[];
  /** Entries of the code section, for the circuit's functions. */
  code: Uint8Array;
  /** Entries of the data section, all passive. */
  tables: Uint8Array;
  tableCount: number;
}

type Piece = ArrayLike<number>;

const leb = (value: number): number[] => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...leb(value >>> 7)]);
const lengthOf = (pieces: Piece[]) => pieces.reduce((sum, piece) => sum + piece.length, 0);
const section = (id: number, ...pieces: Piece[]): Piece[] => [[id], leb(lengthOf(pieces)), ...pieces];

function join(pieces: Piece[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(lengthOf(pieces));
  pieces.reduce((offset, piece) => (whole.set(piece, offset), offset + piece.length), 0);
  return whole;
}

/** A section's items, and then `count` more. */
function extended(contents: Uint8Array, count: number, ...added: Piece[]): Piece[] {
  const reader = new Reader(contents);
  return [leb(reader.unsigned() + count), contents.subarray(reader.at), ...added];
}

export function assemble(parts: Parts): Uint8Array<ArrayBuffer> {
  const { sections, library, typeCount, types, code, tables, tableCount, imports, getWitness } = parts;
  // Our library lies between copies of the function that calls `getWitness`, which fill the rest of circom's places.
  const before = OUR_FUNCTIONS.copyWitness - imports;
  const after = LIBRARY_FUNCTIONS - before - BODIES.length;
  const [noLocals, getIndex, call, end] = [0, [0x20, 0], 0x10, 0x0b];
  const callerBody = [noLocals, ...getIndex, call, ...leb(getWitness), end];
  const callers = (count: number) => Array<Piece>(count).fill([callerBody.length, ...callerBody]);
  const callerType = types[getWitness - imports] ?? 0;
  const typeAt = (type: number, place: number) => {
    if (place >= LIBRARY_FUNCTIONS) return type;
    return place >= before && place < before + BODIES.length ? typeCount + place - before : callerType;
  };

  const [name, isFunction] = [new TextEncoder().encode("copyWitness"), 0];
  const pieces = [...sections].flatMap(([id, contents]) => {
    switch (id) {
      case SECTION.type:
        return section(id, ...extended(contents, BODIES.length, fromText(TYPES)));
      case SECTION.function:
        return section(id, leb(types.length), types.map(typeAt).flatMap(leb));
      case SECTION.export:
        return section(id, ...extended(contents, 1, [name.length, ...name, isFunction, OUR_FUNCTIONS.copyWitness]));
      case SECTION.code: {
        const ours = [
          ...callers(before),
          fromText(BODIES.map((variants) => variants[library] ?? variants[0]).join("")),
          ...callers(after),
        ];
        return [...section(SECTION.dataCount, leb(tableCount)), ...section(id, leb(types.length), ...ours, code)];
      }
      case SECTION.data:
        return section(id, leb(tableCount), tables);
      default:
        return section(id, contents);
    }
  });
  return join([PREAMBLE, ...pieces]);
}

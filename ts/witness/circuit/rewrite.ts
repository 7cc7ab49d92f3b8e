// Makes a module of circom 2 into one that computes the same witness with our library in place of circom's.
import { viewOf } from "../../base/values";
import { BODIES, TRANSLATOR, TYPES } from "./generated";
import { ELEMENT_BYTES, LIBRARY_FUNCTIONS, OUR_FUNCTIONS } from "./layout";
import { functionAt, interfaceOf, libraryOf } from "./recognise";
import { RESERVED_BYTES, STATE, type Translator } from "./translator/state";
import { PREAMBLE_BYTES, Reader, readItems, readSections, readSegments, SECTION, type Segment } from "./wasm/reader";
import { fromText } from "./wasm/text";

const PAGE_BYTES = 2 ** 16;
/** Code in loops about doubles. Beyond this room the translator traps, and the module runs as it is. */
const MAX_GROWTH = 6;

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

/** The constants are the last segment, and the stack, to which the word at address 0 points, starts at its end. */
function findConstants(segments: Segment[]): Segment {
  const [last, stackPointer] = [segments.at(-1), segments.findLast(({ address }) => address === 0)];
  const stack = stackPointer && viewOf(stackPointer.bytes).getUint32(0, true);
  if (last && last.address + last.bytes.length === stack && last.bytes.length % ELEMENT_BYTES === 0) return last;
  throw new Error("its constants are not in their place");
}

/** The first signal is a long 1, with a segment to itself. */
function convertFirstSignal(segments: Segment[]): void {
  const isOne = (bytes: Uint8Array) => bytes.every((byte, i) => byte === (i === 7 ? 0x80 : Number(i === 8)));
  const one = segments.find(({ bytes }) => bytes.length === ELEMENT_BYTES && isOne(bytes));
  if (!one) throw new Error("it has no first signal");
  viewOf(one.bytes).setBigInt64(0, 1n, true);
}

export interface Rewritten {
  /** It also exports `copyWitness`. */
  module: Uint8Array<ArrayBuffer>;
  /** What its memory must start with. Inside the module, these megabytes would be copied twice more. */
  segments: Segment[];
}

/** Undefined, or an exception, if the module is not recognised. */
export function rewrite(module: Uint8Array): Rewritten | undefined {
  const original = readSections(module);
  const known = interfaceOf(original);
  if (!known) return undefined;

  // The translator's memory holds the module, then lists of constants, which are shorter than the code that they
  // replace, and then the new code.
  const codeBytes = original.get(SECTION.code)?.length ?? 0;
  const tables = RESERVED_BYTES + module.length;
  const code = tables + codeBytes;
  const memory = new WebAssembly.Memory({ initial: Math.ceil((code + MAX_GROWTH * codeBytes) / PAGE_BYTES) });
  const instance = new WebAssembly.Instance(new WebAssembly.Module(fromText(TRANSLATOR)), { env: { memory } });
  const translator = instance.exports as unknown as Translator;
  const [bytes, state] = [new Uint8Array(memory.buffer), new DataView(memory.buffer)];
  bytes.set(module, RESERVED_BYTES);
  const sections = readSections(bytes.subarray(RESERVED_BYTES, tables));
  const segments = readSegments(sections);
  const hash = (seed: bigint, { byteOffset, length }: Uint8Array) =>
    translator.hash(seed, byteOffset, byteOffset + length);
  const library = libraryOf(sections, segments, hash);
  if (library < 0) return undefined;

  const constants = findConstants(segments);
  const circuit = functionAt(sections, LIBRARY_FUNCTIONS);
  const start: Record<keyof typeof STATE, number> = {
    at: circuit.bytes.byteOffset + circuit.at,
    out: code,
    tables,
    nextTable: 0,
    imports: known.imports,
    constantsAddress: constants.address,
    constantsLength: constants.bytes.length,
    constants: constants.bytes.byteOffset,
  };
  for (const [name, value] of Object.entries(start)) state.setUint32(STATE[name as keyof typeof STATE], value, true);
  translator.convertHeaders();
  convertFirstSignal(segments);
  const paramCounts = readItems(sections, SECTION.type, (reader) => [reader.byte(), reader.skip(), reader.skip()][1]);
  const types = readItems(sections, SECTION.function, (reader) => reader.unsigned());
  for (const type of types.slice(LIBRARY_FUNCTIONS)) translator.translate(paramCounts[type] ?? 0);
  const now = (name: keyof typeof STATE) => state.getUint32(STATE[name], true);

  // Our library lies between copies of the function that calls `getWitness`, which fill the rest of circom's places.
  const before = OUR_FUNCTIONS.copyWitness - known.imports;
  const after = LIBRARY_FUNCTIONS - before - BODIES.length;
  const [noLocals, getIndex, call, end] = [0, [0x20, 0], 0x10, 0x0b];
  const callerBody = [noLocals, ...getIndex, call, ...leb(known.getWitness), end];
  const callers = (count: number) => Array<Piece>(count).fill([callerBody.length, ...callerBody]);
  const callerType = types[known.getWitness - known.imports] ?? 0;
  const typeAt = (type: number, place: number) => {
    if (place >= LIBRARY_FUNCTIONS) return type;
    return place >= before && place < before + BODIES.length ? paramCounts.length + place - before : callerType;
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
        const translated = bytes.subarray(code, now("out"));
        return [
          ...section(SECTION.dataCount, leb(now("nextTable"))),
          ...section(id, leb(types.length), ...ours, translated),
        ];
      }
      case SECTION.data:
        return section(id, leb(now("nextTable")), bytes.subarray(tables, now("tables")));
      default:
        return section(id, contents);
    }
  });
  return { module: join([module.subarray(0, PREAMBLE_BYTES), ...pieces]), segments };
}

// Makes a module of circom 2 into one that computes the same witness with our library in place of circom's.
import { viewOf } from "../../base/values";
import { assemble } from "./assemble";
import { TRANSLATOR } from "./generated";
import { ELEMENT_BYTES, LIBRARY_FUNCTIONS } from "./layout";
import { functionAt, interfaceOf, libraryOf } from "./recognise";
import { RESERVED_BYTES, STATE, type Translator } from "./translator/state";
import { readItems, readSections, readSegments, SECTION, type Segment } from "./wasm/reader";
import { fromText } from "./wasm/text";

const PAGE_BYTES = 2 ** 16;
/** Code in loops about doubles. Beyond this room the translator traps, and the module runs as it is. */
const MAX_GROWTH = 6;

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
  const parts = { ...known, sections, library, types, typeCount: paramCounts.length, tableCount: now("nextTable") };
  const written = { code: bytes.subarray(code, now("out")), tables: bytes.subarray(tables, now("tables")) };
  return { module: assemble({ ...parts, ...written }), segments };
}

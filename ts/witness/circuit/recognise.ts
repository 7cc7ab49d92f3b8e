// Tells whether a module starts with exactly the field library whose behaviour ours reproduces.
import { LIBRARY_FUNCTIONS, MAILBOX } from "./layout";
import { Reader, readItems, SECTION, type Sections, type Segment } from "./wasm/reader";

/**
 * For each prime, in the order of our libraries. circom's has not changed since 2.0, but its bytes depend on the number
 * of imports, after which functions are numbered: two until 2.0.6, four since, and five in 2.2.0. BLS12-377 came later.
 *
 * They need not withstand forgery. Whoever writes a module decides what it computes in any case, and a rewritten module
 * can reach no more than any other.
 */
const FINGERPRINTS = [
  [0x1c679e97fe89faa4n, 0x3f720abf2ae53d47n, 0xfde09d062ebdae07n],
  [0x553e190a46e3a297n, 0x25027dfad9f904f6n, 0xe5e995771e0a5fa5n],
  [0x9033b640d109929fn],
];

/** The code of a later compiler might look inside an element, even beside the same library. */
const NEWEST_MINOR_VERSION = 2;

/** Which of our libraries stands in for the module's, if any. `hash` goes on from a seed. */
export function libraryOf(
  sections: Sections,
  segments: Segment[],
  hash: (seed: bigint, bytes: Uint8Array) => bigint,
): number {
  const [first, last] = [functionAt(sections, 0), functionAt(sections, LIBRARY_FUNCTIONS)];
  const fingerprint = segments
    .filter(({ address, bytes }) => address < MAILBOX && address + bytes.length > 4)
    .reduce(
      (sum, { address, bytes }) => hash(sum + BigInt(address), bytes),
      hash(1n, first.bytes.subarray(first.at, last.at)),
    );
  return FINGERPRINTS.findIndex((known) => known.includes(BigInt.asUintN(64, fingerprint)));
}

/** A reader of the code section, at the entry of this place. */
export function functionAt(sections: Sections, place: number): Reader {
  const reader = new Reader(sections.get(SECTION.code) ?? new Uint8Array());
  reader.unsigned();
  for (let i = 0; i < place; i++) reader.skip();
  return reader;
}

export interface Interface {
  imports: number;
  /** That function's number. */
  getWitness: number;
}

/** Undefined unless it is a module of a release that we know. */
export function interfaceOf(sections: Sections): Interface | undefined {
  const kinds = readItems(sections, SECTION.import, (reader) => {
    reader.skip();
    reader.skip();
    return [reader.byte(), reader.unsigned()][0];
  });
  if (kinds.some((kind) => kind !== 0) || sections.has(SECTION.start)) return undefined;
  const exported = new Map(
    readItems(sections, SECTION.export, (reader) => {
      const [name, , index] = [reader.sized(), reader.byte(), reader.unsigned()];
      return [String.fromCharCode(...name), index];
    }),
  );
  const [getWitness, getMinorVersion] = [exported.get("getWitness"), exported.get("getMinorVersion")];
  if (getWitness === undefined) return undefined;
  if (getMinorVersion !== undefined) {
    // Its body is: no locals, i32.const, the version, end.
    const body = functionAt(sections, getMinorVersion - kinds.length).sized();
    if (body.length !== 4 || (body[2] as number) > NEWEST_MINOR_VERSION) return undefined;
  }
  return { imports: kinds.length, getWitness };
}

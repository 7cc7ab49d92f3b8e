// What a file's header says, and so which build of the engine it needs.
// Whatever is unclear goes to BN254's, which says what is wrong with it.
import { BN254, type Curve, CURVES } from "../curves";
import type { Protocol } from "../types";
import { readNumber, viewOf } from "../base/values";
import { type InputFile, readRange } from "./random-access";

const MAX_SECTIONS = 256;
const SECTION_HEADER_BYTES = 12;
/** Two primes, each its width in 4 bytes and then at most 48, and three sizes. */
const START_BYTES = 2 * 52 + 12;
const GROTH16 = 1;

/** The first bytes of a section: at least four. */
async function startOf(file: InputFile, section: number): Promise<DataView | undefined> {
  for (let i = 0, offset = 12; i < MAX_SECTIONS && offset + SECTION_HEADER_BYTES + 4 <= file.size; i++) {
    const bytes = await readRange(file, offset, SECTION_HEADER_BYTES + START_BYTES);
    if (viewOf(bytes).getUint32(0, true) === section) return viewOf(bytes.subarray(SECTION_HEADER_BYTES));
    offset += SECTION_HEADER_BYTES + Number(viewOf(bytes).getBigUint64(4, true));
  }
  return undefined;
}

async function primeAtStartOf(file: InputFile, section: number): Promise<bigint | undefined> {
  const view = await startOf(file, section);
  if (!view) return undefined;
  const width = view.getUint32(0, true);
  return width % 8 === 0 && 4 + width <= view.byteLength ? readNumber(view, 4, width) : undefined;
}

export async function curveOfKey(zkey: InputFile): Promise<Curve> {
  const q = await primeAtStartOf(zkey, 2);
  return CURVES.find((curve) => curve.q === q) ?? BN254;
}

export async function curveOfPowers(ptau: InputFile): Promise<Curve> {
  const q = await primeAtStartOf(ptau, 1);
  return CURVES.find((curve) => curve.q === q) ?? BN254;
}

/** `undefined` for any other, which the engine then names. */
export async function protocolOfKey(zkey: InputFile): Promise<Protocol | undefined> {
  return (["groth16", "plonk"] as const)[((await startOf(zkey, 1))?.getUint32(0, true) ?? 0) - 1];
}

export async function curveOfConstraints(r1cs: InputFile): Promise<Curve> {
  const r = await primeAtStartOf(r1cs, 1);
  return CURVES.find((curve) => curve.r === r) ?? BN254;
}

/** What the header of a Groth16 key claims. `zkey` may be only the start of the file. */
export async function shapeOfKey(
  zkey: InputFile,
): Promise<{ curve: Curve; signals: number; publicSignals: number; domain: number } | undefined> {
  const [protocol, header, curve] = [await startOf(zkey, 1), await startOf(zkey, 2), await curveOfKey(zkey)];
  const offset = 8 + curve.coordinateBytes + curve.scalarBytes;
  if (protocol?.getUint32(0, true) !== GROTH16 || !header || header.byteLength < offset + 12) return undefined;
  const size = (index: number) => header.getUint32(offset + 4 * index, true);
  return { curve, signals: size(0), publicSignals: size(1), domain: size(2) };
}

// Tells which build of the engine a file needs. Whatever is unclear goes to BN254's, which says what is wrong with it.
import { BN254, type Curve, CURVES } from "../curves";
import { readNumber, viewOf } from "../values";
import { type InputFile, readRange } from "./random-access";

const MAX_SECTIONS = 256;
const SECTION_HEADER_BYTES = 12;
/** A prime is its width in 4 bytes, then at most 48. */
const MAX_PRIME_BYTES = 52;

async function primeAtStartOf(file: InputFile, section: number): Promise<bigint | undefined> {
  for (let i = 0, offset = 12; i < MAX_SECTIONS && offset + SECTION_HEADER_BYTES + 4 <= file.size; i++) {
    const view = viewOf(await readRange(file, offset, SECTION_HEADER_BYTES + MAX_PRIME_BYTES));
    if (view.getUint32(0, true) === section) {
      const [width, start] = [view.getUint32(SECTION_HEADER_BYTES, true), SECTION_HEADER_BYTES + 4];
      return width % 8 === 0 && start + width <= view.byteLength ? readNumber(view, start, width) : undefined;
    }
    offset += SECTION_HEADER_BYTES + Number(view.getBigUint64(4, true));
  }
  return undefined;
}

export async function curveOfKey(zkey: InputFile): Promise<Curve> {
  const q = await primeAtStartOf(zkey, 2);
  return CURVES.find((curve) => curve.q === q) ?? BN254;
}

export async function curveOfConstraints(r1cs: InputFile): Promise<Curve> {
  const r = await primeAtStartOf(r1cs, 1);
  return CURVES.find((curve) => curve.r === r) ?? BN254;
}

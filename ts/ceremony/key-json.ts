// Every number of a Groth16 key, as snarkjs's `zKey.exportJson` names them.
import { refusal } from "../base/errors";
import type { Operation } from "../base/operation";
import { ZKEY } from "../io/roles";
import { type Cursor, Sections } from "./sections";
import type { KeyJson } from "./types";

const GROTH16 = 1;

/** From a number that is stored times `2^bits`, to decimal. */
function fromMontgomery(modulus: bigint, bits: number): (stored: bigint) => string {
  let factor = 1n;
  for (let bit = 0; bit < bits; bit++) factor = (factor + (factor % 2n) * modulus) / 2n;
  return (stored) => String((stored * factor) % modulus);
}

/** Points are projective, with infinity as (0, 1, 0). */
function pointReaders(width: number, modulus: bigint) {
  const decimal = fromMontgomery(modulus, 8 * width);
  const reader =
    <T>(coordinateOf: (next: () => string) => T, zero: T, one: T) =>
    (cursor: Cursor): T[] => {
      const [x, y] = [0, 1].map(() => coordinateOf(() => decimal(cursor.integer(width)))) as [T, T];
      return [x, y].flat().every((part) => part === "0")
        ? structuredClone([zero, one, zero])
        : [x, y, structuredClone(one)];
    };
  return { g1: reader((next) => next(), "0", "1"), g2: reader((next) => [next(), next()], ["0", "0"], ["1", "0"]) };
}

export async function keyToObject(zkey: unknown, operation: Operation): Promise<KeyJson> {
  const sections = await Sections.of(zkey, ZKEY, operation);
  if ((await sections.open(1)).u32() !== GROTH16) {
    throw refusal("UNSUPPORTED_KEY", `${sections.file.name} is not for Groth16, and only such a key has a JSON form.`);
  }
  if (sections.isTooLarge) throw sections.tooLarge();
  const header = await sections.open(2);
  const [[n8q, q], [n8r, r]] = [header.prime(), header.prime()];
  const [nVars, nPublic, domainSize] = [header.u32(), header.u32(), header.u32()];
  const [{ g1, g2 }, coefficient] = [pointReaders(n8q, q), fromMontgomery(r, 16 * n8r)];
  const points = <T>(id: number, count: number, point: (cursor: Cursor) => T) =>
    sections.read(id, (cursor) => cursor.list(count, () => point(cursor)));
  const entries = (cursor: Cursor) =>
    cursor.list(cursor.u32(), () => ({
      matrix: cursor.u32(),
      constraint: cursor.u32(),
      signal: cursor.u32(),
      value: coefficient(cursor.integer(n8r)),
    }));
  return {
    ...{ protocol: "groth16", n8q, q: String(q), n8r, r: String(r) },
    ...{ nVars, nPublic, domainSize, power: Math.log2(domainSize) },
    ...{ vk_alpha_1: g1(header), vk_beta_1: g1(header), vk_beta_2: g2(header) },
    ...{ vk_gamma_2: g2(header), vk_delta_1: g1(header), vk_delta_2: g2(header) },
    IC: await points(3, nPublic + 1, g1),
    ccoefs: await sections.read(4, entries),
    A: await points(5, nVars, g1),
    B1: await points(6, nVars, g1),
    B2: await points(7, nVars, g2),
    // By signal, so the public ones leave holes.
    C: Array<string[]>(nVars > nPublic + 1 ? nPublic + 1 : 0).concat(await points(8, nVars - nPublic - 1, g1)),
    hExps: await points(9, domainSize, g1),
  };
}

// Products of residues. They are kept as they are, not in Montgomery form, so that a circuit's comparisons, shifts and
// integer divisions need no conversion, and short operands make short products.
import { type Code, i32, i64, type Local, times, TYPE, when } from "../wasm/code";
import { isSmall, LENDER, loadWord, UNCONVERTED, words, wordsOf } from "./element";
import type { Routine, Scope } from "./routine";
import { carry, constantLimbs, finishColumns, LIMB_BITS, LIMBS, limbsOf } from "./limbs";

/**
 * (result, `aWords` words, `bWords` words). Each limb of the product beyond the ninth is folded into those nine with
 * the residue of its weight. That leaves 17 products in a column at most, and a value below 2^32.1 p.
 */
function product(aWords: number, bWords: number): Routine {
  return {
    params: [TYPE.i32, ...times(aWords + bWords, () => TYPE.i64)],
    result: TYPE.i64,
    body(scope, result: Local, ...operands) {
      const [a, splitA] = limbsOf(scope, operands.slice(0, aWords));
      const [b, splitB] = limbsOf(scope, operands.slice(aWords));
      const columns = scope.locals(a.length + b.length - 1);
      const sums = columns.map((column, k) =>
        column.set(i64.add(...a.flatMap((limb, i) => (b[k - i] ? [i64.mul(limb, b[k - i] as Local)] : [])))),
      );
      const [low, high] = [columns.slice(0, LIMBS), columns.slice(LIMBS)];
      const fold = (): Code => {
        high.push(scope.local());
        const weights = high.map((_, i) => constantLimbs((1n << BigInt(LIMB_BITS * (LIMBS + i))) % scope.prime));
        const folded = (j: number) => high.map((limb, i) => i64.mul(limb, weights[i]?.[j] as number));
        return [carry([...low.slice(-1), ...high]), low.map((column, j) => column.set(i64.add(column, ...folded(j))))];
      };
      return [splitA, splitB, sums, high.length > 0 ? fold() : [], finishColumns(scope, result, low)];
    },
  };
}

export const [oneByOne, twoByTwo, fourByOne, fourByFour] = [product(1, 1), product(2, 2), product(4, 1), product(4, 4)];

/** Stores a residue divided by 2^256, the radix of circom's Montgomery form, and gives the header. */
export function divideByRadix(scope: Scope, result: Local | number, source: Local): Code {
  let inverse = 1n;
  for (let i = 0; i < 256; i++) inverse = (inverse & 1n ? inverse + scope.prime : inverse) >> 1n;
  return scope.call(fourByFour, result, ...words((i) => loadWord(source, i)), ...wordsOf(inverse));
}

/** (constant): converts it in place, unless that is done. Most of a module's constants are never used. */
export const convertConstant: Routine = {
  params: [TYPE.i32],
  body(scope, constant: Local) {
    const header = scope.local();
    const canLend = i32.and(i32.eqz(isSmall(header)), i32.eqz(i32.and(constant, ~LENDER.mask)));
    return when(
      i64.eq(i64.load(constant), UNCONVERTED),
      header.set(divideByRadix(scope, constant, constant)),
      when(canLend, i64.store(constant, i64.or(header, i64.shl(i64.fromU32(constant), LENDER.shift)))),
    );
  },
};

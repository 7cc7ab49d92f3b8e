// Numbers as limbs of 29 bits. WebAssembly has no wide product, and 32 products of such limbs add up within 63 bits.
import { type Code, f64, i64, type Local, times, type Value } from "../wasm/code";
import { finish, words } from "./element";
import type { Scope } from "./routine";

export const LIMB_BITS = 29;
export const LIMB_MASK = 2 ** LIMB_BITS - 1;
export const LIMBS = 9;

export function constantLimbs(number: bigint): number[] {
  return times(LIMBS, (i) => Number(BigInt.asUintN(LIMB_BITS, number >> BigInt(LIMB_BITS * i))));
}

/** New variables for the limbs of some words, and the code that fills them. */
export function limbsOf(scope: Scope, source: Local[]): [Local[], Code] {
  const limbs = scope.locals(Math.ceil((64 * source.length) / LIMB_BITS));
  const fill = limbs.map((limb, i) => {
    const [index, shift] = [(LIMB_BITS * i) >> 6, (LIMB_BITS * i) & 63];
    const next = source[index + 1];
    const spill = next && shift + LIMB_BITS > 64 ? [i64.shl(next, 64 - shift)] : [];
    return limb.set(i64.and(i64.or(i64.shrU(source[index] as Local, shift), ...spill), LIMB_MASK));
  });
  return [limbs, fill];
}

/** Makes signed columns into limbs. The last keeps all that reaches it. */
export function carry(columns: Local[]): Code {
  return columns.slice(1).map((next, i) => {
    const column = columns[i] as Local;
    return [next.set(i64.add(next, i64.shr(column, LIMB_BITS))), column.set(i64.and(column, LIMB_MASK))];
  });
}

/**
 * Takes nine columns, each below 2^62.2 in size, whose value is from 0 to 2^33 p, and leaves a value below 2p.
 * The top two give the value in units of 2^232 to within 20, and p is above 2^252, so that the quotient, which is
 * rounded down at each step, is short by less than 1 + 2^-13.
 */
function subtractMultipleOfPrime(scope: Scope, columns: Local[]): Code {
  const [quotient, prime] = [scope.local(), constantLimbs(scope.prime)];
  const [second, top] = columns.slice(-2) as [Local, Local];
  const reciprocal = (2 ** (LIMB_BITS * (LIMBS - 1)) / Number(scope.prime)) * (1 - 2 ** -48);
  return [
    quotient.set(i64.fromF64(f64.mul(f64.fromI64(i64.add(top, i64.shr(second, LIMB_BITS), -1)), reciprocal))),
    columns.map((column, i) => column.set(i64.sub(column, i64.mul(quotient, prime[i] as number)))),
  ];
}

/** Stores the residue of the columns' value, and gives its header. Fewer than nine must hold a value below p. */
export function finishColumns(scope: Scope, element: Local, columns: Local[]): Code {
  const packed = words((index): Value => {
    const parts = columns.flatMap((limb, i) => {
      const shift = LIMB_BITS * i - 64 * index;
      if (shift <= -LIMB_BITS || shift >= 64) return [];
      return [shift < 0 ? i64.shrU(limb, -shift) : i64.shl(limb, shift)];
    });
    return parts.length > 0 ? i64.or(...parts) : 0;
  });
  return [
    columns.length === LIMBS ? subtractMultipleOfPrime(scope, columns) : [],
    carry(columns),
    scope.call(finish, element, ...packed),
  ];
}

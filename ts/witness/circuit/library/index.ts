// Our field library: what stands in for each of circom's functions, and its code for a prime.
import { Linker } from "../wasm/linker";
import { OUR_FUNCTIONS } from "../layout";
import * as sums from "./add";
import * as bits from "./bits";
import { clearResidue, copy, copyMany, copyResidue, copyWitness, fill, gather, writeResidue } from "./copy";
import { quotient, remainder } from "./divide";
import type { Operator } from "./element";
import { divide } from "./invert";
import { multiply, power } from "./multiply";
import { convertConstant } from "./product";
import type { Field } from "./routine";

/** Places in circom's library that the translator treats apart. The last two need no call. */
export const PLACE = { copy: 33, isTrue: 35, toIndex: 43 };

/** By place in circom's library. The other functions there are its own helpers. */
export const REPLACEMENTS: Record<number, Operator | undefined> = {
  0: copyResidue,
  1: clearResidue,
  [PLACE.copy]: copy,
  34: copyMany,
  39: writeResidue,
  41: sums.negate,
  44: sums.add,
  45: sums.subtract,
  46: sums.areEqual,
  48: sums.equal,
  49: sums.unequal,
  50: sums.greater,
  51: sums.greaterOrEqual,
  52: sums.less,
  53: sums.lessOrEqual,
  54: multiply,
  55: quotient,
  56: remainder,
  58: divide,
  59: power,
  68: bits.left,
  69: bits.right,
  71: bits.and,
  73: bits.or,
  75: bits.xor,
  77: bits.complement,
  78: sums.both,
  79: sums.either,
  80: sums.not,
};

/**
 * circom's versions of these overwrite a result while they still read its operands. 2.0.8 and 2.1.0 do put a result in
 * an operand's place, inside `log()`. Such a module runs as it is, so that it goes wrong in the same way.
 */
export const NEED_OWN_RESULT = [quotient, remainder, divide, power, bits.left, bits.right];

/** The routines that a circuit calls have the same numbers for every prime. */
export function libraryFor(prime: bigint): Linker<Field> {
  const library = new Linker({ prime }, OUR_FUNCTIONS.copyWitness);
  for (const routine of [copyWitness, convertConstant, fill, gather, ...Object.values(REPLACEMENTS)]) {
    if (routine) library.indexOf(routine);
  }
  return library;
}

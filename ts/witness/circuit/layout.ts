// What a module of circom 2 and our replacement of its library agree on. See library/element.ts for the elements.

export const ELEMENT_BYTES = 40;
export const HEADER_BYTES = 8;

export const SMALL_LIMIT = 1n << 59n;
export const POSITIVE = 1n << 61n;
export const NEGATIVE = -(1n << 62n);

export function headerOf(residue: bigint, prime: bigint): bigint {
  if (residue < SMALL_LIMIT) return residue;
  const value = residue > prime >> 1n ? residue - prime : residue;
  if (value < 0n && value >= -SMALL_LIMIT) return value;
  return (value < 0n ? NEGATIVE : POSITIVE) + BigInt.asUintN(32, value);
}

/** circom's library is the first functions of a module, after its imports. */
export const LIBRARY_FUNCTIONS = 81;
/** Its constants and scratch space lie between the stack pointer and the prime. */
export const LIBRARY_MEMORY = { start: 64, end: 1952 };
/** The element through which values enter and leave a module. */
export const MAILBOX = 1984;

/**
 * Ours takes the same places, so that no function of the circuit gets a new number. It starts after the most imports
 * that a module has, with a function that calls the module's `getWitness`, and then `copyWitness`.
 */
export const OUR_FUNCTIONS = { getWitness: 5, copyWitness: 6 };

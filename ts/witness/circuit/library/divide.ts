// The integer quotient and remainder of two residues. Dividing by zero traps, as it does in circom.
import { type Code, f64, i32, i64, type Local, returns, TYPE, when, whileTrue } from "../wasm/code";
import { areNatural, shiftRight } from "./bits";
import {
  differenceOf,
  finish,
  type Operator,
  operator,
  residueOf,
  SCRATCH,
  WORD_PARAMS,
  type Words,
  words,
  WORDS,
} from "./element";
import type { Routine, Scope } from "./routine";

const DIGIT_BYTES = 4;
const DIGIT_MASK = 0xffffffff;

/**
 * (dividend, divisor): schoolbook division in digits of 32 bits, in the scratch space, where the dividend becomes the
 * remainder. Each digit is estimated in floating point from the top three of the divisor, to within 2^-17, and then
 * raised by 2^-10: so it is right or one too large. The digits just outside both numbers are zero.
 */
const longDivision: Routine = {
  params: [...WORD_PARAMS, ...WORD_PARAMS],
  body(scope, ...operands) {
    const { dividend, divisor, quotient } = SCRATCH;
    // These three count bytes.
    const [top, place, i] = [scope.local(TYPE.i32), scope.local(TYPE.i32), scope.local(TYPE.i32)];
    const [digit, carry, rest, leading] = [scope.local(), scope.local(), scope.local(), scope.local(TYPE.f64)];
    const down = (position: Local) => position.set(i32.sub(position, DIGIT_BYTES));
    const findTop = (position: Local, number: number) => [
      position.set(8 * WORDS - DIGIT_BYTES),
      whileTrue(i32.and(i32.eqz(i32.load(position, number)), i32.gt(position, 0)), down(position)),
    ];
    const approximate = (position: Code, number: number, digits: number[]) =>
      digits
        .map((k) => f64.fromI64(i64.load32(position, number + DIGIT_BYTES * k)))
        .reduce((high, low) => f64.add(f64.mul(high, 2 ** 32), low));
    const here = i32.add(place, i);
    const eachDigit = (...body: Code[]) => [
      [i.set(0), carry.set(0)],
      whileTrue(i32.le(i, top), ...body, i.set(i32.add(i, DIGIT_BYTES))),
    ];
    const subtractMultiple = eachDigit(
      carry.set(i64.add(carry, i64.mul(digit, i64.load32(i, divisor)))),
      rest.set(i64.sub(i64.load32(here, dividend), i64.and(carry, DIGIT_MASK))),
      i64.store32(here, rest, dividend),
      carry.set(i64.add(i64.shrU(carry, 32), i64.shrU(rest, 63))),
    );
    const addBack = eachDigit(
      carry.set(i64.add(i64.shrU(carry, 32), i64.load32(here, dividend), i64.load32(i, divisor))),
      i64.store32(here, carry, dividend),
    );
    const estimate = f64.div(approximate(i32.add(place, top), dividend, [1, 0, -1, -2]), leading);
    return [
      words((k) => [
        i64.store(dividend + 8 * k, operands[k] as Local),
        i64.store(divisor + 8 * k, operands[WORDS + k] as Local),
        i64.store(quotient + 8 * k, 0),
      ]),
      [findTop(top, divisor), findTop(place, dividend), place.set(i32.sub(place, top))],
      leading.set(approximate(top, divisor, [0, -1, -2])),
      whileTrue(
        i32.ge(place, 0),
        digit.set(i64.fromF64(f64.add(estimate, 2 ** -10))),
        digit.set(i64.sub(digit, i64.shrU(digit, 32))),
        subtractMultiple,
        when(i64.ltU(i64.load32(here, dividend), carry), digit.set(i64.sub(digit, 1)), addBack),
        i64.store32(here, 0, dividend),
        i64.store32(place, digit, quotient),
        down(place),
      ),
    ];
  },
};

type ByPowerOfTwo = (scope: Scope, result: Local, dividend: Local, a: Words, b: Words) => Code;

function division(value: (a: Code, b: Code) => Code, answer: number, byPowerOfTwo: ByPowerOfTwo): Operator {
  return operator({ value, holds: areNatural }, (scope, result, first, second) => {
    const [[a, loadA], [b, loadB]] = [residueOf(scope, first), residueOf(scope, second)];
    return [
      [loadA, loadB],
      when(i64.eq(i64.add(...b.map(i64.popcnt)), 1), returns(byPowerOfTwo(scope, result, first.address, a, b))),
      scope.call(longDivision, ...a, ...b),
      scope.call(finish, result, ...words((k) => i64.load(answer + 8 * k))),
    ];
  });
}

export const quotient = division(i64.divU, SCRATCH.quotient, (scope, result, dividend, _, b) => {
  const zeros = b.map((word, k) => i64.select(i64.eqz(word), 0, i64.add(i64.ctz(word), 64 * k)));
  return scope.call(shiftRight, result, dividend, i64.or(...zeros));
});

export const remainder = division(i64.remU, SCRATCH.dividend, (scope, result, _, a, b) => {
  const [mask, findMask] = differenceOf(scope, b, [1, 0, 0, 0]);
  return [findMask, scope.call(finish, result, ...mask.map((word, k) => i64.and(word, a[k] as Local)))];
});

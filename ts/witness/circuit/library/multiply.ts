// The operators * and **.
import { HEADER_BYTES } from "../layout";
import { discard, f64, i32, i64, type Local, returns, TYPE, when, whileTrue } from "../wasm/code";
import { shiftLeft } from "./bits";
import { copy, writeResidue } from "./copy";
import { operator, residueOf, SCRATCH } from "./element";
import type { Routine } from "./routine";
import { divideByRadix, fourByFour, fourByOne, oneByOne, twoByTwo } from "./product";

export const multiply = operator(
  {
    value: i64.mul,
    // A long operand passes only beside a zero.
    holds: (a, b) => f64.lt(f64.abs(f64.mul(f64.fromI64(a), f64.fromI64(b))), 2 ** 58),
  },
  (scope, result, first, second) => {
    const [[a, loadA], [b, loadB]] = [residueOf(scope, first), residueOf(scope, second)];
    const ifZero = (upper: Local[], routine: Routine, ...operands: Local[]) =>
      when(i64.eqz(i64.or(...upper)), returns(scope.call(routine, result, ...operands)));
    return [
      when(i64.eq(first.header, 1), returns(scope.call(copy, result, second.address))),
      when(i64.eq(second.header, 1), returns(scope.call(copy, result, first.address))),
      loadA,
      loadB,
      ifZero([...a.slice(1), ...b.slice(1)], oneByOne, a[0], b[0]),
      ifZero([...a.slice(2), ...b.slice(2)], twoByTwo, a[0], a[1], b[0], b[1]),
      ifZero(b.slice(1), fourByOne, ...a, b[0]),
      ifZero(a.slice(1), fourByOne, ...b, a[0]),
      scope.call(fourByFour, result, ...a, ...b),
    ];
  },
);

export const power = operator(undefined, (scope, result, base, exponent) => {
  const bit = scope.local(TYPE.i32);
  const isSet = i32.and(
    i32.shrU(i32.load8(i32.add(exponent.address, i32.shrU(bit, 3)), HEADER_BYTES), i32.and(bit, 7)),
    1,
  );
  const multiplyBy = (factor: Local | number) => discard(scope.call(multiply, SCRATCH.power, SCRATCH.power, factor));
  return [
    scope.call(writeResidue, exponent.address),
    // Given one variable twice, circom converts the base to Montgomery form, then the exponent back, both in place.
    when(
      i32.eq(base.address, exponent.address),
      base.header.set(divideByRadix(scope, SCRATCH.base, base.address)),
      base.address.set(SCRATCH.base),
    ),
    i64.store(SCRATCH.power, 1),
    when(
      i32.and(i64.eq(base.header, 2), i64.ltU(exponent.header, scope.prime.toString(2).length)),
      returns(scope.call(shiftLeft, result, SCRATCH.power, exponent.header)),
    ),
    bit.set(i32.select(i64.ltU(exponent.header, 2 ** 32), i32.sub(32, i32.clz(i32.fromI64(exponent.header))), 256)),
    whileTrue(bit, bit.set(i32.sub(bit, 1)), multiplyBy(SCRATCH.power), when(isSet, multiplyBy(base.address))),
    scope.call(copy, result, SCRATCH.power),
  ];
});

// Division in the field. The inverse of zero is zero, as it is in circom.
import {
  type Code,
  discard,
  f64,
  i32,
  i64,
  type Local,
  otherwise,
  returns,
  times,
  TYPE,
  type Value,
  when,
  whileTrue,
} from "../wasm/code";
import { finish, finishSmall, operator, residueOf, SCRATCH, unaryRoutine, WORD_PARAMS, words } from "./element";
import { constantLimbs, finishColumns, LIMB_BITS, LIMBS, limbsOf } from "./limbs";
import { multiply } from "./multiply";
import type { Routine } from "./routine";

/** Sets each variable to its value, all of which are worked out first. */
function assign(...pairs: [Local, Code][]): Code {
  return [pairs.map(([, value]) => value), pairs.map(([target]) => target.set([])).reverse()];
}

const LIMB_BYTES = 8;
const loadLimb = (number: Value, i: number) => i64.load(number, LIMB_BYTES * i);
const storeLimb = (number: Value, i: number, limb: Value) => i64.store(number, limb, LIMB_BYTES * i);

/**
 * (a, b, u, v, s, t): makes two numbers in memory u a + v b and s a + t b. The factors are at most 2^32 in size.
 * The limbs that it writes are from -2^28 to 2^28, so that a number of either sign starts with zeros.
 */
const combine: Routine = {
  params: [TYPE.i32, TYPE.i32, ...WORD_PARAMS],
  body(scope, a: Local, b: Local, u: Local, v: Local, s: Local, t: Local) {
    const [x, y, sum] = [scope.local(), scope.local(), scope.local()];
    const row = (target: Local, left: Local, right: Local) => {
      const carry = scope.local();
      return (i: number) => [
        sum.set(i64.add(i64.mul(left, x), i64.mul(right, y), carry)),
        carry.set(i64.shr(i64.add(sum, 2 ** (LIMB_BITS - 1)), LIMB_BITS)),
        storeLimb(target, i, i64.sub(sum, i64.shl(carry, LIMB_BITS))),
      ];
    };
    const [first, second] = [row(a, u, v), row(b, s, t)];
    return times(LIMBS, (i) => [x.set(loadLimb(a, i)), y.set(loadLimb(b, i)), first(i), second(i)]);
  },
};

/** Half of the precision of a float: further steps would work on rounding errors. */
const MAX_FACTOR = 2 ** 26;

/**
 * (result, a residue x other than 0), by Euclid's algorithm with nearest quotients. From f = p and g = x it reaches
 * f = ±1 and g = 0, while d x = f and e x = g modulo p. As in Lehmer's method, a round finds about ten steps from
 * approximations alone, and applies them as one matrix. Any such matrix keeps those equations, so a quotient that is
 * off costs only time. As d g - e f = ±p, and the last round is exact, d ends within a small multiple of p.
 */
const invertLong: Routine = {
  params: [TYPE.i32, ...WORD_PARAMS],
  result: TYPE.i64,
  body(scope, result: Local, ...x) {
    const { f, g, d, e } = SCRATCH.euclid;
    const [limbs, split] = limbsOf(scope, x);
    const prime = constantLimbs(scope.prime);
    const float = () => scope.local(TYPE.f64);
    const [a, b, quotient, nextS, nextT] = [float(), float(), float(), float(), float()];
    const [u, v, s, t] = words(float);
    const shift = scope.local(TYPE.i32);
    const approximate = (number: number) =>
      f64.add(...times(LIMBS, (i) => f64.mul(f64.fromI64(loadLimb(number, i)), 2 ** (LIMB_BITS * i))));
    const less = (value: Local, other: Local) => f64.sub(value, f64.mul(quotient, other));
    const apply = (offset: Value, ...matrix: Value[]) => [
      scope.call(combine, i32.add(f, offset), g, ...matrix),
      scope.call(combine, i32.add(d, offset), e, ...matrix),
    ];

    // Once b is zero, the factors are infinite or no numbers.
    const severalSteps = [
      [u.set(1), v.set(0), s.set(0), t.set(1)],
      whileTrue(
        [
          [quotient.set(f64.nearest(f64.div(a, b))), nextS.set(less(u, s)), nextT.set(less(v, t))],
          f64.lt(f64.add(f64.abs(nextS), f64.abs(nextT)), MAX_FACTOR + 2),
        ],
        assign([a, b], [b, less(a, b)], [u, s], [v, t], [s, nextS], [t, nextT]),
      ),
      apply(0, ...[u, v, s, t].map(i64.fromF64)),
    ];
    // A large quotient is taken off from the top. The limbs above f and d are zero.
    const partOfOneStep = [
      shift.set(0),
      whileTrue(f64.lt(2 ** 32, f64.abs(quotient)), [
        quotient.set(f64.mul(quotient, 2 ** -LIMB_BITS)),
        shift.set(i32.add(shift, LIMB_BYTES)),
      ]),
      apply(shift, 1, i64.sub(0, i64.fromF64(f64.nearest(quotient))), 0, 1),
    ];
    return [
      split,
      limbs.map((limb, i) => [
        [storeLimb(f, i, prime[i] as number), storeLimb(g, i, limb)],
        [storeLimb(d, i, 0), storeLimb(e, i, Number(i === 0))],
      ]),
      whileTrue(
        [a.set(approximate(f)), b.set(approximate(g)), f64.ne(b, 0)],
        quotient.set(f64.div(a, b)),
        when(f64.lt(f64.abs(quotient), MAX_FACTOR), severalSteps, otherwise, partOfOneStep),
      ),
      limbs.map((limb, i) => limb.set(i64.add(i64.mul(loadLimb(d, i), loadLimb(f, 0)), 1024 * (prime[i] as number)))),
      finishColumns(scope, result, limbs),
    ];
  },
};

/**
 * (result, x), where m = |x| is from 2 to 2^31: what a test for equality of two indices or characters inverts.
 * With p = Q m + R, and k such that m divides k R ± 1, the inverse is (k p ± 1) / m = k Q + (k R ± 1) / m.
 */
const invertShort: Routine = {
  params: [TYPE.i32, TYPE.i64],
  result: TYPE.i64,
  body(scope, result: Local, x: Local) {
    const [sign, m, rest, k] = words(() => scope.local());
    const [a, b, s, t] = words(() => scope.local());
    const [digits, carry] = [scope.locals(8), scope.local()];
    const dividePrime = digits.map((digit, i) => [
      rest.set(i64.or(i64.shl(rest, 32), BigInt.asUintN(32, scope.prime >> BigInt(32 * i)))),
      digit.set(i64.divU(rest, m)),
      rest.set(i64.sub(rest, i64.mul(digit, m))),
    ]);
    const euclid = whileTrue(
      i32.fromI64(b),
      k.set(i64.divU(a, b)),
      assign([a, b], [b, i64.sub(a, i64.mul(k, b))], [s, t], [t, i64.sub(s, i64.mul(k, t))]),
    );
    const scale = digits.map((digit) => [
      carry.set(i64.add(carry, i64.mul(digit, k))),
      digit.set(i64.and(carry, 0xffffffff)),
      carry.set(i64.shrU(carry, 32)),
    ]);
    return [
      [sign.set(i64.or(i64.shr(x, 63), 1)), m.set(i64.mul(x, sign)), dividePrime.reverse()],
      [a.set(m), b.set(rest), t.set(1), euclid],
      k.set(i64.sub(0, i64.mul(s, sign))),
      k.set(i64.add(k, i64.and(i64.shr(k, 63), m))),
      [carry.set(i64.divU(i64.add(i64.mul(k, rest), sign), m)), scale],
      scope.call(
        finish,
        result,
        ...words((i) => i64.or(digits[2 * i] as Local, i64.shl(digits[2 * i + 1] as Local, 32))),
      ),
    ];
  },
};

const invert = unaryRoutine((scope, result, operand) => {
  const { header } = operand;
  const [x, load] = residueOf(scope, operand);
  const isWithin = (size: number) => i64.leU(i64.add(header, size), 2 * size);
  return [
    when(isWithin(1), finishSmall(result, header)),
    when(isWithin(2 ** 31), returns(scope.call(invertShort, result, header))),
    [load, scope.call(invertLong, result, ...x)],
  ];
});

export const divide = operator(undefined, (scope, result, a, b) => [
  discard(scope.call(invert, SCRATCH.factor, b.address)),
  scope.call(multiply, result, a.address, SCRATCH.factor),
]);

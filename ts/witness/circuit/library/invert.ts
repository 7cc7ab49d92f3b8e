// Division in the field. The inverse of zero is zero, as it is in circom.
import { type Code, discard, i32, i64, type Local, returns, times, TYPE, when, whileTrue } from "../wasm/code";
import { finish, finishSmall, operator, residueOf, SCRATCH, unaryRoutine, WORD_PARAMS, words } from "./element";
import type { Routine } from "./routine";
import { constantLimbs, finishColumns, LIMB_BITS, LIMB_MASK, LIMBS, limbsOf } from "./limbs";
import { multiply } from "./multiply";

/** Sets each variable to its value, all of which are worked out first. */
function assign(...pairs: [Local, Code][]): Code {
  return [pairs.map(([, value]) => value), pairs.map(([target]) => target.set([])).reverse()];
}

/**
 * (result, a residue x other than 0), by the division steps of Bernstein and Yang, "Fast constant-time gcd computation
 * and modular inversion", here in variable time. From f = p and g = x they reach f = ±1 and g = 0, while d x = f and
 * e x = g modulo p. A round finds 29 steps from the lowest limbs alone, as a matrix (u v; q r), and applies that.
 * It adds at most p to the size of d and e, and there are at most 26 rounds.
 */
const invertLong: Routine = {
  params: [TYPE.i32, ...WORD_PARAMS],
  result: TYPE.i64,
  body(scope, result: Local, ...x) {
    const [g, split] = limbsOf(scope, x);
    const [f, d, e] = [scope.locals(LIMBS), scope.locals(LIMBS), scope.locals(LIMBS)];
    const [u, v, q, r] = words(() => scope.local());
    const [lowF, lowG, delta, steps] = words(() => scope.local());
    const [zeros, factor] = [scope.local(), scope.local()];
    const prime = constantLimbs(scope.prime);
    const minus = (value: Code) => i64.sub(0, value);

    const halve = [
      zeros.set(i64.ctz(i64.or(lowG, i64.shl(1, steps)))),
      [lowG.set(i64.shr(lowG, zeros)), u.set(i64.shl(u, zeros)), v.set(i64.shl(v, zeros))],
      [delta.set(i64.add(delta, zeros)), steps.set(i64.sub(steps, zeros))],
    ];
    const swap = (first: Local, second: Local) => assign([first, second], [second, minus(first)]);
    const addMultiple = (target: Local, source: Local) => target.set(i64.add(target, i64.mul(source, factor)));
    // No swap can come within the next 1 - delta steps, so up to six are taken at once: f (f² - 2) is -1/f modulo 64.
    const cancelLowBits = [
      factor.set(i64.sub(1, delta)),
      factor.set(i64.sub(i64.shl(1, i64.select(i64.lt(factor, steps), factor, steps)), 1)),
      factor.set(i64.and(i64.mul(i64.sub(i64.mul(lowF, lowF), 2), lowF, lowG), i64.and(factor, 63))),
      [addMultiple(lowG, lowF), addMultiple(q, u), addMultiple(r, v)],
    ];
    const findMatrix = [
      [u.set(1), v.set(0), q.set(0), r.set(1), steps.set(LIMB_BITS), lowF.set(f[0] as Local), lowG.set(g[0] as Local)],
      whileTrue(
        [halve, i32.fromI64(steps)],
        when(i64.gt(delta, 0), delta.set(minus(delta)), swap(lowF, lowG), swap(u, q), swap(v, r)),
        cancelLowBits,
      ),
    ];

    // Each prime is 1 modulo 2^28, and so its own inverse modulo 2^29.
    const negatedInverse = -(prime[0] as number);
    /** (a, b) = (u a + v b, q a + r b) / 2^29. Modulo p, a multiple of p first makes each divisible. */
    const applyMatrix = (a: Local[], b: Local[], modular: boolean): Code => {
      const row = (limbs: Local[], left: Local, right: Local) => ({
        limbs,
        sum: scope.local(),
        multiple: scope.local(),
        term: (i: number) => i64.add(i64.mul(left, a[i] as Local), i64.mul(right, b[i] as Local)),
      });
      const rows = [row(a, u, v), row(b, q, r)];
      const columns = times(LIMBS, (i) =>
        rows.map(({ limbs, sum, multiple, term }) => [
          sum.set(i === 0 ? term(i) : i64.add(i64.shr(sum, LIMB_BITS), term(i))),
          modular && i === 0 ? multiple.set(i64.and(i64.mul(sum, negatedInverse), LIMB_MASK)) : [],
          modular ? sum.set(i64.add(sum, i64.mul(multiple, prime[i] as number))) : [],
          limbs[i - 1]?.set(i64.and(sum, LIMB_MASK)) ?? [],
        ]),
      );
      return [columns, rows.map(({ limbs, sum }) => (limbs.at(-1) as Local).set(i64.shr(sum, LIMB_BITS)))];
    };

    return [
      [split, f.map((limb, i) => limb.set(prime[i] as number)), (e[0] as Local).set(1), delta.set(1)],
      whileTrue(i64.ne(i64.or(...g), 0), findMatrix, applyMatrix(f, g, false), applyMatrix(d, e, true)),
      factor.set(i64.or(i64.shr(f.at(-1) as Local, 63), 1)),
      d.map((limb, i) => limb.set(i64.add(i64.mul(limb, factor), 32 * (prime[i] as number)))),
      finishColumns(scope, result, d),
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

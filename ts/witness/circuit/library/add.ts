// Sums, differences, comparisons and truth values.
import { block, type Code, i32, i64, leaveIf, type Local, returns, TYPE, when } from "../wasm/code";
import {
  differenceOf,
  finish,
  finishSmall,
  holderOf,
  isSmall,
  loadWord,
  type Operator,
  operator,
  residueOf,
  SCRATCH,
  sumOf,
  unaryRoutine,
  words,
  wordsOf,
} from "./element";
import type { Routine } from "./routine";

export const add = operator(
  { value: i64.add, holds: (_a, _b, sum) => isSmall(sum) },
  (scope, result, first, second) => {
    const [[a, loadA], [b, loadB]] = [residueOf(scope, first), residueOf(scope, second)];
    const [sum, findSum] = sumOf(scope, a, b);
    return [loadA, loadB, findSum, scope.call(finish, result, ...sum)];
  },
);

export const subtract = operator(
  {
    value: i64.sub,
    holds: (_, b, difference, oneIsSmall) => i32.and(isSmall(difference), ...(oneIsSmall ? [] : [isSmall(b)])),
  },
  (scope, result, first, second) => {
    const [[a, loadA], [b, loadB]] = [residueOf(scope, first), residueOf(scope, second)];
    const [difference, findDifference] = differenceOf(scope, a, b);
    const [wrapped, wrap] = sumOf(scope, difference, wordsOf(scope.prime));
    return [
      [loadA, loadB, findDifference],
      when(i64.ge(difference[3], 0), returns(scope.call(finish, result, ...difference))),
      [wrap, scope.call(finish, result, ...wrapped)],
    ];
  },
);

export const negate = unaryRoutine((scope, result, { address }) => [
  i64.store(SCRATCH.factor, 0),
  scope.call(subtract, result, SCRATCH.factor, address),
]);

function comparison(compare: (a: Code, b: Code) => Code): Operator {
  const value = (a: Code, b: Code) => i64.fromU32(compare(a, b));
  return operator(
    { value, holds: (_a, b, _, oneIsSmall) => (oneIsSmall ? undefined : isSmall(b)) },
    (_, result, a, b) => {
      // Of one sign, long values compare as their residues do. Flipping the top bits makes that a signed comparison.
      const fromTheTop = words((i) => [
        [a, b].map(({ address, header }) => header.set(i64.xor(loadWord(address, 3 - i), 1n << 63n))),
        leaveIf(i64.ne(a.header, b.header)),
      ]);
      return [
        block(
          leaveIf(i32.or(isSmall(a.header), i64.lt(i64.xor(a.header, b.header), 0))),
          [a, b].map((operand) => operand.address.set(holderOf(operand))),
          fromTheTop,
        ),
        finishSmall(result, value(a.header, b.header)),
      ];
    },
  );
}

export const equal = comparison(i64.eq);
export const unequal = comparison(i64.ne);
export const less = comparison(i64.lt);
export const lessOrEqual = comparison(i64.le);
export const greater = comparison(i64.gt);
export const greaterOrEqual = comparison(i64.ge);

/** (a, b): whether they are equal, as a plain number. */
export const areEqual: Routine = {
  params: [TYPE.i32, TYPE.i32],
  result: TYPE.i32,
  body: (scope, a: Local, b: Local) => i32.fromI64(scope.call(equal, SCRATCH.factor, a, b)),
};

function logical(combine: (a: Code, b: Code) => Code): Operator {
  return operator({ value: (a, b) => i64.fromU32(combine(i64.ne(a, 0), i64.ne(b, 0))), holds: () => undefined });
}

export const both = logical(i32.and);
export const either = logical(i32.or);
export const not = unaryRoutine((_, result, { header }) => [
  header.set(i64.fromU32(i64.eqz(header))),
  finishSmall(result, header),
]);

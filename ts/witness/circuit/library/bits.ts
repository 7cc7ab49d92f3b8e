// Bitwise operators. They work on residues: a result is cut to the width of the prime, then reduced.
import { SMALL_LIMIT } from "../layout";
import { type Code, i32, i64, type Local, returns, TYPE, typed, type Value, when } from "../wasm/code";
import {
  finish,
  finishSmall,
  type Operator,
  operator,
  residueOf,
  type Shortcut,
  unaryRoutine,
  type Words,
  words,
} from "./element";
import type { Routine, Scope } from "./routine";

const widthOf = (scope: Scope) => scope.prime.toString(2).length;

function finishCut(scope: Scope, result: Local, [a, b, c, top]: Words<Code>): Code {
  return scope.call(finish, result, a, b, c, i64.and(top, (1n << BigInt(widthOf(scope) - 192)) - 1n));
}

/** Whether both are small and not negative. */
export const areNatural = (a: Code, b: Code): Code => i64.ltU(i64.or(a, b), SMALL_LIMIT);

function bitwise(combine: (a: Value, b: Value) => Code): Operator {
  return operator({ value: combine, holds: areNatural }, (scope, result, first, second) => {
    const [[a, loadA], [b, loadB]] = [residueOf(scope, first), residueOf(scope, second)];
    const combined = words((i) => combine(a[i] as Local, b[i] as Local));
    return [loadA, loadB, finishCut(scope, result, combined)];
  });
}

export const and = bitwise(i64.and);
export const or = bitwise(i64.or);
export const xor = bitwise(i64.xor);

export const complement = unaryRoutine((scope, result, operand) => {
  const [a, load] = residueOf(scope, operand);
  const flipped = words((i) => i64.xor(a[i] as Local, -1));
  return [load, finishCut(scope, result, flipped)];
});

/** (result, a, a count below 256) */
function shiftBy(isLeft: boolean): Routine {
  const [along, against] = isLeft ? [i64.shl, i64.shrU] : [i64.shrU, i64.shl];
  return {
    params: [TYPE.i32, TYPE.i32, TYPE.i64],
    result: TYPE.i64,
    body(scope, result: Local, address: Local, count: Local) {
      const header = scope.local();
      const [a, load] = residueOf(scope, { address, header });
      // Each word takes from those after it.
      const order = isLeft ? [...a].reverse() : a;
      const byWords = (step: number) =>
        when(
          i32.fromI64(i64.and(count, 64 * step)),
          order.map((word, i) => word.set(order[i + step] ?? 0)),
        );
      // Counts are taken modulo 64, so a shift by 64 - count is made in two steps.
      const spill = (next?: Local) => (next ? [against(next, 1, i64.xor(count, 63))] : []);
      const byBits = order.map((word, i) => word.set(i64.or(along(word, count), ...spill(order[i + 1]))));
      return [header.set(i64.load(address)), load, byWords(2), byWords(1), byBits, finishCut(scope, result, a)];
    },
  };
}

export const [shiftLeft, shiftRight] = [shiftBy(true), shiftBy(false)];

/** A negative count shifts the other way. One of the prime's width or more gives zero. */
function shift(shortcut: Shortcut, forward: Routine, backward: Routine): Operator {
  return operator(shortcut, (scope, result, { address }, { header: count }) => {
    const longest = widthOf(scope) - 1;
    return [
      when(i64.gtU(i64.add(count, longest), 2 * longest), finishSmall(result, typed(TYPE.i64, 0))),
      when(i64.lt(count, 0), returns(scope.call(backward, result, address, i64.sub(0, count)))),
      scope.call(forward, result, address, count),
    ];
  });
}

export const left = shift(
  { value: i64.shl, holds: (a, count) => i32.and(i64.ltU(a, i64.shrU(SMALL_LIMIT, count)), i64.ltU(count, 64)) },
  shiftLeft,
  shiftRight,
);

export const right = shift(
  { value: i64.shrU, holds: (a, count) => i32.and(i64.ltU(a, SMALL_LIMIT), i64.ltU(count, 64)) },
  shiftRight,
  shiftLeft,
);

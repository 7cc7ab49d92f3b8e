// The top of the operand stack, kept as formulas. circom spells out each address, as in 3 * 40 + frame, before a call.
// Held back until it is used, such an address becomes the offset of a load, and the code can name it more than once.
//
// An operand is an i64: a local's number plus one, or zero for none, above a constant that is added to that local.
import { type Code, i32, i64, type Local, OP, otherwise, returns, TYPE, when, whileTrue } from "../wasm/code";
import type { Routine, Scope } from "../wasm/linker";
import { RESERVED_BYTES } from "./state";
import { increase, MEMORY, newVariable, put, putSigned, putUnsigned, routine, trapIf } from "./streams";

/** The bytes that the held operands take. */
export const held = newVariable();
/** Temporaries follow the function's other locals, and are free again whenever nothing is held. */
export const [firstTemporary, nextTemporary, localCount] = [newVariable(), newVariable(), newVariable()];

export const constant = i64.fromU32;
export const ofLocal = (index: Code): Code => i64.shl(i64.fromU32(i32.add(index, 1)), 32);
export const offsetOf = i32.fromI64;
export const localOf = (operand: Code): Code => i32.sub(i32.fromI64(i64.shrU(operand, 32)), 1);
export const isConstant = (operand: Code): Code => i64.eqz(i64.shrU(operand, 32));

/** A routine of one operand. */
export function ofOperand(body: (scope: Scope, operand: Local) => Code, result?: number): Routine {
  return { params: [TYPE.i64], result, body };
}

export const push = ofOperand((_, operand) => [
  trapIf(i32.geU(held, RESERVED_BYTES - MEMORY.operands)),
  [i64.store(held, operand, MEMORY.operands), increase(held, 8)],
]);

/** Moves the i32 on top of the real stack into a temporary. */
export const save = routine(
  (scope) => [
    [scope.call(putUnsigned, OP.set, nextTemporary), ofLocal(nextTemporary), increase(nextTemporary)],
    when(i32.gtU(nextTemporary, localCount), localCount.set(nextTemporary)),
  ],
  TYPE.i64,
);

export const pushResult = (scope: Scope): Code => scope.call(push, scope.call(save));

/** With nothing held, the operand must be an i32. */
export const pop = routine(
  (scope) => [when(i32.eqz(held), returns(scope.call(save))), increase(held, -8), i64.load(held, MEMORY.operands)],
  TYPE.i64,
);

/** Puts an operand on the real stack. */
export const write = ofOperand((scope, operand) => [
  when(isConstant(operand), returns(scope.call(putSigned, OP.i32Const, offsetOf(operand)))),
  scope.call(putUnsigned, OP.get, localOf(operand)),
  when(offsetOf(operand), scope.call(putSigned, OP.i32Const, offsetOf(operand)), put(OP.i32Add)),
]);

/** Writes an address without the part that a load or store can add itself, which it returns. */
export const writeBase = ofOperand(
  (scope, address) => [
    when(
      i32.or(isConstant(address), i32.lt(offsetOf(address), 0)),
      scope.call(write, address),
      returns([OP.i32Const, 0]),
    ),
    [scope.call(putUnsigned, OP.get, localOf(address)), offsetOf(address)],
  ],
  TYPE.i32,
);

function eachHeld(scope: Scope, body: (operand: Code) => Code): Code {
  const i = scope.local(TYPE.i32);
  return whileTrue(i32.ltU(i, held), body(i64.load(i, MEMORY.operands)), increase(i, 8));
}

export const flush = routine((scope) => [eachHeld(scope, (operand) => scope.call(write, operand)), held.set(0)]);

/** (a local that is about to change) */
export const flushIfUsing = routine((scope, index: Local) =>
  eachHeld(scope, (operand) => when(i32.eq(localOf(operand), index), scope.call(flush))),
);

/** `fold` gives the operand for a and a constant b, if `canFold`. Any other result is worked out at once. */
function arithmetic(
  opcode: number,
  canFold: (a: Local, b: Local) => Code,
  fold: (a: Local, b: Local) => Code,
): Routine {
  return routine((scope) => {
    const [a, b] = [scope.local(), scope.local()];
    return [
      [b.set(scope.call(pop)), a.set(scope.call(pop))],
      when(isConstant(a), a, a.set(b), b.set([])),
      when(
        i32.and(isConstant(b), canFold(a, b)),
        scope.call(push, i64.or(i64.and(a, -1n << 32n), constant(fold(a, b)))),
        otherwise,
        [scope.call(write, a), scope.call(write, b), put(opcode), pushResult(scope)],
      ),
    ];
  });
}

export const add = arithmetic(
  OP.i32Add,
  () => [OP.i32Const, 1],
  (a, b) => i32.add(offsetOf(a), offsetOf(b)),
);

export const multiply = arithmetic(
  OP.i32Mul,
  (a, b) => i32.or(isConstant(a), i64.eq(b, 1)),
  (a, b) => i32.mul(offsetOf(a), offsetOf(b)),
);

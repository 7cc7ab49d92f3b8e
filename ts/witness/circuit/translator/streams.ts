// The translator's variables, its input and its output.
import { type Code, i32, i64, type Local, OP, TYPE, type Value, when, whileTrue } from "../wasm/code";
import type { Routine, Scope } from "../wasm/linker";
import { STATE } from "./state";

export function variable(address: number, { load, store } = i32 as Pick<typeof i32, "load" | "store">): Local {
  return Object.assign(load(address), { set: (value: Value) => store(address, value) });
}

/** The rest of the reserved memory. */
export const MEMORY = { variables: 32, replacements: 128, operands: 4096 };

let nextVariable = MEMORY.variables;
export const newVariable = (type?: typeof i64): Local => variable((nextVariable += 8) - 8, type);

export const [at, out] = [variable(STATE.at), variable(STATE.out)];
export const increase = (target: Local, by: Value = 1): Code => target.set(i32.add(target, by));
export const trapIf = (condition: Code): Code => when(condition, [OP.unreachable]);

/** A routine of as many i32 parameters as `body` names after its scope. */
export function routine(body: (scope: Scope, ...params: Local[]) => Code, result?: number): Routine {
  return { params: Array<number>(Math.max(0, body.length - 1)).fill(TYPE.i32), result, body };
}

export const readByte: Code = [i32.load8(at), increase(at)];

function reader(isSigned: boolean): Routine {
  return routine((scope) => {
    const [next, byte, value, shift] = [scope.local(TYPE.i32), scope.local(), scope.local(), scope.local()];
    const step = [
      [byte.set(i64.fromU32(i32.load8(next))), increase(next)],
      [value.set(i64.or(value, i64.shl(i64.and(byte, 0x7f), shift))), shift.set(i64.add(shift, 7))],
    ];
    return [
      [next.set(at), whileTrue([step, i64.geU(byte, 0x80)]), at.set(next)],
      i32.fromI64(isSigned ? i64.sub(value, i64.shl(i64.shrU(byte, 6), shift)) : value),
    ];
  }, TYPE.i32);
}

export const [readUnsigned, readSigned] = [reader(false), reader(true)];

/** Up to four bytes, of which the first may be worked out. */
export function put(first: Value, ...rest: number[]): Code {
  const tail = rest.reduceRight((high, byte) => (high | byte) << 8, 0);
  return [i32.store(out, tail ? i32.or(first, tail) : first), increase(out, 1 + rest.length)];
}

/** (a byte, a number to follow it) */
function writer(isLast: (value: Local) => Code, shift: typeof i32.shr): Routine {
  return routine((scope, opcode: Local, value: Local) => {
    const next = scope.local(TYPE.i32);
    const emit = (byte: Code) => [i32.store8(next, byte), increase(next)];
    return [
      [next.set(out), emit(opcode)],
      whileTrue(i32.eqz(isLast(value)), emit(i32.or(value, 0x80)), value.set(shift(value, 7))),
      [emit(i32.and(value, 0x7f)), out.set(next)],
    ];
  });
}

export const putUnsigned = writer((value) => i32.ltU(value, 0x80), i32.shrU);
export const putSigned = writer((value) => i32.ltU(i32.add(value, 0x40), 0x80), i32.shr);

/** A number that is filled in later takes four bytes, and is below 2^28. */
export const BLANK_BYTES = 4;

export function fillBlank(address: Code, value: Code): Code {
  const digits = [0, 1, 2, 3].map((i) => i32.and(i32.shl(value, i), 0x7f << (8 * i)));
  return i32.store(address, i32.or(...digits, 0x808080));
}

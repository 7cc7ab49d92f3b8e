// A translated function's locals: its parameters, padding, the three headers, its own locals, and then temporaries.
import { type Code, i32, type Local, TYPE, whileTrue } from "../wasm/code";
import type { Scope } from "../wasm/linker";
import { HEADER } from "./calls";
import { firstTemporary, localCount } from "./operands";
import {
  BLANK_BYTES,
  fillBlank,
  increase,
  newVariable,
  out,
  put,
  readByte,
  readUnsigned,
  routine,
  trapIf,
} from "./streams";

const FIRST_OWN = HEADER.b + 1;
/** What engines allow. */
const MAX_LOCALS = 50_000;

const [params, temporariesBlank] = [newVariable(), newVariable()];

/** (a local's number in the input) */
export const renumber = routine(
  (_, index: Local) => [
    trapIf(i32.geU(index, i32.add(params, i32.sub(firstTemporary, FIRST_OWN)))),
    i32.select(i32.ltU(index, params), index, i32.add(i32.sub(index, params), FIRST_OWN)),
  ],
  TYPE.i32,
);

export function declareLocals(scope: Scope, paramCount: Local): Code {
  const [groups, count] = [scope.local(TYPE.i32), scope.local(TYPE.i32)];
  const putNumber = (value: Code) => [fillBlank(out, value), increase(out, BLANK_BYTES)];
  return [
    [trapIf(i32.gtU(paramCount, HEADER.result)), params.set(paramCount), firstTemporary.set(FIRST_OWN)],
    [groups.set(scope.call(readUnsigned)), putNumber(i32.add(groups, 3))],
    put(i32.sub(HEADER.result, paramCount), TYPE.i32, FIRST_OWN - HEADER.result, TYPE.i64),
    whileTrue(
      groups,
      [count.set(scope.call(readUnsigned)), trapIf(i32.gtU(count, MAX_LOCALS)), increase(firstTemporary, count)],
      [putNumber(count), put(readByte), increase(groups, -1)],
    ),
    [temporariesBlank.set(out), increase(out, BLANK_BYTES), put(TYPE.i32), localCount.set(firstTemporary)],
  ];
}

export const declareTemporaries = fillBlank(temporariesBlank, i32.sub(localCount, firstTemporary));

// Rewrites the functions of a circuit to use our library, in one pass. The translator is WebAssembly itself, because
// it runs once, on megabytes, and JavaScript that has not warmed up takes longer over them than the witness does.
import { UNCONVERTED } from "../library/element";
import { convertConstant } from "../library/product";
import { type Code, i32, i64, type Local, OP, returns, TYPE, typed, unsigned, when, whileTrue } from "../wasm/code";
import { flatten, Linker, listed, type Routine, sized } from "../wasm/linker";
import { PREAMBLE, SECTION } from "../wasm/reader";
import { call, forgetLatest, putCall, tableOfReplacements } from "./calls";
import { convertHeaders, knownHeader } from "./constants";
import { declareLocals, declareTemporaries, renumber } from "./locals";
import { closeBlock, depth, openBlock } from "./loops";
import * as operands from "./operands";
import { translateRun } from "./runs";
import type { Translator } from "./state";
import {
  at,
  BLANK_BYTES,
  fillBlank,
  increase,
  MEMORY,
  out,
  put,
  putSigned,
  putUnsigned,
  readByte,
  readSigned,
  readUnsigned,
  routine,
  trapIf,
} from "./streams";

const isOneOf = (opcode: Code, ...choices: number[]) => i32.or(...choices.map((choice) => i32.eq(opcode, choice)));
const isBetween = (opcode: Code, first: number, last: number) => i32.leU(i32.sub(opcode, first), last - first);

/** (an opcode): copies the instruction as it is. */
const verbatim = routine((scope, opcode: Local) => {
  const [immediates, byte] = [scope.local(TYPE.i32), scope.local(TYPE.i32)];
  const opens = isBetween(opcode, OP.block, OP.if);
  const takesOne = i32.or(opens, isOneOf(opcode, OP.br, OP.brIf), isBetween(opcode, OP.memorySize, OP.i64Const));
  const takesTwo = i32.or(isOneOf(opcode, OP.callIndirect), isBetween(opcode, OP.i32Load, OP.memorySize - 1));
  const takesNone = i32.or(
    isOneOf(opcode, OP.else, OP.end, OP.return, OP.drop),
    isBetween(opcode, OP.i32Eqz, OP.lastNumeric),
  );
  return [
    when(opens, openBlock(opcode)),
    when(i32.eq(opcode, OP.end), closeBlock),
    [
      immediates.set(i32.add(takesOne, i32.mul(takesTwo, 2))),
      trapIf(i32.eqz(i32.or(immediates, takesNone))),
      put(opcode),
    ],
    whileTrue(immediates, byte.set(readByte), put(byte), immediates.set(i32.sub(immediates, i32.ltU(byte, 0x80)))),
  ];
});

const instruction = routine((scope) => {
  const { held, pop, push, write } = operands;
  const [opcode, index, operand] = [scope.local(TYPE.i32), scope.local(TYPE.i32), scope.local()];
  const on = (choices: number[], ...body: Code[]) => when(isOneOf(opcode, ...choices), returns(body));
  const readLocal = index.set(scope.call(renumber, scope.call(readUnsigned)));
  const pushLocal = scope.call(push, operands.ofLocal(index));
  return [
    when(
      i32.eqz(held),
      operands.nextTemporary.set(operands.firstTemporary),
      when(scope.call(translateRun), returns([])),
    ),
    opcode.set(readByte),
    on(
      [OP.i32Const],
      operand.set(operands.constant(scope.call(readSigned))),
      // Converting a constant keeps its value, so it does no harm if the number only looks like the address of one.
      when(i64.eq(scope.call(knownHeader, operand), UNCONVERTED), [
        scope.call(putSigned, OP.i32Const, operands.offsetOf(operand)),
        putCall(convertConstant),
      ]),
      scope.call(push, operand),
    ),
    on([OP.get], readLocal, pushLocal),
    on([OP.i32Add], scope.call(operands.add)),
    on([OP.i32Mul], scope.call(operands.multiply)),
    on([OP.call], scope.call(call, scope.call(readUnsigned))),
    on([OP.i32Load], scope.call(write, scope.call(pop)), scope.call(verbatim, opcode), operands.pushResult(scope)),
    forgetLatest,
    on(
      [OP.set, OP.tee],
      readLocal,
      when(held, operand.set(scope.call(pop)), scope.call(operands.flushIfUsing, index), scope.call(write, operand)),
      [scope.call(putUnsigned, OP.set, index), when(i32.eq(opcode, OP.tee), pushLocal)],
    ),
    [scope.call(operands.flush), scope.call(verbatim, opcode)],
  ];
});

const translate = routine((scope, paramCount: Local) => {
  const [end, start] = [scope.local(TYPE.i32), scope.local(TYPE.i32)];
  return [
    [end.set(scope.call(readUnsigned)), increase(end, at), increase(out, BLANK_BYTES), start.set(out)],
    [declareLocals(scope, paramCount), depth.set(1), forgetLatest],
    whileTrue(i32.ltU(at, end), scope.call(instruction)),
    [trapIf(i32.or(i32.ne(at, end), depth)), declareTemporaries],
    fillBlank(i32.sub(start, BLANK_BYTES), i32.sub(out, start)),
  ];
});

/** Each step can be undone, so a change to any one byte alters the result. */
const hash: Routine = {
  params: [TYPE.i64, TYPE.i32, TYPE.i32],
  result: TYPE.i64,
  body: (_, sum: Local, next: Local, end: Local) => [
    whileTrue(
      i32.ltU(next, end),
      sum.set(i64.mul(i64.xor(sum, i64.shrU(sum, 29), i64.fromU32(i32.load8(next))), 0x9e3779b97f4a7c15n)),
      increase(next),
    ),
    sum,
  ],
};

/** A module that imports its memory, and exports a `Translator`. */
export function translatorModule(): number[] {
  const linker = new Linker({}, 0);
  const text = (name: string) => sized(Array.from(name, (letter) => letter.charCodeAt(0)));
  const routines: Record<keyof Translator, Routine> = { hash, convertHeaders, translate };
  const exports = Object.entries(routines).map(([name, exported]) => [text(name), 0, linker.indexOf(exported)]);
  const { types, bodies } = linker.link();
  const [memory, noMaximum] = [2, 0];
  const section = (id: number, items: Code[]) => [id, sized(listed(items))];
  return flatten([
    PREAMBLE,
    section(SECTION.type, types),
    section(SECTION.import, [[text("env"), text("memory"), memory, noMaximum, 1]]),
    section(
      SECTION.function,
      types.map((_, index) => unsigned(index)),
    ),
    section(SECTION.export, exports),
    section(SECTION.code, bodies),
    section(SECTION.data, [[0, typed(TYPE.i32, MEMORY.replacements), OP.end, sized(tableOfReplacements())]]),
  ]);
}

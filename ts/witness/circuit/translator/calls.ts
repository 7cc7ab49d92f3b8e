// Calls into circom's library become calls into ours, or its shortcuts inlined. Every element, temporaries included,
// keeps the value that it has in the original, so that even a circuit that reads a stale variable gets the same.
import { libraryFor, NEED_OWN_RESULT, PLACE, REPLACEMENTS } from "../library";
import { LIBRARY_FUNCTIONS, POSITIVE } from "../layout";
import { isSmall, type Shortcut } from "../library/element";
import type { Routine as LibraryRoutine } from "../library/routine";
import {
  type Code,
  copyBytes,
  i32,
  i64,
  leaveIf,
  type Local,
  local,
  OP,
  otherwise,
  returns,
  times,
  TYPE,
  when,
} from "../wasm/code";
import { flatten, type Routine, type Scope } from "../wasm/linker";
import { knownHeader } from "./constants";
import { noteOperation, shouldInline } from "./loops";
import { firstTemporary, flush, localOf, ofOperand, pop, pushResult, write, writeBase } from "./operands";
import { STATE } from "./state";
import { increase, MEMORY, newVariable, out, put, putSigned, putUnsigned, routine, trapIf, variable } from "./streams";

/** Every function gets locals of these numbers, for the headers of a result and of two operands. */
export const HEADER = { result: 4, a: 5, b: 6 };

/** The address whose element's header is in the result's local, or `NO_ELEMENT`. */
const latest = newVariable(i64);
const NO_ELEMENT = -1;
export const forgetLatest = latest.set(NO_ELEMENT);

export const imports = variable(STATE.imports);

/** The numbers of routines do not depend on the prime. */
const library = libraryFor(0n);
export const putCall = (callee: LibraryRoutine): Code => put(OP.call, library.indexOf(callee));

/** For each place of circom's library: our routine's number and signature, and the addresses of two templates. */
const ENTRY = { index: 0, paramCount: 1, result: 2, needsOwnResult: 3, template: 4, templateIfOneIsSmall: 6, bytes: 8 };
/** A shortcut's code. If it can fail, it opens a block, and leaves that unless it has. */
const TEMPLATE = { length: 0, canFail: 1, code: 2 };

function templateOf(shortcut: Shortcut, oneIsSmall: boolean): number[] {
  const [result, a, b] = Object.values(HEADER).map((index) => local(TYPE.i64, index)) as [Local, Local, Local];
  const holds = shortcut.holds(a, b, result, oneIsSmall);
  const code = flatten([result.set(shortcut.value(a, b)), holds ? [OP.block, TYPE.none, leaveIf(holds)] : []]);
  return [code.length, Number(holds !== undefined), ...code];
}

/** A copy is the operation that gives its operand. */
const COPY: Shortcut = { value: (a) => a, holds: (a, _b, _value, isKnown) => (isKnown ? undefined : isSmall(a)) };

/** The bytes at `MEMORY.replacements`. */
export function tableOfReplacements(): number[] {
  const templates: number[] = [];
  const store = (template: number[]) => {
    const address = MEMORY.replacements + LIBRARY_FUNCTIONS * ENTRY.bytes + templates.length;
    templates.push(...template);
    return [address & 0xff, address >> 8];
  };
  const entries = times(LIBRARY_FUNCTIONS, (place) => {
    const ours = REPLACEMENTS[place];
    const shortcut = place === PLACE.copy ? COPY : ours?.shortcut;
    return [
      ours
        ? [library.indexOf(ours), ours.params.length, ours.result ?? 0, Number(NEED_OWN_RESULT.includes(ours))]
        : [0, 0, 0, 0],
      [false, true].map((oneIsSmall) => (shortcut ? store(templateOf(shortcut, oneIsSmall)) : [0, 0])),
    ];
  });
  return flatten([entries, templates]);
}

/** Only short constants have a header below that. */
const isShort = (scope: Scope, operand: Code) => i64.lt(scope.call(knownHeader, operand), POSITIVE);

const writeHeader = ofOperand((scope, element) => {
  const offset = scope.local(TYPE.i32);
  const value = i32.fromI64(scope.call(knownHeader, element));
  return [
    when(isShort(scope, element), returns(scope.call(putSigned, OP.i64Const, value))),
    when(i64.eq(element, latest), returns(put(OP.get, HEADER.result))),
    [offset.set(scope.call(writeBase, element)), put(OP.i64Load), scope.call(putUnsigned, 0, offset)],
  ];
});

/** An address in a temporary does not last. */
const remember = (element: Local) =>
  latest.set(i64.select(i32.lt(localOf(element), firstTemporary), element, NO_ELEMENT));

/** (an entry of the table) */
const replace: Routine = routine((scope, entry: Local) => {
  const [result, a, b] = [scope.local(), scope.local(), scope.local()];
  const [count, template, offset] = [scope.local(TYPE.i32), scope.local(TYPE.i32), scope.local(TYPE.i32)];
  const field = (name: keyof typeof ENTRY) => i32.load8(entry, MEMORY.replacements + ENTRY[name]);
  const [hasA, hasB] = [i32.gtU(count, 1), i32.gtU(count, 2)];
  const gives = (type: number) => i32.eq(field("result"), type);
  const call = [
    [scope.call(write, result), when(hasA, scope.call(write, a)), when(hasB, scope.call(write, b))],
    [scope.call(putUnsigned, OP.call, field("index")), when(gives(TYPE.i64), put(OP.set, HEADER.result))],
  ];
  const templateAt = (name: keyof typeof ENTRY) => i32.load16(entry, MEMORY.replacements + ENTRY[name]);
  const [length, canFail] = [i32.load8(template, TEMPLATE.length), i32.load8(template, TEMPLATE.canFail)];
  const inline = [
    [scope.call(writeHeader, a), put(OP.set, HEADER.a), when(hasB, scope.call(writeHeader, b), put(OP.set, HEADER.b))],
    [copyBytes(out, i32.add(template, TEMPLATE.code), length), increase(out, length)],
    when(canFail, call, put(OP.end)),
    offset.set(scope.call(writeBase, result)),
    [put(OP.get, HEADER.result, OP.i64Store), scope.call(putUnsigned, 0, offset)],
  ];
  const oneIsSmall = i32.or(isShort(scope, a), isShort(scope, b));
  return [
    [count.set(field("paramCount")), trapIf(i32.eqz(count))],
    [when(hasB, b.set(scope.call(pop))), when(hasA, a.set(scope.call(pop))), result.set(scope.call(pop))],
    trapIf(i32.and(field("needsOwnResult"), i32.or(i64.eq(result, a), i64.eq(result, b)))),
    noteOperation(scope.call(knownHeader, b)),
    template.set(i32.select(oneIsSmall, templateAt("templateIfOneIsSmall"), templateAt("template"))),
    when(i32.select(template, i32.or(shouldInline, i32.eqz(canFail)), 0), inline, otherwise, call),
    when(gives(TYPE.i64), remember(result), otherwise, forgetLatest),
    when(gives(TYPE.i32), pushResult(scope)),
  ];
});

/** (the number of a function) */
export const call = routine((scope, index: Local) => {
  const place = scope.local(TYPE.i32);
  const fromHeader = (special: number, conversion: Code) =>
    when(i32.eq(place, special), scope.call(writeHeader, scope.call(pop)), conversion, returns(pushResult(scope)));
  return [
    place.set(i32.sub(index, imports)),
    fromHeader(PLACE.toIndex, put(OP.wrap)),
    fromHeader(PLACE.isTrue, put(OP.i64Eqz, OP.i32Eqz)),
    when(i32.ltU(place, LIBRARY_FUNCTIONS), returns(scope.call(replace, i32.mul(place, ENTRY.bytes)))),
    [scope.call(flush), scope.call(putUnsigned, OP.call, index), forgetLatest],
  ];
});

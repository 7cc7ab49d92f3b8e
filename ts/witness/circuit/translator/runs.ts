// circom fills an array with one statement for each element: with zeros where it is declared, and with a template's
// parameters or a hash's round constants. That is most of the code of many modules, and one loop does it as well.
import { ELEMENT_BYTES, POSITIVE } from "../layout";
import { PLACE } from "../library";
import { fill, gather } from "../library/copy";
import { type Code, i32, i64, type Local, OP, returns, TYPE, typed, when, whileTrue } from "../wasm/code";
import { forgetLatest, imports, putCall } from "./calls";
import { canLend, knownHeader } from "./constants";
import { renumber } from "./locals";
import { constant, ofLocal, write } from "./operands";
import { STATE } from "./state";
import {
  at,
  BLANK_BYTES,
  fillBlank,
  increase,
  newVariable,
  put,
  putSigned,
  putUnsigned,
  readSigned,
  routine,
  variable,
} from "./streams";

const [tables, nextTable] = [variable(STATE.tables), variable(STATE.nextTable)];
const MIN_FILLED = 3;
const MIN_GATHERED = 8;
/** Engines have room for 100,000 segments. */
const MAX_TABLES = 50_000;
/** A passive segment starts with the byte 1 and its length. */
const TABLE_HEADER_BYTES = 1 + BLANK_BYTES;

const [no, yes] = [typed(TYPE.i32, 0), typed(TYPE.i32, 1)];
const [index, frame, source] = [newVariable(), newVariable(), newVariable()];

const littleEndian = (...bytes: number[]) => bytes.reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);

/** Whether the input goes on with `copy(index * 40 + frame, source)`, for a frame below 128. It moves `at` in any case. */
const readStatement = routine((scope) => {
  const middle = littleEndian(OP.i32Const, ELEMENT_BYTES, OP.i32Mul, OP.get, 0, OP.i32Add, OP.i32Const);
  const mask = littleEndian(0xff, 0xff, 0xff, 0xff, 0x80, 0xff, 0xff);
  return [
    when(i32.ne(i32.load8(at), OP.i32Const), returns(no)),
    [increase(at), index.set(scope.call(readSigned))],
    when(i64.ne(i64.and(i64.load(at), mask), middle), returns(no)),
    [frame.set(i32.load8(at, 4)), increase(at, 7), source.set(scope.call(readSigned))],
    [i32.eq(i32.load16(at), i32.or(i32.shl(i32.add(imports, PLACE.copy), 8), OP.call)), increase(at, 2)],
  ];
}, TYPE.i32);

/** Translates such statements for consecutive elements, if there are enough, and tells whether there were. */
export const translateRun = routine((scope) => {
  const int = () => scope.local(TYPE.i32);
  const [start, end, first, ownFrame, count, previous, isFill] = [int(), int(), int(), int(), int(), int(), int()];
  const [target, listBytes]: [Local, Code] = [scope.local(), i32.mul(count, 4)];
  const header = scope.call(knownHeader, constant(previous));
  const repeatsShort = int();
  // A run either repeats one short constant throughout, or never.
  const goesOn = [
    repeatsShort.set(i32.eq(source, previous)),
    when(repeatsShort, repeatsShort.set(i64.lt(header, POSITIVE))),
    when(i32.eq(count, 1), isFill.set(repeatsShort)),
    i32.and(
      i32.and(i32.eq(frame, ownFrame), i32.eq(index, i32.add(first, count))),
      i32.select(count, i32.eq(repeatsShort, isFill), 1),
    ),
  ];
  const giveUp = [at.set(start), returns(no)];
  const putConstant = (value: Code | number) => scope.call(putSigned, OP.i32Const, value);
  // The list of sources is unpacked into the end of the target itself, so that it takes no memory of its own.
  const list = i64.add(target, constant(i32.mul(count, ELEMENT_BYTES - 4)));
  return [
    [start.set(at), when(i32.eqz(scope.call(readStatement)), giveUp)],
    [first.set(index), ownFrame.set(frame), at.set(start)],
    whileTrue(
      [end.set(at), i32.and(scope.call(readStatement), goesOn)],
      [i32.store(i32.add(tables, listBytes), source, TABLE_HEADER_BYTES), previous.set(source), increase(count)],
    ),
    when(i32.ltU(count, i32.select(isFill, MIN_FILLED, MIN_GATHERED)), giveUp),
    when(i32.eqz(i32.or(isFill, i32.and(canLend, i32.ltU(nextTable, MAX_TABLES)))), giveUp),
    when(i32.geU(first, 2 ** 24), giveUp),
    [at.set(end), forgetLatest],
    target.set(i64.or(ofLocal(scope.call(renumber, ownFrame)), constant(i32.mul(first, ELEMENT_BYTES)))),
    scope.call(write, target),
    when(
      isFill,
      scope.call(putSigned, OP.i64Const, i32.fromI64(header)),
      putConstant(count),
      putCall(fill),
      returns(yes),
    ),
    [scope.call(write, list), putConstant(0), putConstant(listBytes)],
    [put(OP.bulk), scope.call(putUnsigned, OP.memoryInit, nextTable), put(0)],
    [scope.call(write, list), putConstant(count), putCall(gather)],
    [i32.store8(tables, 1), fillBlank(i32.add(tables, 1), listBytes)],
    [increase(tables, i32.add(listBytes, TABLE_HEADER_BYTES)), increase(nextTable), yes],
  ];
}, TYPE.i32);

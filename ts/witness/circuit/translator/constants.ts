// The circuit's constants, which are known while its code is translated.
import { ELEMENT_BYTES, POSITIVE } from "../layout";
import { LENDER, UNCONVERTED } from "../library/element";
import { i32, i64, type Local, otherwise, returns, TYPE, typed, when, whileTrue } from "../wasm/code";
import { isConstant, offsetOf, ofOperand } from "./operands";
import { STATE } from "./state";
import { increase, routine, trapIf, variable } from "./streams";

const [address, length] = [variable(STATE.constantsAddress), variable(STATE.constantsLength)];
const constants = variable(STATE.constants);

/** circom's header is a short value, then flags. */
const SHORT = 0x40000000;
const LONG_IN_MONTGOMERY_FORM = 0xc0000000n << 32n;

/** Whether their addresses all fit into a header. */
export const canLend = i32.eqz(i32.and(i32.or(address, i32.add(address, length)), ~LENDER.mask));

export const convertHeaders = routine((scope) => {
  const element: Local = scope.local(TYPE.i32);
  return [
    element.set(constants),
    whileTrue(
      i32.ltU(element, i32.add(constants, length)),
      when(i32.eq(i32.load(element, 4), SHORT), i32.store(element, i32.shr(i32.load(element), 31), 4), otherwise, [
        trapIf(i64.ne(i64.load(element), LONG_IN_MONTGOMERY_FORM)),
        i64.store(element, UNCONVERTED),
      ]),
      increase(element, ELEMENT_BYTES),
    ),
  ];
});

/** The header of the constant that an operand points to, and a long one if it may point elsewhere. */
export const knownHeader = ofOperand((scope, operand) => {
  const offset = scope.local(TYPE.i32);
  return [
    offset.set(i32.sub(offsetOf(operand), address)),
    when(
      i32.and(isConstant(operand), i32.ltU(offset, length)),
      when(i32.eqz(i32.remU(offset, ELEMENT_BYTES)), returns(i64.load(i32.add(constants, offset)))),
    ),
    typed(TYPE.i64, POSITIVE),
  ];
}, TYPE.i64);

// Where shortcuts are inlined: in loops, but only where that should save more than compiling them costs.
import { type Code, i32, i64, OP, when } from "../wasm/code";
import { at, increase, newVariable } from "./streams";

const MAX_INLINED_BYTES = 8192;
const MIN_TURNS = 8;

/** How many blocks are open, with the function's own, and which of them is the outermost loop. */
export const depth = newVariable();
const loopDepth = newVariable();
const [isAtLoopStart, inlineUntil] = [newVariable(), newVariable()];

export const shouldInline = i32.ltU(at, inlineUntil);

export const openBlock = (opcode: Code): Code => [
  increase(depth),
  when(i32.eq(opcode, OP.loop), isAtLoopStart.set(1), when(i32.eqz(loopDepth), loopDepth.set(depth))),
];

export const closeBlock = [when(i32.eq(depth, loopDepth), inlineUntil.set(0), loopDepth.set(0)), increase(depth, -1)];

/** A loop's first operation is as a rule `i < bound`. Takes each operation's last operand, as its known header. */
export const noteOperation = (bound: Code): Code =>
  when(
    isAtLoopStart,
    isAtLoopStart.set(0),
    when(i64.geU(i64.sub(bound, 1), MIN_TURNS - 1), inlineUntil.set(i32.add(at, MAX_INLINED_BYTES))),
  );

// Moving elements, which is most of what a circuit's code does.
import { ELEMENT_BYTES, MAILBOX, OUR_FUNCTIONS } from "../layout";
import { block, type Code, i32, i64, leaveIf, type Local, OP, times, TYPE, when, whileTrue } from "../wasm/code";
import {
  finishSmall,
  isSmall,
  lenderOf,
  loadWord,
  residueOf,
  storeWords,
  UNCONVERTED,
  unaryRoutine,
  words,
} from "./element";
import type { Routine, Scope } from "./routine";
import { convertConstant } from "./product";

const advance = (address: Local, bytes = ELEMENT_BYTES): Code => address.set(i32.add(address, bytes));
const repeat = (count: Local, ...body: Code[]): Code => whileTrue(count, ...body, count.set(i32.sub(count, 1)));

const BATCH = 6;

/** A loop of `count` steps that are so short that its own work would show. */
function inBatches(count: Local, steps: (size: number) => Code): Code {
  return [BATCH, 1].map((size) => whileTrue(i32.geU(count, size), steps(size), advance(count, -size)));
}

/** Copies all but the header, which is in `header` before and after. */
function copyWords(scope: Scope, target: Local, source: Local, header: Local): Code {
  const own = words((i) => loadWord(source, i));
  return block(
    leaveIf(lenderOf(header)),
    leaveIf(isSmall(header)),
    when(i64.eq(header, UNCONVERTED), scope.call(convertConstant, source), header.set(i64.load(source))),
    storeWords(target, own),
  );
}

function copyElement(scope: Scope, target: Local, source: Local): Code {
  const header = scope.local();
  return [header.set(i64.load(source)), copyWords(scope, target, source, header), i64.store(target, header)];
}

export const copy = unaryRoutine((scope, target, { address, header }) => [
  copyWords(scope, target, address, header),
  finishSmall(target, header),
]);

/** (target, source, count), from the first to the last. */
export const copyMany: Routine = {
  params: [TYPE.i32, TYPE.i32, TYPE.i32],
  body: (scope, target: Local, source: Local, count: Local) =>
    repeat(count, copyElement(scope, target, source), advance(target), advance(source)),
};

/** (target, a small value, count) */
export const fill: Routine = {
  params: [TYPE.i32, TYPE.i64, TYPE.i32],
  body: (_, target: Local, value: Local, count: Local) =>
    inBatches(count, (size) => [
      times(size, (i) => i64.store(target, value, ELEMENT_BYTES * i)),
      advance(target, ELEMENT_BYTES * size),
    ]),
};

/**
 * (target, a list of addresses, count), for constants that can all lend their words. The list may lie at the end of
 * the target, which overtakes it only at the last.
 */
export const gather: Routine = {
  params: [TYPE.i32, TYPE.i32, TYPE.i32],
  body(scope, target: Local, list: Local, count: Local) {
    const headers = scope.locals(BATCH);
    return inBatches(count, (size) => {
      const batch = headers.slice(0, size);
      const load = batch.map((header, i) => header.set(i64.load(i32.load(list, 4 * i))));
      const convert = batch.map((_, i) => scope.call(convertConstant, i32.load(list, 4 * i)));
      return [
        [load, when(i32.or(...batch.map((header) => i64.eq(header, UNCONVERTED))), convert, load)],
        batch.map((header, i) => i64.store(target, header, ELEMENT_BYTES * i)),
        [advance(target, ELEMENT_BYTES * size), advance(list, 4 * size)],
      ];
    });
  },
};

/** (element): puts its residue after its header, even if it is small. */
export const writeResidue: Routine = {
  params: [TYPE.i32],
  body(scope, address: Local) {
    const header = scope.local();
    const [residue, load] = residueOf(scope, { address, header });
    return [header.set(i64.load(address)), load, storeWords(address, residue)];
  },
};

/** (source, target): four words with no header. */
export const copyResidue: Routine = {
  params: [TYPE.i32, TYPE.i32],
  body: (_, source: Local, target: Local) => words((i) => i64.store(target, i64.load(source, 8 * i), 8 * i)),
};

/** (target): four words with no header. */
export const clearResidue: Routine = {
  params: [TYPE.i32],
  body: (_, target: Local) => words((i) => i64.store(target, 0, 8 * i)),
};

/** (first, count, target): residues of the witness, side by side, which the module gives one at a time. */
export const copyWitness: Routine = {
  params: [TYPE.i32, TYPE.i32, TYPE.i32],
  body: (_, index: Local, count: Local, target: Local) =>
    repeat(
      count,
      [index, OP.call, OUR_FUNCTIONS.getWitness],
      words((i) => i64.store(target, loadWord(MAILBOX, i), 8 * i)),
      advance(index, 1),
      advance(target, 32),
    ),
};

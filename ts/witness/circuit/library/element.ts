// A field element in a rewritten module. It keeps circom's 40 bytes, so that every address stays as it is.
//
// The first 8 bytes are a signed header. Values count as signed, from -(p - 1)/2 to (p - 1)/2, as circom's comparisons
// have it. A *small* value, from -2^59 up to 2^59, is its own header, and the other 32 bytes mean nothing. Any other is
// *long*: those bytes hold its residue as four words, and its header is POSITIVE or NEGATIVE plus its low 32 bits. So
// - a header compares with a small value as its own value does, and only zero has the header 0;
// - a sum of headers is small only if both were;
// - an element's first four bytes are its value as an index.
// A long constant also has its own address in its header. A copy of it is that header alone, and borrows the words.
import { HEADER_BYTES, NEGATIVE, POSITIVE, SMALL_LIMIT } from "../layout";
import { type Code, i32, i64, type Local, otherwise, returns, times, TYPE, type Value, when } from "../wasm/code";
import type { Routine, Scope } from "./routine";

export const WORDS = 4;

/** The header of a long constant that is still as circom wrote it, times 2^256. It is converted before its first use. */
export const UNCONVERTED = POSITIVE + (1n << 59n);

/** An address that is a multiple of 4 and below 2^29 fits into bits 32 to 58 of a header. */
export const LENDER = { mask: 0x1ffffffc, shift: 30 };
/** Zero if the element has its own words. */
export const lenderOf = (header: Code): Code => i32.and(i32.fromI64(i64.shrU(header, LENDER.shift)), LENDER.mask);

/** Where circom's library had its own scratch space. All of it starts as zero. */
export const SCRATCH = {
  factor: 1024,
  base: 1064,
  power: 1104,
  dividend: 1200,
  divisor: 1280,
  quotient: 1320,
  euclid: { g: 1360, e: 1432, f: 1504, d: 1648 },
};

export const isSmall = (header: Code): Code => i64.ltU(i64.add(header, SMALL_LIMIT), 2n * SMALL_LIMIT);

export type Words<T = Local> = [T, T, T, T];

export function words<T>(make: (index: number) => T): Words<T> {
  return times(WORDS, make) as Words<T>;
}

export const wordsOf = (number: bigint): Words<bigint> => words((i) => BigInt.asUintN(64, number >> BigInt(64 * i)));
export const loadWord = (element: Value, index: number): Code => i64.load(element, HEADER_BYTES + 8 * index);
export const WORD_PARAMS = words(() => TYPE.i64);

export function storeWords(element: Value, values: Value[]): Code {
  return values.map((value, i) => i64.store(element, value, HEADER_BYTES + 8 * i));
}

/** An element's address, and a variable that holds its header. */
export interface Operand {
  address: Local;
  header: Local;
}

/** The element that has a long one's words. */
export const holderOf = ({ address, header }: Operand): Code => i32.select(lenderOf(header), lenderOf(header), address);

/** Variables for an element's residue, and the code that fills them. */
export function residueOf(scope: Scope, { address, header }: Operand): [Words, Code] {
  const [residue, prime] = [words(() => scope.local()), wordsOf(scope.prime)];
  const fromSmall = (i: number) => i64.add(i64.and(i64.shr(header, 63), prime[i] as bigint), ...(i ? [] : [header]));
  const fill = (word: (i: number) => Code) => residue.map((target, i) => target.set(word(i)));
  const holder = scope.local(TYPE.i32);
  const fromLong = [holder.set(holderOf({ address, header })), fill((i) => loadWord(holder, i))];
  return [residue, when(isSmall(header), fill(fromSmall), otherwise, fromLong)];
}

/** `wrapped` tells whether a step from `before` to `after` went past either end of a word. */
function chain(step: typeof i64.add, wrapped: (after: Value, before: Value) => Code) {
  return (scope: Scope, a: Value[], b: Value[]): [Words, Code] => {
    const [result, partial, carry] = [words(() => scope.local()), scope.local(), scope.local()];
    const steps = result.map((word, i) => [
      partial.set(step(a[i] as Value, b[i] as Value)),
      word.set(i === 0 ? partial : step(partial, carry)),
      i < WORDS - 1 ? carry.set(i64.fromU32(i32.or(wrapped(partial, a[i] as Value), wrapped(word, partial)))) : [],
    ]);
    return [result, steps];
  };
}

/** New variables for a + b modulo 2^256, and the code that fills them. */
export const sumOf = chain(i64.add, i64.ltU);
/** The same for a - b. They differ by less than 2^255, so the top bit is the sign. */
export const differenceOf = chain(i64.sub, i64.gtU);

/** Returns from a routine with the element's header, which it stores. */
export const finishSmall = (element: Local, header: Code): Code => [i64.store(element, header), returns(header)];

/** (element, four words of a number below 2p): stores the number, and returns its header. */
export const finish: Routine = {
  params: [TYPE.i32, ...WORD_PARAMS],
  result: TYPE.i64,
  body(scope, element: Local, ...number: Words) {
    const [prime, half] = [wordsOf(scope.prime), wordsOf(scope.prime >> 1n)];
    const [reduced, reduce] = differenceOf(scope, number, prime);
    const [margin, findMargin] = differenceOf(scope, half, number);
    const [low, top, header] = [number[0], number[3], scope.local()];
    const lowIfNegative = i64.sub(low, prime[0]);
    // The low word of each prime is above 2^59, so a small negative value shares the other three with it.
    const aboveLow = number.map((word, i) => i64.xor(word, prime[i] as bigint)).slice(1);
    const keepReduced = number.map((word, i) => word.set(reduced[i] as Local));
    return [
      when(i64.geU(top, prime[3]), reduce, when(i64.ge(reduced[3], 0), keepReduced)),
      when(i64.eqz(i64.or(i64.shrU(low, 59), ...number.slice(1))), finishSmall(element, low)),
      when(
        i64.eqz(i64.or(...aboveLow)),
        when(i64.geU(low, prime[0] - SMALL_LIMIT), finishSmall(element, lowIfNegative)),
      ),
      storeWords(element, number),
      margin[3].set(i64.sub(half[3], top)),
      when(i64.eqz(margin[3]), findMargin),
      header.set(
        i64.select(
          i64.lt(margin[3], 0),
          i64.or(i64.and(lowIfNegative, 0xffffffff), NEGATIVE),
          i64.or(i64.and(low, 0xffffffff), POSITIVE),
        ),
      ),
      finishSmall(element, header),
    ];
  },
};

/** A routine (result, a) that returns the result's header. */
export function unaryRoutine(body: (scope: Scope, result: Local, a: Operand) => Code): Routine {
  return {
    params: [TYPE.i32, TYPE.i32],
    result: TYPE.i64,
    body(scope, result: Local, address: Local) {
      const header = scope.local();
      return [header.set(i64.load(address)), body(scope, result, { address, header })];
    },
  };
}

/** An operation on headers alone, which is right in the common cases, and short enough to inline. */
export interface Shortcut {
  value: (a: Code, b: Code) => Code;
  /** Whether that value is right; undefined if it always is. `oneIsSmall` says that an operand is known to be. */
  holds: (a: Code, b: Code, value: Code, oneIsSmall: boolean) => Code | undefined;
}

export interface Operator extends Routine {
  shortcut?: Shortcut;
}

/** A routine (result, a, b) that returns the result's header. `body` has the cases that the shortcut leaves. */
export function operator(
  shortcut: Shortcut | undefined,
  body?: (scope: Scope, result: Local, a: Operand, b: Operand) => Code,
): Operator {
  return {
    shortcut,
    params: [TYPE.i32, TYPE.i32, TYPE.i32],
    result: TYPE.i64,
    body(scope, result: Local, first: Local, second: Local) {
      const [a, b, value] = [scope.local(), scope.local(), scope.local()];
      const holds = shortcut?.holds(a, b, value, false);
      return [
        a.set(i64.load(first)),
        b.set(i64.load(second)),
        shortcut ? value.set(shortcut.value(a, b)) : [],
        holds ? when(holds, finishSmall(result, value)) : [],
        body?.(scope, result, { address: first, header: a }, { address: second, header: b }) ??
          finishSmall(result, value),
      ];
    },
  };
}

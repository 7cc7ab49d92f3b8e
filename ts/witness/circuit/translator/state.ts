// The translator's memory, as far as its caller needs to know it. Each of these is the address of a word.

export const STATE = {
  /** The next byte to read, and to write. */
  at: 0,
  out: 4,
  /** Where the next passive segment goes, and its number. */
  tables: 8,
  nextTable: 12,
  /** The number of the first function of circom's library. */
  imports: 16,
  /** The circuit's constants: their address in its memory, their length, and their address in this one. */
  constantsAddress: 20,
  constantsLength: 24,
  constants: 28,
};

/** All above this is the caller's. */
export const RESERVED_BYTES = 2 ** 16;

export interface Translator {
  /** Hashes a range of memory, going on from `seed`. */
  hash: (seed: bigint, start: number, end: number) => bigint;
  /** Gives the constants our headers, in place. */
  convertHeaders: () => void;
  /** Translates the entry of the code section at `at`. It traps on anything that circom would not write. */
  translate: (paramCount: number) => void;
}

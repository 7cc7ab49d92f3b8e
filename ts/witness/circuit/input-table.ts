// The sizes of the input signals of a circom 2.0.0 to 2.0.3 module, which has no function that tells them.
import { givenTwice, hashName, type InputSignal } from "./circuit";

/** Its hash table of inputs has entries of a name's hash and the signal's index. An empty one is zero. */
const ENTRIES = 256;
const ENTRY_BYTES = 12;

const keyOf = (high: number, low: number) => `${high} ${low}`;

export class InputTable {
  readonly #places = new Map<string, number>();
  readonly #end: number;

  constructor(memory: DataView, table: number, valueCount: number) {
    for (let at = table; at < table + ENTRIES * ENTRY_BYTES; at += ENTRY_BYTES) {
      const [low, high, place] = [0, 4, 8].map((offset) => memory.getUint32(at + offset, true)) as [
        number,
        number,
        number,
      ];
      if (low !== 0 || high !== 0) this.#places.set(keyOf(high, low), place);
    }
    // The inputs lie side by side, so each ends where the next starts.
    this.#end = Math.min(...this.#places.values()) + valueCount;
    if (Math.max(...this.#places.values()) > this.#end) throw new Error("its table of inputs is corrupt");
  }

  /** 0 for a name that it lacks. */
  sizesOf(signals: InputSignal[]): number[] {
    const places = [...this.#places.values()];
    const taken = new Set<number>();
    return signals.map(({ name, values }) => {
      const place = this.#places.get(keyOf(...hashName(name)));
      if (place === undefined) return 0;
      // An empty array shares its place with the next signal, and the table cannot tell which is which.
      if (values.length === 0 && places.indexOf(place) !== places.lastIndexOf(place)) return 0;
      if (taken.has(place)) throw givenTwice(name);
      taken.add(place);
      return Math.min(this.#end, ...places.filter((other) => other > place)) - place;
    });
  }
}

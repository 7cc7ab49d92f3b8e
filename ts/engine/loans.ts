// The worker's side of what a job borrows from the caller's thread: files, an output, and the other shards.
import { thread } from "#thread";
import { Changes } from "../base/promises";
import { BLOCK_BYTES } from "../base/values";
import type { HostFile, HostOutput, HostPeers } from "./exports";

/** Reading ahead starts with the second block in a row, and grows to this many. */
const MOST_BLOCKS_AHEAD = 8;
const MOST_UNWRITTEN_PIECES = 4;

/** An argument that stands for something of the caller's. */
export type Lent =
  | { lent: "file"; size: number; landed: number }
  | { lent: "port"; port: MessagePort }
  | { lent: "output" }
  | { lent: "peers" };

/** From one shard to another. */
export interface Letter {
  shard: number;
  slot: number;
  bytes: Uint8Array<ArrayBuffer>;
}

/** From a job to the caller's thread. `argument` is the place of the file or output among the job's arguments. */
export type JobNote =
  | { kind: "progress"; fraction: number; readFraction: number }
  | { kind: "want"; argument: number; block: number; buffer: ArrayBuffer | undefined }
  | { kind: "piece"; argument: number; bytes: Uint8Array<ArrayBuffer> }
  | { kind: "letters"; letters: Letter[]; isRound: boolean };

/** From the caller's thread to a job. */
export type Delivery =
  | { kind: "block"; argument: number; block: number; bytes: Uint8Array<ArrayBuffer>; size: number; landed: number }
  | { kind: "written" }
  | { kind: "letters"; letters: Omit<Letter, "shard">[]; isRound: boolean };

export function buffersOf(message: Delivery): ArrayBuffer[] {
  if (message.kind === "letters") return message.letters.map(({ bytes }) => bytes.buffer);
  return message.kind === "block" ? [message.bytes.buffer] : [];
}

/** Any of it may be a witness. */
export function erase(buffer: ArrayBuffer): void {
  thread.release(new Uint8Array(buffer).fill(0).buffer);
}

/** A file that the caller's thread reads, a block at a time. */
class ServedFile implements HostFile {
  /** A block that has been asked for has no bytes yet. */
  readonly blocks = new Map<number, Uint8Array<ArrayBuffer> | undefined>();
  #lastRead = { first: -2, last: -2, ahead: 0 };

  constructor(
    private readonly argument: number,
    private known: { size: number; landed: number },
    private readonly loans: Loans,
  ) {}

  index(): number {
    return this.argument;
  }

  size(): number {
    return this.known.size;
  }

  landed(wanted: number): number {
    const { size, landed } = this.known;
    const inWholeBlocks = size < Infinity ? size : landed - (landed % BLOCK_BYTES);
    if (inWholeBlocks < wanted) this.#ask(Math.floor((wanted - 1) / BLOCK_BYTES));
    return inWholeBlocks;
  }

  holds(offset: number, length: number): boolean {
    const end = Math.min(offset + length, this.known.size);
    if (end <= offset) return true;
    const [first, last] = [Math.floor(offset / BLOCK_BYTES), Math.floor((end - 1) / BLOCK_BYTES)];
    const before = this.#lastRead;
    if (first !== before.first || last !== before.last) {
      const isInOrder = first >= before.first && first <= before.last + 1;
      const ahead = isInOrder ? Math.min(MOST_BLOCKS_AHEAD, before.ahead + Math.max(0, last - before.last)) : 0;
      this.#lastRead = { first, last, ahead };
      for (const [block, bytes] of this.blocks) {
        // A header is read again more often than not.
        if (block === 0 || (block >= first && block <= last + MOST_BLOCKS_AHEAD)) continue;
        this.blocks.delete(block);
        if (bytes) this.loans.spare.push(bytes.buffer);
      }
      for (let block = first; block <= last + ahead; block++) this.#ask(block);
    }
    for (let block = first; block <= last; block++) if (!this.blocks.get(block)) return false;
    return true;
  }

  copy(offset: number, target: Uint8Array): void {
    for (let filled = 0; filled < target.length;) {
      const [block, start] = [Math.floor((offset + filled) / BLOCK_BYTES), (offset + filled) % BLOCK_BYTES];
      const bytes = this.blocks.get(block)?.subarray(start, start + target.length - filled);
      if (!bytes?.length) throw new Error("a job copied a block that it does not hold");
      target.set(bytes, filled);
      filled += bytes.length;
    }
  }

  take({ block, bytes, size, landed }: Extract<Delivery, { kind: "block" }>): void {
    this.known = { size: Math.min(size, this.known.size), landed: Math.max(landed, this.known.landed) };
    if (this.blocks.has(block) && !this.blocks.get(block)) this.blocks.set(block, bytes);
    else this.loans.spare.push(bytes.buffer);
  }

  #ask(block: number): void {
    if (this.blocks.has(block) || block * BLOCK_BYTES >= this.known.size) return;
    this.blocks.set(block, undefined);
    const buffer = this.loans.spare.pop();
    this.loans.note({ kind: "want", argument: this.argument, block, buffer }, buffer ? [buffer] : []);
  }
}

/** A file that lands whole. */
class Message implements HostFile {
  bytes: Uint8Array<ArrayBuffer> | undefined;

  constructor(private readonly argument?: number) {}

  index(): number | undefined {
    return this.argument;
  }

  size(): number {
    return this.bytes?.length ?? Infinity;
  }

  landed(): number {
    return this.bytes?.length ?? 0;
  }

  holds(): boolean {
    return this.bytes !== undefined;
  }

  copy(offset: number, target: Uint8Array): void {
    if (this.bytes) target.set(this.bytes.subarray(offset, offset + target.length));
  }
}

/** All that one job has borrowed. */
export class Loans {
  readonly changes = new Changes();
  readonly spare: ArrayBuffer[] = [];
  readonly #files = new Map<number, ServedFile>();
  /** By slot; those from ports, by their argument's place, negated. */
  readonly #messages = new Map<number, Message>();
  /** Of the round that is under way. */
  readonly #dealt: Letter[] = [];
  /** Those of the letters from earlier rounds. */
  readonly #slotsOfRounds = new Set<number>();
  #unwrittenPieces = 0;
  #hasEnded = false;

  constructor(readonly note: (note: JobNote, transfer: Transferable[]) => void) {}

  /** What the module takes in place of this argument. */
  borrow(argument: unknown, index: number): unknown {
    const lent = Object(argument) as Lent | { lent?: undefined };
    switch (lent.lent) {
      case "file":
        this.#files.set(index, new ServedFile(index, lent, this));
        return this.#files.get(index);
      case "port":
        return this.#listenTo(lent.port, index);
      case "output":
        return this.#output(index);
      case "peers":
        return this.#peers();
      default:
        return argument;
    }
  }

  take(delivery: Delivery): void {
    if (delivery.kind === "block") this.#files.get(delivery.argument)?.take(delivery);
    else if (delivery.kind === "written") this.#unwrittenPieces--;
    else {
      for (const { slot, bytes } of delivery.letters) {
        this.#message(slot).bytes = bytes;
        if (delivery.isRound) this.#slotsOfRounds.add(slot);
      }
    }
    this.changes.announce();
  }

  end(): void {
    this.#hasEnded = true;
    const blocks = [...this.#files.values()].flatMap((file) => [...file.blocks.values()]);
    const messages = [...this.#messages.values(), ...this.#dealt].map(({ bytes }) => bytes);
    for (const bytes of [...blocks, ...messages]) if (bytes) erase(bytes.buffer);
    this.spare.forEach(erase);
  }

  #message(slot: number, argument?: number): Message {
    const message = this.#messages.get(slot) ?? new Message(argument);
    this.#messages.set(slot, message);
    return message;
  }

  #listenTo(port: MessagePort, index: number): HostFile {
    const slot = -1 - index;
    // It stays open until it is answered: Node would close its other end too, which may still have to be transferred.
    port.onmessage = ({ data }: MessageEvent<Uint8Array<ArrayBuffer> | null>) => {
      port.close();
      if (!data) return;
      if (this.#hasEnded) erase(data.buffer);
      else this.take({ kind: "letters", letters: [{ slot, bytes: data }], isRound: false });
    };
    return this.#message(slot, index);
  }

  #output(argument: number): HostOutput {
    return {
      write: (view) => {
        const bytes = view.slice();
        this.#unwrittenPieces++;
        this.note({ kind: "piece", argument, bytes }, [bytes.buffer]);
      },
      isFull: () => this.#unwrittenPieces >= MOST_UNWRITTEN_PIECES,
    };
  }

  /** A copy, if possible in the buffer of a letter of the last round: a new one takes longer to map than to fill. */
  #copyOverReceived(view: Uint8Array): Uint8Array<ArrayBuffer> {
    for (const slot of this.#slotsOfRounds) {
      const bytes = this.#messages.get(slot)?.bytes;
      this.#slotsOfRounds.delete(slot);
      this.#messages.delete(slot);
      if (!bytes) continue;
      if (bytes.buffer.byteLength < view.length) erase(bytes.buffer);
      else {
        const copy = new Uint8Array(bytes.buffer, 0, view.length);
        copy.set(view);
        return copy;
      }
    }
    return view.slice();
  }

  #peers(): HostPeers {
    const post = (letters: Letter[], isRound: boolean) => {
      const note = { kind: "letters", letters, isRound } as const;
      this.note(note, buffersOf(note));
    };
    return {
      send: (shard, slot, view) => post([{ shard, slot, bytes: view.slice() }], false),
      deal: (shard, slot, view) => void this.#dealt.push({ shard, slot, bytes: this.#copyOverReceived(view) }),
      endRound: () => post(this.#dealt.splice(0), true),
      received: (slot) => this.#message(slot),
    };
  }
}

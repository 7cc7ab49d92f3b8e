// Calls of the Rust module's exports, as values that can be sent to an engine. Their types are those of exports.d.ts.
import type { InputFile } from "../io/file";
import type * as Rust from "./exports";

/** A file that another worker sends whole, straight to the engine. */
export interface PortFile {
  name: string;
  port: MessagePort;
}

export type FileArgument = InputFile | PortFile;

/** Takes a piece of a long result. The job waits while too many of these are unsettled. */
export type Write = (piece: Uint8Array<ArrayBuffer>) => Promise<void> | void;

/** Stands for the other shards that run the same job. */
export const PEERS = Symbol("peers");

export interface Request<Result = unknown> {
  name: string;
  args: unknown[];
  /** Never set: it only carries the type. */
  gives?: Result;
}

type Passed<T> = T extends Rust.HostFile
  ? FileArgument
  : T extends Rust.HostOutput
    ? Write
    : T extends Rust.HostPeers
      ? typeof PEERS
      : T;

type Given<T> = T extends Rust.JobGiving<infer Result> ? Result : T extends Rust.Job ? Uint8Array<ArrayBuffer> : T;

export type Exports = typeof Rust;

/** The classes of which an engine keeps one object, whose methods it then runs. */
type Owners = {
  [Name in keyof Exports as Exports[Name] extends new (...args: never) => unknown ? Name : never]: Exports[Name];
};
type Intersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
type Methods = Intersection<InstanceType<Owners[keyof Owners]>>;

type Requests<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Result
    ? (...args: { [Index in keyof Args]: Passed<Args[Index]> }) => Request<Given<Result>>
    : Api[Name] extends new (...args: infer Args) => unknown
      ? (...args: Args) => Request<"owner">
      : never;
};

/** `rust.loadKey(file)` is the request to call `loadKey`; and `rust.Prover(…)`, to make the engine's owner. */
export const rust = new Proxy(
  {},
  {
    get:
      (_, name: string) =>
      (...args: unknown[]): Request => ({ name, args }),
  },
) as Requests<Exports & Methods>;

// Proofs and witnesses for callers that name their files at every call, and expect the second call to be faster.
import type { Operation } from "../base/operation";
import { forLater } from "../base/promises";
import type { Settings } from "../base/settings";
import { Turns } from "../base/turns";
import type { ProofResult, Protocol } from "../base/types";
import { downloadsOf } from "../io/downloads";
import { CIRCUIT, KEY, type Role, WITNESS } from "../io/roles";
import { isRemote, nameOf, partsOf } from "../io/sources";
import { Calculator, readCircuit } from "../witness/calculator";
import type { InputSignal } from "../witness/circuit/circuit";
import { runProof } from "./flow";
import { ProvingKey } from "./proving-key";
import { type Lookup, RecentFiles } from "./recent-files";
import { witnessOfCircuit, witnessOfFile } from "./witnesses";

/** After `forgetRecentFiles`, a call whose downloads are this silent is ended, so that the process can. */
const PATIENCE_AT_THE_END_MS = 5000;

const keys = new RecentFiles<ProvingKey>(KEY);
const calculators = new RecentFiles<Calculator>(CIRCUIT);
const unfinished = new Set<Operation>();

/** A proof takes every core. A second slot lets the next call check its files meanwhile. */
const turns = new Turns(2);

/** Calls on local files take turns, so that a thousand of them open no more than two do. Waiting for the network holds none. */
export async function inTurn<T>(
  files: [source: unknown, role: Role][],
  operation: Operation,
  job: () => Promise<T>,
): Promise<T> {
  unfinished.add(operation);
  try {
    return await (files.some(([source, role]) => isRemote(partsOf(source, role))) ? job() : turns.run(operation, job));
  } finally {
    unfinished.delete(operation);
  }
}

type Values<Lookups> = { [Index in keyof Lookups]: Lookups[Index] extends Lookup<infer T> ? T | Promise<T> : never };

/** Runs `body` on what was loaded before, while the files are checked; and again if one of them has changed. */
async function ahead<const Lookups extends Lookup<object>[], T>(
  lookups: Lookups,
  operation: Operation,
  body: (values: Values<Lookups>, operation: Operation) => Promise<T>,
): Promise<T> {
  const certain = lookups.map((lookup) => lookup.certain);
  const likely: object[] = [];
  for (const lookup of lookups) {
    const value = await lookup.likely;
    if (!value) return body(certain as Values<Lookups>, operation);
    likely.push(value);
  }
  let early: Operation | undefined;
  const outcome = forLater(operation.attempt((attempt) => body(likely as Values<Lookups>, (early = attempt))));
  const values = await Promise.all(certain);
  if (values.every((value, index) => value === likely[index])) return outcome;
  early?.cancel("a file has changed");
  return body(values as Values<Lookups>, operation);
}

function findCircuit(wasm: unknown, operation: Operation): Lookup<Calculator> {
  return calculators.find(
    { source: wasm, variant: "", load: (opening) => Calculator.load(readCircuit(opening), operation) },
    operation,
  );
}

export interface NamedProof {
  protocol: Protocol;
  zkey: unknown;
  settings: Settings;
  witness: { wtns: unknown } | { wasm: unknown; signals: InputSignal[] };
  verify: boolean;
}

export function proveFromFiles(
  { protocol, zkey, settings, witness: from, verify }: NamedProof,
  operation: Operation,
): Promise<ProofResult<Protocol>> {
  const findKey = () => {
    const load = (opening: Parameters<typeof ProvingKey.open>[0]) =>
      ProvingKey.open(opening, protocol, { ...settings, keep: "key" }, operation);
    const { threads, mode, memory64 } = settings;
    return keys.find({ source: zkey, variant: JSON.stringify([protocol, threads, mode, memory64]), load }, operation);
  };
  if ("wtns" in from) {
    return inTurn(
      [
        [zkey, KEY],
        [from.wtns, WITNESS],
      ],
      operation,
      () => {
        const witness = witnessOfFile(from.wtns, operation);
        return ahead([findKey()], operation, ([key], part) => runProof({ key, settings, witness, verify }, part));
      },
    );
  }
  const circuit = { name: nameOf(partsOf(from.wasm, CIRCUIT), CIRCUIT), signals: from.signals };
  return inTurn(
    [
      [zkey, KEY],
      [from.wasm, CIRCUIT],
    ],
    operation,
    () => {
      // The circuit is asked for first, since the witness is needed first.
      const calculator = findCircuit(from.wasm, operation);
      return ahead([findKey(), calculator], operation, ([key, calculator], part) =>
        runProof({ key, settings, witness: witnessOfCircuit({ ...circuit, calculator }, part), verify }, part),
      );
    },
  );
}

/** Gives a .wtns, which is the caller's to erase. */
export function calculateFromFile(
  wasm: unknown,
  signals: InputSignal[],
  operation: Operation,
): Promise<Uint8Array<ArrayBuffer>> {
  return inTurn([[wasm, CIRCUIT]], operation, () =>
    ahead([findCircuit(wasm, operation)], operation, async ([calculator], part) =>
      (await calculator).calculate({ signals }, part),
    ),
  );
}

/** Calls in flight finish first, unless their downloads have stalled, and later calls load afresh. */
export async function forgetRecentFiles(): Promise<void> {
  for (const operation of unfinished) downloadsOf(operation).patienceMs = PATIENCE_AT_THE_END_MS;
  await Promise.all([keys.clear(), calculators.clear()]);
}

// The two ways in which a witness reaches the engines.
import { thread } from "#thread";
import type { Operation } from "../base/operation";
import { forLater } from "../base/promises";
import type { FileArgument } from "../engine/requests";
import { openFile } from "../io/open";
import { WITNESS } from "../io/roles";
import { isRemote, partsOf } from "../io/sources";
import type { Calculation, Calculator } from "../witness/calculator";

export interface Delivery {
  /** One for each engine. */
  copies: FileArgument[];
  /** Settles once the circuit has run, and its log has been heard. */
  done?: Promise<void>;
}

export interface Witness {
  /** What it must wait for from elsewhere, if anything. */
  download?: Promise<unknown> | undefined;
  /** Makes the witness. A failure cancels the operation. */
  deliver(engines: number): Promise<Delivery>;
}

export interface CircuitRun extends Calculation {
  /** That of the circuit's file. */
  name: string;
  calculator: Calculator | Promise<Calculator>;
  /** Whether the circuit's memory should be free before the proof needs its own. */
  runsOnce?: boolean;
}

/** It goes from the circuit's worker straight to each engine's. They need not be ready: a port keeps it until they are. */
export function witnessOfCircuit(
  { name, calculator, runsOnce, ...calculation }: CircuitRun,
  operation: Operation,
): Witness {
  const send = async (ports: MessagePort[]) => {
    const loaded = await calculator;
    await loaded.send(calculation, ports, operation);
    operation.report("proof", 0);
    if (runsOnce) void loaded.rest();
  };
  return {
    download: calculator instanceof Promise ? calculator : undefined,
    deliver(engines) {
      const channels = Array.from({ length: engines }, () => thread.createChannel());
      // A port that has not been sent on may hold a witness.
      operation.defer(() => channels.flatMap(({ port1, port2 }) => [port1, port2]).forEach((port) => port.close()));
      const copies = channels.map(({ port2 }) => ({ name: name.replace(/^The/, "The witness from the"), port: port2 }));
      return Promise.resolve({ copies, done: operation.watch(send(channels.map(({ port1 }) => port1))) });
    },
  };
}

/** A file at hand is opened only in its turn, so that waiting calls hold nothing. */
export function witnessOfFile(wtns: unknown, operation: Operation): Witness {
  const open = () => operation.watch(openFile(wtns, WITNESS, operation));
  let opening = isRemote(partsOf(wtns, WITNESS)) ? open() : undefined;
  return {
    download: opening,
    async deliver(engines) {
      const file = await (opening ??= open());
      operation.report("proof", 0);
      return { copies: new Array<FileArgument>(engines).fill(file) };
    },
  };
}

/** Starts to make it now, for as many engines as there will most likely be. */
export function startedEarly(witness: Witness, likelyEngines: number): Witness {
  const early = [forLater(witness.deliver(likelyEngines))];
  return {
    ...witness,
    deliver: (engines) => (engines <= likelyEngines ? early.pop() : undefined) ?? witness.deliver(engines),
  };
}

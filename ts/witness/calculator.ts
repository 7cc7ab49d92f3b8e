import { thread } from "#thread";
import source from "embedded:witness-worker";
import { disposed } from "../base/errors";
import type { Operation } from "../base/operation";
import { Turns } from "../base/turns";
import { type InputFile, readWhole } from "../io/file";
import type { Program } from "../rpc/messages";
import { WorkerGroup } from "../rpc/worker-group";
import type { Circuit, InputSignal, Log } from "./circuit/circuit";
import { WitnessService } from "./service";

export type WitnessPath = Circuit["path"];

export interface CircuitFile {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Calculation {
  signals: InputSignal[];
  onLog?: Log | undefined;
}

type Worker = WorkerGroup<WitnessService>;

const PROGRAM: Program<WitnessService> = { source, create: () => new WitnessService() };

let latestPath: WitnessPath | null = null;

/** How the circuit that was loaded last runs. */
export const latestWitnessPath = (): WitnessPath | null => latestPath;

export async function readCircuit(opening: Promise<InputFile>): Promise<CircuitFile> {
  const file = await opening;
  return { name: file.name, bytes: await readWhole(file) };
}

/** A circuit's code cannot be interrupted, so cancelling the operation ends its worker. */
async function untilCancelled<T>(worker: Worker, operation: Operation, work: () => Promise<T>): Promise<T> {
  const withdraw = operation.onCancel(() => void worker.end());
  try {
    return await work();
  } finally {
    withdraw();
  }
}

function start(reading: Promise<CircuitFile>, operation: Operation): Promise<[Worker, WitnessPath]> {
  return WorkerGroup.startOne(PROGRAM, false, (worker) =>
    untilCancelled(worker, operation, async () => {
      const { name, bytes } = await reading;
      return [worker, await worker.first.call("load", bytes, { fileNames: [name] })];
    }),
  );
}

/** A circuit's module in a worker of its own, which is replaced if it is killed or dies. */
export class Calculator {
  readonly #turns = new Turns();
  #worker: Worker;
  #disposed = false;
  #unfinishedRuns = 0;

  private constructor(
    private readonly circuit: CircuitFile,
    worker: Worker,
    readonly path: WitnessPath,
  ) {
    this.#worker = worker;
    latestPath = path;
  }

  /** The worker starts while the file is on its way. */
  static async load(reading: Promise<CircuitFile>, operation: Operation): Promise<Calculator> {
    const [circuit, [worker, path]] = await Promise.all([reading, start(reading, operation)]);
    return new Calculator(circuit, worker, path);
  }

  get alive(): boolean {
    return !this.#disposed;
  }

  /** The file that it was loaded from. */
  get content(): Uint8Array<ArrayBuffer> {
    return this.circuit.bytes;
  }

  /** Gives a .wtns, which is the caller's to erase. */
  async calculate(calculation: Calculation, operation: Operation): Promise<Uint8Array<ArrayBuffer>> {
    return (await this.#run(calculation, [], operation)) as Uint8Array<ArrayBuffer>;
  }

  /** Sends the .wtns into each port, so that it never comes to this thread. */
  async send(calculation: Calculation, ports: MessagePort[], operation: Operation): Promise<void> {
    await this.#run(calculation, ports, operation);
  }

  /** Frees the circuit's memory until it runs again, unless another run is waiting. */
  async rest(): Promise<void> {
    if (this.#unfinishedRuns === 0) await this.#worker.end();
  }

  dispose(): Promise<void> {
    if (this.alive) thread.release(this.circuit.bytes.buffer);
    this.#disposed = true;
    return this.#worker.end();
  }

  #run({ signals, onLog }: Calculation, ports: MessagePort[], operation: Operation): Promise<Uint8Array | undefined> {
    this.#unfinishedRuns++;
    const running = this.#turns.run(operation, async () => {
      operation.report("witness", 0);
      const worker = await this.#livingWorker(operation);
      const options = { fileNames: [this.circuit.name], transfer: ports, onNote: onLog && operation.guard(onLog) };
      const wtns = await untilCancelled(worker, operation, () =>
        worker.first.call("calculate", { signals, ports, wantsLog: onLog !== undefined }, options),
      );
      operation.report("witness", 1);
      return wtns;
    });
    return running.finally(() => this.#unfinishedRuns--);
  }

  async #livingWorker(operation: Operation): Promise<Worker> {
    if (this.alive && !this.#worker.alive) [this.#worker] = await start(Promise.resolve(this.circuit), operation);
    if (this.alive) return this.#worker;
    await this.#worker.end();
    throw disposed();
  }
}

import { platform } from "#platform";
import basicBuild from "../engine/build";
import { Queue } from "../queue";
import { fromBytes, type InputFile, named, readRange } from "../source/random-access";
import type { Task } from "../task";
import { type Crew, disposed, openOnOneThread } from "../thread/crew";
import type { InputSignal, Log } from "./circuit/circuit";

interface CircuitFile {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Witness {
  bytes: Uint8Array;
  file: InputFile;
}

function startCircuit(reading: Promise<CircuitFile>, task: Task): Promise<Crew> {
  return openOnOneThread(basicBuild, async (crew) => {
    const { name, bytes } = await reading;
    await untilCancelled(crew, task, () => crew.first.call("loadCircuit", bytes, { fileNames: [name] }));
    return crew;
  });
}

/** A circuit's code cannot be interrupted, so cancelling the task ends its worker. */
async function untilCancelled<T>(crew: Crew, task: Task, work: () => Promise<T>): Promise<T> {
  const withdraw = task.onCancel(() => void crew.end());
  try {
    return await work();
  } finally {
    withdraw();
  }
}

/** A circuit's module in a worker of its own, which is replaced if it is killed or dies. */
export class Calculator {
  readonly #queue = new Queue();
  readonly #circuit: CircuitFile;
  #crew: Crew;
  #disposed = false;

  private constructor(circuit: CircuitFile, crew: Crew) {
    this.#circuit = circuit;
    this.#crew = crew;
  }

  /** The worker starts while the file is on its way. If the task fails later on, the worker is ended. */
  static async load(opening: Promise<InputFile>, task: Task): Promise<Calculator> {
    const reading = opening.then(async (file) => ({ name: file.name, bytes: await readRange(file) }));
    const starting = startCircuit(reading, task).then((crew) => {
      task.onCancel(() => void crew.end());
      return crew;
    });
    return new Calculator(...(await task.all([reading, starting])));
  }

  get alive(): boolean {
    return !this.#disposed;
  }

  /** The witness is erased when the task ends. */
  calculate(signals: InputSignal[], task: Task, onLog?: Log): Promise<Witness> {
    return this.#queue.run(task, async () => {
      task.report("witness", 0);
      const crew = await this.#livingCrew(task);
      const { name } = this.#circuit;
      const options = { fileNames: [name], onNote: onLog && task.guard(onLog) };
      const bytes = await untilCancelled(crew, task, () =>
        crew.first.call("calculate", { signals, wantsLog: onLog !== undefined }, options),
      );
      task.own(bytes);
      task.report("witness", 1);
      return { bytes, file: named(name.replace(/^The/, "The witness from the"), fromBytes(bytes)) };
    });
  }

  dispose(): Promise<void> {
    if (this.alive) platform.release(this.#circuit.bytes.buffer);
    this.#disposed = true;
    return this.#crew.end();
  }

  async #livingCrew(task: Task): Promise<Crew> {
    if (this.alive && !this.#crew.alive) this.#crew = await startCircuit(Promise.resolve(this.#circuit), task);
    if (this.alive) return this.#crew;
    await this.#crew.end();
    throw disposed();
  }
}

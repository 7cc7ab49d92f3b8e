// The worker's side of a witness calculator. The module is a stranger's code: whatever it throws is a refusal.
import { causeOf, FrumiousError, refusal } from "../base/errors";
import type { Call, Refusal, Service } from "../rpc/messages";
import type { Circuit, InputSignal, Log } from "./circuit/circuit";
import { loadCircuit } from "./circuit/load";

/** A circuit that logs in an endless loop must not bury the caller's thread, and its abort, in messages. */
const MAX_LOG_LINES = 10_000;

function blameCircuit(code: Refusal["code"], message: string): Error {
  return Object.assign(refusal(code, message), { file: 0 });
}

function explain(error: unknown, otherwise: (cause: string) => Error): Error {
  if (error instanceof FrumiousError) return error;
  const cause = causeOf(error);
  if (!/out of memory|could not allocate|allocation failed/i.test(cause)) return otherwise(cause);
  return blameCircuit("OUT_OF_MEMORY", `The host has no memory for it (${cause}).`);
}

function limited(log: Log): Log {
  let lines = 0;
  return (line) => {
    if (lines < MAX_LOG_LINES) log(line);
    else if (lines === MAX_LOG_LINES) log(`(lines after the first ${MAX_LOG_LINES} are dropped)`);
    lines++;
  };
}

export class WitnessService implements Service {
  #circuit: Circuit | undefined;

  get memoryBytes(): number {
    return this.#circuit?.memoryBytes ?? 0;
  }

  async load(bytes: Uint8Array<ArrayBuffer>): Promise<Circuit["path"]> {
    try {
      this.#circuit = await loadCircuit(bytes);
      return this.#circuit.path;
    } catch (error) {
      throw explain(error, (cause) =>
        /Content Security|\bCSP\b|disallowed by embedder/.test(cause)
          ? refusal(
              "UNSUPPORTED_HOST",
              "WebAssembly is blocked here. A Content-Security-Policy needs 'wasm-unsafe-eval'.",
            )
          : blameCircuit(
              "INVALID_CIRCUIT",
              `It is cut short, corrupt or not from circom (${cause}). Use the file that \`circom --wasm\` wrote.`,
            ),
      );
    }
  }

  /** Sends the .wtns into each of the ports, or gives it if there are none. On failure, the ports get `null`. */
  calculate(
    { signals, ports, wantsLog }: { signals: InputSignal[]; ports: MessagePort[]; wantsLog: boolean },
    call: Call<string>,
  ): Uint8Array<ArrayBuffer> | undefined {
    let wtns: Uint8Array<ArrayBuffer>;
    try {
      wtns = this.#run(signals, wantsLog ? limited(call.note) : undefined);
    } catch (error) {
      for (const port of ports) port.postMessage(null);
      throw error;
    }
    // All but the last get copies, so that none stays here.
    ports.forEach((port, index) => port.postMessage(wtns, index === ports.length - 1 ? [wtns.buffer] : []));
    if (ports.length > 0) return undefined;
    call.transfer(wtns.buffer);
    return wtns;
  }

  #run(signals: InputSignal[], log: Log | undefined): Uint8Array<ArrayBuffer> {
    if (!this.#circuit) throw new Error("no circuit was loaded");
    try {
      return this.#circuit.calculate(signals, log);
    } catch (error) {
      throw explain(error, (cause) =>
        blameCircuit(
          "CIRCUIT_FAILED",
          `It stopped on this input (${cause}). Either it divides by zero or indexes out of range, or the file is corrupt.`,
        ),
      );
    }
  }
}

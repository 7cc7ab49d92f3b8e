import { refusal } from "./errors";
import { LoadedKey } from "./groth16/loaded-key";
import { checkLoadArguments } from "./load-options";
import { Queue } from "./queue";
import { currentSettings } from "./settings";
import { openFile } from "./source/open";
import { openPinned } from "./source/pinned";
import type { InputFile } from "./source/random-access";
import { CIRCUIT, KEY, WITNESS } from "./source/roles";
import { Task } from "./task";
import { disposed } from "./thread/crew";
import type { LoadOptions, ProofResult, ProveOptions, Prover, Source } from "./types";
import { Calculator } from "./witness/calculator";
import { flattenInput } from "./witness/input";

/** Sizes are unknown until each download starts, and a key is usually several times its circuit. */
const KEY_SHARE_OF_DOWNLOAD = 0.75;

function createProver(key: LoadedKey, calculator: Calculator | undefined, onLog: LoadOptions["onLog"]): Prover {
  // A call gets its witness only when its turn comes, so waiting calls hold no memory.
  const queue = new Queue();
  const unfinished = new Set<Task>();
  let isDisposed = false;

  async function enqueue(task: Task, options: ProveOptions, witness: () => Promise<InputFile>): Promise<ProofResult> {
    if (isDisposed) throw disposed();
    const verify = options.verify !== false;
    unfinished.add(task);
    try {
      return await queue.run(task, async () => key.prove(await witness(), verify, task));
    } finally {
      unfinished.delete(task);
    }
  }

  return {
    get verificationKey() {
      return key.verificationKey;
    },

    prove: (input, options = {}) =>
      Task.run(options, (task) => {
        if (!calculator) {
          throw refusal("INVALID_ARGUMENT", "prove needs the circuit. Give wasm to loadProver, or call proveWitness.");
        }
        const signals = flattenInput(input);
        return enqueue(task, options, async () => (await calculator.calculate(signals, task, onLog)).file);
      }),

    proveWitness: (wtns, options = {}) =>
      Task.run(options, (task) =>
        enqueue(task, options, () => openFile(wtns, WITNESS, task, (fraction) => task.report("download", fraction))),
      ),

    async dispose() {
      isDisposed = true;
      for (const task of unfinished) task.cancel(disposed());
      await Promise.all([key.dispose(), calculator?.dispose()]);
    },
  };
}

/** Parses a key once, for any number of proofs. With the circuit's `wasm`, the prover can also take plain inputs. */
export function loadProver(files: { zkey: Source; wasm?: Source }, options: LoadOptions = {}): Promise<Prover> {
  return Task.run(options, async (task) => {
    const pins = checkLoadArguments(files, options);
    const downloaded = { zkey: 0, wasm: files.wasm === undefined ? 1 : 0 };
    const keyShare = files.wasm === undefined ? 1 : KEY_SHARE_OF_DOWNLOAD;
    const reportDownload = () => task.report("download", keyShare * downloaded.zkey + (1 - keyShare) * downloaded.wasm);
    let isDownloading = false;

    const open = async (which: "zkey" | "wasm") => {
      const onDownload = (fraction: number) => {
        isDownloading = true;
        downloaded[which] = fraction;
        reportDownload();
      };
      const pinning = { sha256: pins[which], cache: options.cache === true, onDownload };
      const file = await openPinned(files[which], which === "zkey" ? KEY : CIRCUIT, task, pinning);
      downloaded[which] = 1;
      if (isDownloading) reportDownload();
      return file;
    };

    const [key, calculator] = await task.all([
      LoadedKey.load(open("zkey"), currentSettings(), task),
      files.wasm === undefined ? undefined : Calculator.load(open("wasm"), task),
    ]);
    return createProver(key, calculator, options.onLog);
  });
}

import { Calls } from "./calls";
import { refusal } from "./base/errors";
import { keyToLoad } from "./groth16/large-key";
import { type Key, loadAnyKey } from "./protocols/keys";
import { checkLoadArguments } from "./load-options";
import { currentSettings } from "./settings";
import { openFile } from "./source/open";
import { openPinned } from "./source/pinned";
import type { InputFile } from "./source/random-access";
import { CIRCUIT, type Role, WITNESS } from "./source/roles";
import { tableBudget } from "./tables";
import { Task } from "./task";
import type { LoadOptions, ProofResult, Protocol, ProveOptions, Prover, Source } from "./types";
import { Calculator } from "./witness/calculator";
import { flattenInput } from "./witness/input";

/** Sizes are unknown until each download starts, and a key is usually several times its circuit. */
const KEY_SHARE_OF_DOWNLOAD = 0.75;

function createProver(key: Key, calculator: Calculator | undefined, onLog: LoadOptions["onLog"]): Prover<Protocol> {
  const calls = new Calls();
  // A call gets its witness only when its turn comes, so waiting calls hold no memory.
  const enqueue = (task: Task, { verify }: ProveOptions, witness: () => Promise<InputFile>) =>
    calls.run(task, async (): Promise<ProofResult<Protocol>> => key.prove(await witness(), verify !== false, task));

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
      calls.close();
      await Promise.all([key.dispose(), calculator?.dispose()]);
    },
  };
}

/** All of loading a prover but reading its key, which `loadKey` does once `files.zkey` is open and matches its pin. */
export async function loadProverWith<P extends Protocol = "groth16">(
  files: { zkey: Source; wasm?: Source },
  options: LoadOptions,
  task: Task,
  keyRole: Role,
  loadKey: (opening: Promise<InputFile>, tableBytes: number) => Promise<Key>,
): Promise<Prover<P>> {
  const pins = checkLoadArguments(files, options);
  const tableBytes = tableBudget(options.precomputeBytes);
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
    const file = await openPinned(files[which], which === "zkey" ? keyRole : CIRCUIT, task, pinning);
    downloaded[which] = 1;
    if (isDownloading) reportDownload();
    return file;
  };

  const [key, calculator] = await task.all([
    loadKey(open("zkey"), tableBytes),
    files.wasm === undefined ? undefined : Calculator.load(open("wasm"), task),
  ]);
  return createProver(key, calculator, options.onLog) as Prover<P>;
}

/** Parses a key once, for any number of proofs. The key says which protocol and curve it is for; `wasm` is needed by `prove`. */
export function loadProver<P extends Protocol = "groth16">(
  files: { zkey: Source; wasm?: Source },
  options: LoadOptions = {},
): Promise<Prover<P>> {
  const settings = currentSettings();
  return Task.run(options, (task) =>
    loadProverWith<P>(files, options, task, keyToLoad(settings), (opening, tableBytes) =>
      loadAnyKey(opening, settings, task, tableBytes),
    ),
  );
}

// The two objects for blobs: one whose engines are workers, and one whose engine is on the caller's thread.
import { refusal } from "../base/errors";
import { Operation } from "../base/operation";
import { BOOLEAN, BYTE_COUNT, publicCall } from "../base/options";
import { currentSettings } from "../base/settings";
import type { Source } from "../base/types";
import { lead } from "../engine/committer";
import { runOnEach } from "../engine/engine";
import { EngineSet, type Needs } from "../engine/engine-set";
import { LocalEngine } from "../engine/local-engine";
import { PEERS, rust } from "../engine/requests";
import type { InputFile } from "../io/file";
import { type BlobCall, blobMethods } from "./blob-calls";
import { readBlobSetup } from "./blob-setup";
import type { BlobKzg, BlobKzgOptions, SyncBlobKzg, TrustedSetup } from "./types";

const RULES = { precomputeBytes: BYTE_COUNT, prepareCells: BOOLEAN };

const needsOf = ({ size }: InputFile): Required<Needs> => ({ build: "blobs", fileBytes: size, owner: rust.Committer });

/** viem copies a result with `Uint8Array.from`, which would make an empty commitment of a promise. */
function notForBytes(promise: Promise<unknown>): Promise<unknown> {
  return Object.defineProperty(promise, Symbol.iterator, {
    value() {
      promise.catch(() => undefined);
      const remedy = "Await it, or give a library that cannot wait the object from loadBlobKzgSync.";
      throw refusal("INVALID_ARGUMENT", `The methods of the object from loadBlobKzg return promises. ${remedy}`);
    },
  });
}

/** EIP-4844 and EIP-7594, on workers. Its methods return promises. */
export function loadBlobKzg(setup: TrustedSetup | Source, options: BlobKzgOptions = {}): Promise<BlobKzg> {
  return publicCall("loadBlobKzg", options, RULES, async (loading) => {
    const [settings, file] = [currentSettings(options), await readBlobSetup(setup, loading)];
    const engines = await EngineSet.start(needsOf(file), settings, loading);
    await engines.load("key", () => rust.loadBlobSetup(file), loading);
    await lead(engines, rust.checkBlobSetup(file, PEERS), "key", loading);
    if (options.prepareCells) {
      // Cells are the first engine's work alone.
      await runOnEach(engines.engines.slice(0, 1), () => rust.prepareCells(), loading, loading.meters("tables", 1));
      loading.report("tables", 1);
    }

    const run = async (prepare: () => BlobCall) => {
      const { job, finish } = prepare();
      const start = (operation: Operation) =>
        job.args.includes(PEERS) ? lead(engines, job, "msm", operation) : engines.runOnFirst(job, operation);
      return finish(await Operation.run({}, (operation) => engines.inTurn(operation, () => start(operation))));
    };
    return {
      ...blobMethods(false, (prepare) => notForBytes(run(prepare))),
      dispose: () => engines.dispose(),
    } as BlobKzg;
  });
}

/** EIP-4844 and EIP-7594, on this thread. Its methods return at once, as viem, ox, ethers and ethereumjs need. */
export function loadBlobKzgSync(setup: TrustedSetup | Source, options: BlobKzgOptions = {}): Promise<SyncBlobKzg> {
  return publicCall("loadBlobKzgSync", options, RULES, async (loading) => {
    const [{ tableBytes }, file] = [currentSettings(options), await readBlobSetup(setup, loading)];
    const engine = await LocalEngine.start(needsOf(file), tableBytes);
    await engine.runPhase("key", rust.loadBlobSetup(file), loading);
    engine.run(rust.checkBlobSetup(file, PEERS));
    if (tableBytes > 0) await engine.runPhase("tables", rust.precompute(tableBytes), loading);
    if (options.prepareCells) await engine.runPhase("tables", rust.prepareCells(), loading);

    const methods = blobMethods(true, (prepare) => {
      const { job, finish } = prepare();
      return finish(engine.run(job));
    });
    return {
      ...methods,
      computeBlobProof: methods.computeBlobKzgProof,
      verifyProof: methods.verifyKzgProof,
      verifyBlobProofBatch: methods.verifyBlobKzgProofBatch,
      computeCellsAndProofs: methods.computeCellsAndKzgProofs,
      recoverCellsAndProofs: methods.recoverCellsAndKzgProofs,
      dispose: () => engine.dispose(),
    } as SyncBlobKzg;
  });
}

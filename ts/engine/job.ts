import type { InputFile } from "../source/random-access";
import type { Task } from "../task";
import type { Thread } from "../thread/thread";
import type { JobRequest } from "./binding";

let nextJobId = 0;

/**
 * Runs a job on a thread whose engine is open, and serves its reads from `files`.
 * If the task is cancelled, this rejects only after the engine has let go of the job.
 */
export async function runJob(
  engine: Thread,
  request: JobRequest,
  files: InputFile[],
  task: Task,
  onFraction?: (fraction: number) => void,
  onPiece?: (piece: Uint8Array<ArrayBuffer>) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  task.signal.throwIfAborted();
  const id = nextJobId++;
  // It fails only if the worker has ended, and the job with it.
  const endJob = () => engine.call("endJob", id).catch(() => undefined);
  const withdraw = task.onCancel(() => void endJob());
  const options = { onNote: onFraction, fileNames: files.map(({ name }) => name) };
  try {
    let outcome = await engine.call("startJob", { id, request, fileSizes: files.map(({ size }) => size) }, options);
    while (outcome && !("result" in outcome)) {
      if ("piece" in outcome) {
        onPiece?.(outcome.piece);
        outcome = await engine.call("resumeJob", { id }, options);
        continue;
      }
      const window = outcome.wanted;
      await files[window.file]?.readInto(new Uint8Array(window.buffer, 0, window.length), window.offset);
      outcome = await engine.call("resumeJob", { id, window }, { ...options, transfer: [window.buffer] });
    }
    if (!outcome) throw task.signal.reason;
    return outcome.result;
  } catch (error) {
    await endJob();
    throw error;
  } finally {
    withdraw();
  }
}

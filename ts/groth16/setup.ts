import { runLongJob } from "../engine/long-job";
import { curveOfConstraints } from "../source/header";
import { openFile } from "../source/open";
import { R1CS } from "../source/roles";
import { Task } from "../task";
import type { Source, Work } from "../types";
import { GIB } from "../base/values";

export async function makeKey(r1cs: unknown, task: Task): Promise<Blob> {
  const file = await openFile(r1cs, R1CS, task, (fraction) => task.report("download", fraction));
  const pieces: Blob[] = [];
  await runLongJob(
    {
      build: (await curveOfConstraints(file)).fullBuild,
      request: (threads) => ["setup", threads, file.size],
      file,
      // A small file can describe a great many signals, so it may take all the memory there is.
      fileBytes: GIB,
      phase: "setup",
      onPiece: (piece) => pieces.push(new Blob([piece])),
    },
    task,
  );
  return new Blob(pieces);
}

/**
 * A one-party Groth16 setup, from fresh randomness that it erases. Resolves to the bytes of a `.zkey`.
 * Whoever runs it could forge proofs, so the key is for development, or for a verifier who runs the setup itself.
 */
export function setup(r1cs: Source, options: Work = {}): Promise<Blob> {
  return Task.run(options, (task) => makeKey(r1cs, task));
}

// Reading and checking .wtns files.
import { platform } from "#platform";
import { runIsolatedJob } from "../engine/utility";
import { curveOfConstraints } from "../source/header";
import { openFile } from "../source/open";
import { R1CS, WITNESS } from "../source/roles";
import type { Task } from "../task";
import { readNumber, viewOf } from "../base/values";

/** Converting this many takes a few milliseconds. */
const VALUES_PER_TURN = 8192;

export async function readWitnessValues(wtns: unknown, task: Task): Promise<bigint[]> {
  const file = await openFile(wtns, WITNESS, task);
  const record = task.own(await runIsolatedJob("basic", ["readWitness", file.size], [file], task));
  const view = viewOf(record);
  const width = view.getUint32(0, true);
  const values: bigint[] = [];
  for (let offset = 4; offset < record.length; offset += width) {
    if (values.push(readNumber(view, offset, width)) % VALUES_PER_TURN === 0) await platform.nextTask();
  }
  return values;
}

/** The index of the first constraint that the witness breaks, if there is one. */
export async function firstBrokenConstraint(r1cs: unknown, wtns: unknown, task: Task): Promise<number | undefined> {
  const files = await task.all([openFile(r1cs, R1CS, task), openFile(wtns, WITNESS, task)]);
  const { build } = await curveOfConstraints(files[0]);
  const record = await runIsolatedJob(build, ["checkWitness", files[0].size, files[1].size], files, task);
  return record.length === 0 ? undefined : viewOf(record).getUint32(0, true);
}

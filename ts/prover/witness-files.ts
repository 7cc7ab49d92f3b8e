// Reading and checking .wtns files.
import { thread } from "#thread";
import type { Operation } from "../base/operation";
import { readNumber, viewOf } from "../base/values";
import { provingBuild } from "../engine/builds";
import { rust } from "../engine/requests";
import { curveOf, describe, runIsolated } from "../engine/shared-engine";
import { erasedAtEnd } from "../io/file";
import { openFile } from "../io/open";
import { R1CS, WITNESS } from "../io/roles";

/** Converting this many takes a few milliseconds. */
const VALUES_PER_TURN = 8192;

export async function readWitnessValues(wtns: unknown, operation: Operation): Promise<bigint[]> {
  const file = await openFile(wtns, WITNESS, operation);
  const record = erasedAtEnd(operation, await runIsolated("basic", file.size, rust.readWitness(file), operation));
  const view = viewOf(record);
  const width = view.getUint32(0, true);
  const values: bigint[] = [];
  for (let offset = 4; offset < record.length; offset += width) {
    if (values.push(readNumber(view, offset, width)) % VALUES_PER_TURN === 0) await thread.nextTask();
  }
  return values;
}

/** The index of the first constraint that the witness breaks, if there is one. */
export async function firstBrokenConstraint(
  r1cs: unknown,
  wtns: unknown,
  operation: Operation,
): Promise<number | undefined> {
  const files = await operation.all([openFile(r1cs, R1CS, operation), openFile(wtns, WITNESS, operation)]);
  const build = provingBuild(curveOf(await describe(files[0], operation)));
  const record = await runIsolated(build, files[0].size + files[1].size, rust.checkWitness(...files), operation);
  return record.length === 0 ? undefined : viewOf(record).getUint32(0, true);
}

// Phase 1: the powers of tau.
import { refusal } from "../base/errors";
import { EngineSet } from "../engine/engine-set";
import { SINGLE } from "../engine/plan";
import { rust, type Write } from "../engine/requests";
import { type InputFile, joined } from "../io/file";
import { openFile } from "../io/open";
import { PTAU } from "../io/roles";
import { type PathTarget, type Sink, type Target, writeOutputs } from "../io/sinks";
import { type Contributor, wholeNumberIn } from "./contributor";
import { type Context, NEEDS, pathsAmong, runJob, writing } from "./job";
import { logHash, logVerdict } from "./report";

const MAX_POWER = 28;

export async function start(curve: unknown, power: unknown, target: Target, context: Context): Promise<Uint8Array> {
  const { operation, log } = context;
  if (curve !== "bn128" && curve !== "bls12381")
    throw refusal("INVALID_ARGUMENT", "The curve must be bn128 or bls12381.");
  const checked = wholeNumberIn(power, [1, MAX_POWER], "The power");
  const hash = await writing([target, "ptau"], [], operation, ({ write }) =>
    runJob((threads) => rust.startPowers(threads, curve, checked, write), context),
  );
  logHash(log, "First Contribution Hash:", hash);
  return hash;
}

/** A sink, and what has been written to it as a file. That lands when the job asks for it, with an empty piece. */
function rereadable(sink: Sink): [Write, InputFile] {
  let land: (file: Promise<InputFile>) => void;
  const written = joined("The output", [new Promise<InputFile>((resolve) => (land = resolve))]);
  return [(piece) => (piece.length > 0 ? sink.write(piece) : land(sink.written())), written];
}

export async function contribute(
  ptau: unknown,
  target: Target,
  who: Contributor,
  context: Context,
): Promise<Uint8Array> {
  const { operation, log } = context;
  const { hash, nextChallenge, wasPrepared } = await writing([target, "ptau"], [ptau], operation, async (sink) => {
    const [file, [write, written]] = [await openFile(ptau, PTAU, operation), rereadable(sink)];
    return runJob((threads) => rust.contributeToPowers(threads, file, write, written, ...who), context);
  });
  if (wasPrepared)
    log?.warn?.("The old file was prepared, and the new one is not. Run `powersoftau prepare phase2` on it.");
  logHash(log, "Contribution Response Hash:", hash);
  logHash(log, "Next Challenge Hash:", nextChallenge);
  return hash;
}

export async function prepare(ptau: unknown, target: Target, context: Context): Promise<void> {
  const { operation } = context;
  await writing([target, "ptau"], [ptau], operation, async ({ write }) => {
    const file = await openFile(ptau, PTAU, operation);
    return runJob((threads) => rust.preparePowers(threads, file, write), context);
  });
}

export async function verify(ptau: unknown, context: Context): Promise<boolean> {
  const { operation, log } = context;
  const file = await openFile(ptau, PTAU, operation);
  const verdict = await runJob((threads) => rust.verifyPowers(threads, file), context);
  return logVerdict(log, verdict, { hash: "Next challenge hash:", valid: "Powers of Tau Ok!" });
}

/** Writes a file for each lower power, named by `prefix` and two digits: all of them, or none. */
export async function truncate(ptau: unknown, prefix: PathTarget, context: Context): Promise<void> {
  const { operation } = context;
  const file = await openFile(ptau, PTAU, operation);
  const engines = await EngineSet.start(NEEDS, { ...context.settings, ...SINGLE }, operation);
  const top = await engines.runOnFirst(rust.readPower(file), operation);
  const targets = Array.from({ length: top - 1 }, (_, index): PathTarget => {
    return { ...prefix, path: `${prefix.path}${String(index + 1).padStart(2, "0")}.ptau`, format: "ptau" };
  });
  await writeOutputs({ targets, inputs: pathsAmong([ptau]) }, operation, async (sinks) => {
    for (const [index, { write }] of sinks.entries()) {
      // Each file is about as long as all those before it.
      const onProgress = (_: number, fraction: number) =>
        operation.report("setup", (1 + fraction) * 2 ** (index + 1 - top));
      await engines.runOnEach(() => rust.truncatePowers(file, index + 1, write), operation, onProgress);
    }
  });
  await engines.dispose();
  operation.report("setup", 1);
}

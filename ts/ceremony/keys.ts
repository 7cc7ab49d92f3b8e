// Keys from a circuit and the powers of tau, and phase 2 of a Groth16 key.
import { type Request, rust, type Write } from "../engine/requests";
import type { InputFile } from "../io/file";
import { openFile } from "../io/open";
import { PTAU, R1CS, ZKEY } from "../io/roles";
import type { Target } from "../io/sinks";
import type { Contributor } from "./contributor";
import { type Context, runJob, writing } from "./job";
import { logHash, logVerdict } from "./report";

const FIRST_KEY = { ...ZKEY, title: "The initial key" };

function setUp<T>(
  job: (threads: number, r1cs: InputFile, ptau: InputFile, write: Write) => Request<T>,
  [r1cs, ptau]: [unknown, unknown],
  target: Target,
  context: Context,
): Promise<T> {
  const { operation } = context;
  return writing([target, "zkey"], [r1cs, ptau], operation, async ({ write }) => {
    const files = await Promise.all([openFile(r1cs, R1CS, operation), openFile(ptau, PTAU, operation)]);
    return runJob((threads) => job(threads, ...files, write), context);
  });
}

export async function startGroth16(
  r1cs: unknown,
  ptau: unknown,
  target: Target,
  context: Context,
): Promise<Uint8Array> {
  const hash = await setUp(rust.startKey, [r1cs, ptau], target, context);
  logHash(context.log, "Circuit hash:", hash);
  return hash;
}

export async function setUpPlonk(r1cs: unknown, ptau: unknown, target: Target, context: Context): Promise<void> {
  const gates = await setUp(rust.setUpPlonk, [r1cs, ptau], target, context);
  context.log?.info?.(`Plonk constraints: ${gates}`);
}

export async function contribute(
  zkey: unknown,
  target: Target,
  who: Contributor,
  context: Context,
): Promise<Uint8Array> {
  const { operation, log } = context;
  const { hash, circuitHash } = await writing([target, "zkey"], [zkey], operation, async ({ write }) => {
    const file = await openFile(zkey, ZKEY, operation);
    return runJob((threads) => rust.contributeToKey(threads, file, write, ...who), context);
  });
  logHash(log, "Circuit Hash:", circuitHash);
  logHash(log, "Contribution Hash:", hash);
  return hash;
}

/** `origin` is what the ceremony started from: the circuit, or its key before any contribution. */
export async function verify(
  kind: "r1cs" | "init",
  [origin, ptau, zkey]: [unknown, unknown, unknown],
  context: Context,
): Promise<boolean> {
  const { operation, log } = context;
  const [first, powers, key] = await Promise.all([
    openFile(origin, kind === "r1cs" ? R1CS : FIRST_KEY, operation),
    openFile(ptau, PTAU, operation),
    openFile(zkey, ZKEY, operation),
  ]);
  const verdict = await runJob((threads) => rust.verifyKey(threads, first, kind === "r1cs", powers, key), context);
  return logVerdict(log, verdict, { hash: "Circuit Hash:", valid: "ZKey Ok!" });
}

// What each command does.
import { hasCode, refusal } from "../base/errors";
import type { Operation } from "../base/operation";
import type { Protocol } from "../base/types";
import { erasedAtEnd } from "../io/file";
import { CIRCUIT, jsonRole, KEY, type Role } from "../io/roles";
import { solidityCallData } from "../json/calldata";
import { TITLES } from "../json/reader";
import { flawOf } from "../json/soundness";
import { loadPinnedCircuit } from "../prover/circuits";
import { writeOnePartyKey, writePackedKey } from "../prover/new-keys";
import { type OneProof, proveOnce } from "../prover/prove-once";
import { readVerificationKey } from "../prover/verification-key";
import { INVALID, verifyNamed } from "../prover/verify";
import { firstBrokenConstraint, readWitnessValues } from "../prover/witness-files";
import type { Calculation } from "../witness/calculator";
import { flattenInput } from "../witness/input";
import { type Context, writeFiles } from "./command";
import { formatJson, formatNumbers, readJson } from "./json";
import { clearProgress, print, printDebug, printFail, printPass, printWarning } from "./terminal";

/** Of a command that names its protocol. */
export type ProtocolContext = Context & { protocol: Protocol };

const INPUT = jsonRole("The input", "INVALID_INPUT");
const VERIFICATION_KEY = jsonRole(TITLES.key, "INVALID_KEY");
const PUBLIC_SIGNALS = jsonRole(TITLES.publicSignals, "INVALID_PROOF");
const PROOF = jsonRole(TITLES.proof, "INVALID_PROOF");

const unpinned = (source: string, role: Role) => ({ source, role, sha256: undefined, cache: false });

/** Runs `use` on an input file, and names the file in what is wrong with its values. */
async function withInput<T>(
  { operation, options }: Context,
  path: string,
  use: (calculation: Calculation, operation: Operation) => Promise<T>,
): Promise<T> {
  const { name, value } = await readJson(path, INPUT, operation);
  const onLog = options.verbose ? (line: string) => printDebug(`log: ${line}`) : undefined;
  let signals: Calculation["signals"] | undefined;
  try {
    signals = flattenInput(value);
    return await operation.attempt((attempt) => use({ signals: signals ?? [], onLog }, attempt));
  } catch (error) {
    const isOfInput = hasCode(error, "INVALID_INPUT") || (hasCode(error, "LIMIT_EXCEEDED") && !signals);
    throw isOfInput ? refusal(error.code, `${name}: ${error.message}`) : error;
  }
}

function proveTo(
  context: ProtocolContext,
  zkey: string,
  paths: [string, string],
  withWitness: (use: (witness: OneProof["witness"], operation: Operation) => Promise<void>) => Promise<void>,
) {
  return writeFiles(context, [{ path: paths[0] }, { path: paths[1] }], ([proofSink, signalsSink]) =>
    withWitness(async (witness, operation) => {
      const inspect: OneProof["inspect"] = async (key) => {
        const flaw = flawOf(await key.verificationKey(operation), key.name);
        if (flaw) printWarning(`${key.name} is unsafe. ${flaw}`);
      };
      const { proof, publicSignals } = await proveOnce(
        { zkey: unpinned(zkey, KEY), protocol: context.protocol, witness, inspect },
        operation,
      );
      clearProgress();
      await proofSink.write(formatJson(proof));
      await signalsSink.write(formatJson(publicSignals));
    }),
  );
}

export function prove(context: ProtocolContext, zkey: string, wtns: string, proof: string, signals: string) {
  return proveTo(context, zkey, [proof, signals], (use) => use({ wtns }, context.operation));
}

export function fullProve(
  context: ProtocolContext,
  input: string,
  wasm: string,
  zkey: string,
  proof: string,
  signals: string,
) {
  return proveTo(context, zkey, [proof, signals], (use) =>
    withInput(context, input, (calculation, operation) =>
      use({ ...calculation, wasm: unpinned(wasm, CIRCUIT) }, operation),
    ),
  );
}

export async function verify(
  { operation, protocol }: ProtocolContext,
  keyPath: string,
  signalsPath: string,
  proofPath: string,
) {
  const key = await readJson(keyPath, VERIFICATION_KEY, operation);
  const signals = await readJson(signalsPath, PUBLIC_SIGNALS, operation);
  const proof = await readJson(proofPath, PROOF, operation);
  const valid = await verifyNamed(
    { key: key.value, publicSignals: signals.value, proof: proof.value },
    { key: key.name, publicSignals: signals.name, proof: proof.name },
    protocol,
  );
  if (valid) printPass("OK!");
  else printFail(INVALID[protocol]);
  return valid;
}

export async function setup(context: Context, r1cs: string, path: string): Promise<void> {
  await writeFiles(context, [{ path, format: "zkey", replaces: "nothing" }], ([{ write }]) =>
    writeOnePartyKey(r1cs, write, context.operation),
  );
  printWarning(
    "This is a one-party key: whoever ran this setup could forge proofs for it. " +
      "It is for development, or for a verifier who ran it. Anyone else needs a key from a ceremony.",
  );
}

export function pack(context: Context, zkey: string, path: string): Promise<void> {
  const compress = !context.options.uncompressed;
  return writeFiles(context, [{ path, format: "fkey" }], ([{ write }]) =>
    writePackedKey(zkey, compress, write, context.operation),
  );
}

export function calculateWitness(context: Context, wasm: string, input: string, path: string): Promise<void> {
  return writeFiles(context, [{ path, format: "wtns", secret: true }], ([{ write }]) =>
    withInput(context, input, async (calculation, operation) => {
      const calculator = await loadPinnedCircuit(unpinned(wasm, CIRCUIT), operation).calculator;
      await write(erasedAtEnd(operation, await calculator.calculate(calculation, operation)));
    }),
  );
}

export async function checkWitness({ operation }: Context, r1cs: string, wtns: string): Promise<boolean> {
  const broken = await firstBrokenConstraint(r1cs, wtns, operation);
  if (broken === undefined) printPass("WITNESS IS CORRECT");
  else printFail(`WITNESS IS NOT CORRECT: it breaks constraint ${broken}`);
  return broken === undefined;
}

export function exportWitness(context: Context, wtns: string, path: string): Promise<void> {
  return writeFiles(context, [{ path, secret: true }], async ([{ write }]) => {
    for (const piece of formatNumbers(await readWitnessValues(wtns, context.operation))) await write(piece);
  });
}

export function exportVerificationKey(context: Context, zkey: string, path: string): Promise<void> {
  return writeFiles(context, [{ path }], async ([{ write }]) =>
    write(formatJson(await readVerificationKey(zkey, context.operation))),
  );
}

export async function exportCallData({ operation }: Context, signalsPath: string, proofPath: string): Promise<void> {
  const signals = await readJson(signalsPath, PUBLIC_SIGNALS, operation);
  const proof = await readJson(proofPath, PROOF, operation);
  print(solidityCallData(proof.value, signals.value, { ...TITLES, publicSignals: signals.name, proof: proof.name }));
}

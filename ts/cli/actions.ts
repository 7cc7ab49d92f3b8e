// What each command does. One that resolves to false has failed its check.
import { hasCode, refusal } from "../base/errors";
import { solidityCallData } from "../protocols/calldata";
import { makeKey } from "../groth16/setup";
import { lacksContribution, readVerificationKey } from "../protocols/verification-key";
import { INVALID, TITLES, verifyNamed } from "../protocols/verify";
import { keyFor, loadKey } from "../protocols/keys";
import { files } from "../platform/node-files";
import { currentSettings } from "../settings";
import { nameOf, openFile } from "../source/open";
import type { InputFile } from "../source/random-access";
import { CIRCUIT, jsonRole, KEY, WITNESS } from "../source/roles";
import type { Task } from "../task";
import type { Protocol } from "../types";
import { Calculator, type Witness } from "../witness/calculator";
import { firstBrokenConstraint, readWitnessValues } from "../witness/files";
import { flattenInput } from "../witness/input";
import { formatJson, readJson } from "./json";
import { clearProgress, print, printDebug, printFail, printPass, printWarning } from "./terminal";

export interface Context {
  task: Task;
  verbose: boolean;
}

/** Of a command that names its protocol. */
type ProtocolContext = Context & { protocol: Protocol };

const INPUT = jsonRole("The input", "INVALID_INPUT");
const VERIFICATION_KEY = jsonRole(TITLES.key, "INVALID_KEY");
const PUBLIC_SIGNALS = jsonRole(TITLES.publicSignals, "INVALID_PROOF");
const PROOF = jsonRole(TITLES.proof, "INVALID_PROOF");

function warnOfForgery(key: unknown, name: string): void {
  if (!lacksContribution(key, name)) return;
  printWarning(
    `${name} has had no contribution (γ = δ), so anyone can forge proofs for it. ` +
      "Run `snarkjs zkey contribute` before relying on it.",
  );
}

function writeJson(path: string, value: unknown): Promise<void> {
  clearProgress();
  return files.write(path, formatJson(value));
}

async function witnessOf(inputPath: string, wasm: string, { task, verbose }: Context): Promise<Witness> {
  const [input, calculator] = await task.all([
    readJson(inputPath, INPUT, task),
    Calculator.load(openFile(wasm, CIRCUIT, task), task),
  ]);
  try {
    const onLog = verbose ? (line: string) => printDebug(`log: ${line}`) : undefined;
    return await calculator.calculate(flattenInput(input.value), task, onLog);
  } catch (error) {
    const code = (["INVALID_INPUT", "LIMIT_EXCEEDED"] as const).find((each) => hasCode(error, each));
    throw code ? refusal(code, `${input.name}: ${(error as Error).message}`) : error;
  } finally {
    // Its memory is free before the proof needs its own.
    void calculator.dispose();
  }
}

async function proveTo(
  zkey: string,
  witness: Promise<InputFile>,
  outputs: [string, string],
  { task, protocol }: ProtocolContext,
) {
  const opening = keyFor(protocol, openFile(zkey, KEY, task));
  const [key, file] = await task.all([loadKey(protocol, opening, currentSettings(), task), witness]);
  warnOfForgery(key.verificationKey, nameOf(zkey, KEY));
  const { proof, publicSignals } = await key.prove(file, true, task);
  await writeJson(outputs[0], proof);
  await writeJson(outputs[1], publicSignals);
}

export function prove(
  context: ProtocolContext,
  zkey: string,
  wtns: string,
  proof: string,
  signals: string,
): Promise<void> {
  return proveTo(zkey, openFile(wtns, WITNESS, context.task), [proof, signals], context);
}

export function fullProve(
  context: ProtocolContext,
  input: string,
  wasm: string,
  zkey: string,
  proof: string,
  signals: string,
) {
  const witness = witnessOf(input, wasm, context).then(({ file }) => file);
  return proveTo(zkey, witness, [proof, signals], context);
}

export async function verify(
  { task, protocol }: ProtocolContext,
  keyPath: string,
  signalsPath: string,
  proofPath: string,
) {
  const key = await readJson(keyPath, VERIFICATION_KEY, task);
  const signals = await readJson(signalsPath, PUBLIC_SIGNALS, task);
  const proof = await readJson(proofPath, PROOF, task);
  const valid = await verifyNamed(
    { key: key.value, publicSignals: signals.value, proof: proof.value },
    { key: key.name, publicSignals: signals.name, proof: proof.name },
    protocol,
  );
  warnOfForgery(key.value, key.name);
  if (valid) printPass("OK!");
  else printFail(INVALID[protocol]);
  return valid;
}

export async function setup({ task }: Context, r1cs: string, zkey: string): Promise<void> {
  const key = await makeKey(r1cs, task);
  await files.write(zkey, new Uint8Array(await key.arrayBuffer()));
  printWarning(
    "This is a one-party key: whoever ran this setup could forge proofs for it. " +
      "It is for development, or for a verifier who ran it. Anyone else needs a key from a ceremony.",
  );
}

export async function calculateWitness(context: Context, wasm: string, input: string, output: string): Promise<void> {
  await files.write(output, (await witnessOf(input, wasm, context)).bytes);
}

export async function checkWitness({ task }: Context, r1cs: string, wtns: string): Promise<boolean> {
  const broken = await firstBrokenConstraint(r1cs, wtns, task);
  if (broken === undefined) printPass("WITNESS IS CORRECT");
  else printFail(`WITNESS IS NOT CORRECT: it breaks constraint ${broken}`);
  return broken === undefined;
}

export async function exportWitness({ task }: Context, wtns: string, output: string): Promise<void> {
  await writeJson(output, (await readWitnessValues(wtns, task)).map(String));
}

export async function exportVerificationKey({ task }: Context, zkey: string, output: string): Promise<void> {
  const key = await readVerificationKey(zkey, task);
  warnOfForgery(key, nameOf(zkey, KEY));
  await writeJson(output, key);
}

export async function exportCallData({ task }: Context, signalsPath: string, proofPath: string): Promise<void> {
  const signals = await readJson(signalsPath, PUBLIC_SIGNALS, task);
  const proof = await readJson(proofPath, PROOF, task);
  print(solidityCallData(proof.value, signals.value, { ...TITLES, publicSignals: signals.name, proof: proof.name }));
}

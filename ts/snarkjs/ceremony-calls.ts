// What ceremony.ts loads on demand: from snarkjs's arguments to those of ts/ceremony.
import { refusal } from "../base/errors";
import { isObject } from "../base/values";
import { constraintsToObject, describeConstraints, readInfo } from "../ceremony/constraints";
import { beacon, person } from "../ceremony/contributor";
import type { Context } from "../ceremony/job";
import { keyToObject } from "../ceremony/key-json";
import * as keys from "../ceremony/keys";
import * as powers from "../ceremony/powers";
import type { R1csInfo, Symbols } from "../ceremony/types";
import { toSource, toTarget } from "./files";

export { renderVerifier } from "../ceremony/solidity";

const target = (output: unknown) => toTarget(output, {});

const contributing =
  (step: typeof keys.contribute) =>
  (context: Context, ...[old, output, name, entropy]: unknown[]) =>
    step(toSource(old), target(output), person(name, entropy, context.operation), context);

const withBeacon =
  (step: typeof keys.contribute) =>
  (context: Context, ...[old, output, name, hex, logIterations]: unknown[]) =>
    step(toSource(old), target(output), beacon(name, hex, logIterations), context);

const settingUp =
  <T>(step: (...args: Parameters<typeof keys.setUpPlonk>) => Promise<T>) =>
  (context: Context, ...[r1cs, ptau, output]: unknown[]) =>
    step(toSource(r1cs), toSource(ptau), target(output), context);

const verifying =
  (kind: "r1cs" | "init") =>
  (context: Context, ...[origin, ptau, zkey]: unknown[]) =>
    keys.verify(kind, [toSource(origin), toSource(ptau), toSource(zkey)], context);

export const startPowers = (context: Context, curve: unknown, power: unknown, output: unknown) =>
  powers.start(isObject(curve) ? curve.name : curve, power, target(output), context);
export const contributeToPowers = contributing(powers.contribute);
export const beaconToPowers = withBeacon(powers.contribute);
export const preparePowers = (context: Context, old: unknown, output: unknown) =>
  powers.prepare(toSource(old), target(output), context);
export const verifyPowers = (context: Context, ptau: unknown) => powers.verify(toSource(ptau), context);

export async function truncatePowers(context: Context, ptau: unknown, prefix: unknown): Promise<true> {
  if (typeof prefix !== "string") throw refusal("INVALID_ARGUMENT", "truncate takes the start of its outputs' paths.");
  await powers.truncate(toSource(ptau), { path: prefix }, context);
  return true;
}

export const startKey = settingUp(keys.startGroth16);
export const setUpPlonk = settingUp(keys.setUpPlonk);
export const contributeToKey = contributing(keys.contribute);
export const beaconToKey = withBeacon(keys.contribute);
export const verifyFromR1cs = verifying("r1cs");
export const verifyFromInit = verifying("init");
export const exportKey = ({ operation }: Context, zkey: unknown) => keyToObject(toSource(zkey), operation);

export const constraintInfo = (context: Context, r1cs: unknown) => readInfo(toSource(r1cs), context);
export const exportConstraints = ({ operation }: Context, r1cs: unknown) =>
  constraintsToObject(toSource(r1cs), operation);

export function printConstraints({ log }: Context, info: unknown, symbols: unknown): void {
  if (!isObject(info) || !Array.isArray(info.constraints) || !isObject(symbols) || !symbols.varIdx2Name) {
    throw refusal(
      "INVALID_ARGUMENT",
      "r1cs.print takes what r1cs.info gave, and then { varIdx2Name }: the wires' names.",
    );
  }
  for (const line of describeConstraints(info as unknown as R1csInfo, symbols as unknown as Symbols)) log?.info?.(line);
}

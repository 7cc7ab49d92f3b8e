// The calls that write a Groth16 key.
import { refusal } from "../base/errors";
import type { CallOptions, Operation } from "../base/operation";
import { BOOLEAN, publicCall } from "../base/options";
import { currentSettings } from "../base/settings";
import type { Source } from "../base/types";
import { GIB } from "../base/values";
import { runLongJob } from "../engine/engine-set";
import { rust, type Write } from "../engine/requests";
import { curveOf, describe } from "../engine/shared-engine";
import { openFile } from "../io/open";
import { KEY, R1CS } from "../io/roles";
import { collectBlob } from "../io/sinks";

export interface PackOptions extends CallOptions {
  /** Stores half of each point, at the cost of a square root when it is read. Default true. */
  compress?: boolean;
}

export async function writeOnePartyKey(r1cs: unknown, write: Write, operation: Operation): Promise<void> {
  const settings = currentSettings();
  const file = await openFile(r1cs, R1CS, operation);
  // A small file can describe a great many signals, so it may take all the memory there is.
  const needs = { build: curveOf(await describe(file, operation)).id, fileBytes: GIB };
  await runLongJob(
    needs,
    { phase: "setup", settings, request: (threads) => rust.setup(threads, file, write) },
    operation,
  );
}

export async function writePackedKey(
  zkey: unknown,
  compress: boolean,
  write: Write,
  operation: Operation,
): Promise<void> {
  // It holds only the packed matrices, so any key fits one thread of wasm32.
  const settings = { threads: 1, tableBytes: 0 };
  const file = await openFile(zkey, KEY, operation);
  const description = await describe(file, operation);
  if (description.protocol === "plonk")
    throw refusal(
      "UNSUPPORTED_KEY",
      `${file.name} is for PLONK, and only Groth16 keys can be packed. Serve it gzipped.`,
    );
  const needs = { build: curveOf(description).id, fileBytes: file.size };
  await runLongJob(needs, { phase: "pack", settings, request: () => rust.pack(file, compress, write) }, operation);
}

/**
 * A one-party Groth16 setup, from fresh randomness that it erases. Resolves to the bytes of a `.zkey`.
 * Whoever runs it could forge proofs, so the key is for development, or for a verifier who runs the setup itself.
 */
export function setup(r1cs: Source, options: CallOptions = {}): Promise<Blob> {
  return publicCall("setup", options, {}, (operation) =>
    collectBlob((write) => writeOnePartyKey(r1cs, write, operation)),
  );
}

/** A Groth16 key with only what proving reads, in about a quarter of the bytes. The same key always gives the same ones. */
export function pack(zkey: Source, options: PackOptions = {}): Promise<Blob> {
  return publicCall("pack", options, { compress: BOOLEAN }, (operation) =>
    collectBlob((write) => writePackedKey(zkey, options.compress !== false, write, operation)),
  );
}

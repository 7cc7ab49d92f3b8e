import { type ErrorCode, type FrumiousError, refusal } from "../base/errors";
import { GIB, MIB } from "../base/values";

export type Format =
  "zkey" | "fkey" | "zkeySections" | "wtns" | "wasm" | "r1cs" | "json" | "arkworks" | "ptau" | "blobSetup";

/** What a file is for. */
export interface Role {
  title: string;
  format: Format;
  otherFormats?: Format[];
  code: ErrorCode;
  maxBytes: number;
  /** Never spooled to disk. */
  secret?: boolean;
}

export const ZKEY: Role = { title: "The proving key", format: "zkey", code: "INVALID_KEY", maxBytes: 16 * GIB };
/** In any form that can prove. */
export const KEY: Role = { ...ZKEY, otherFormats: ["fkey", "zkeySections"] };
export const ARKWORKS_KEY: Role = { ...ZKEY, format: "arkworks" };
export const PTAU: Role = { title: "The powers of tau", format: "ptau", code: "INVALID_KEY", maxBytes: 1024 * GIB };
export const BLOB_SETUP: Role = { ...PTAU, title: "The trusted setup", format: "blobSetup", maxBytes: 4 * MIB };
export const CIRCUIT: Role = { title: "The circuit", format: "wasm", code: "INVALID_CIRCUIT", maxBytes: GIB };
export const R1CS: Role = { title: "The constraint file", format: "r1cs", code: "INVALID_R1CS", maxBytes: 16 * GIB };
export const WITNESS: Role = {
  title: "The witness",
  format: "wtns",
  code: "INVALID_WITNESS",
  maxBytes: 2 * GIB,
  secret: true,
};

/** Parsing with exact numbers takes up to 33 times a file's size in memory. */
export function jsonRole(title: string, code: ErrorCode): Role {
  return { title, format: "json", code, maxBytes: 32 * MIB, secret: true };
}

export function tooLarge(name: string, { maxBytes }: Role): FrumiousError {
  const limit = maxBytes >= GIB ? `${maxBytes / GIB} GiB` : `${maxBytes / MIB} MiB`;
  return refusal("LIMIT_EXCEEDED", `${name} is larger than the limit of ${limit}. Check that it is the right file.`);
}

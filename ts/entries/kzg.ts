// The entry point frumious/kzg.
// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- the declaration bundler starts from this file alone
/// <reference path="../engine/embedded.d.ts" />

export { loadBlobKzg, loadBlobKzgSync } from "../kzg/blobs";
export { loadKzg } from "../kzg/polynomials";
export type {
  BlobKzg,
  BlobKzgOptions,
  CellsAndProofs,
  G1Point,
  Kzg,
  KzgOptions,
  Polynomial,
  SyncBlobKzg,
  TrustedSetup,
} from "../kzg/types";

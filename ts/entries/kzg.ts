// The entry point frumious/kzg.
// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- the declaration bundler starts from this file alone
/// <reference path="../engine/embedded.d.ts" />

export { loadBlobKzg } from "../kzg/blobs";
export { loadKzg } from "../kzg/polynomials";
export type { BlobKzg, BlobKzgOptions, G1Point, Kzg, KzgOptions, Polynomial } from "../kzg/types";

// The entry point frumious/arkworks.
// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- the declaration bundler starts from this file alone
/// <reference path="../engine/embedded.d.ts" />

export { loadProver, serialize } from "../prover/arkworks";

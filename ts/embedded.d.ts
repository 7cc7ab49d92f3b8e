// What scripts/lib/package.mjs puts inside each bundle, so that nothing has to be found at run time.

declare module "embedded:wasm" {
  /** The engine's module: gzip, then base64. */
  const packed: string;
  export default packed;
}

declare module "embedded:glue" {
  type StartWorkers = (module: unknown, memory: unknown, builder: import("./engine/binding").PoolBuilder) => unknown;
  /** The least memory that the module accepts. */
  export const initialPages: number;
  /** wasm-bindgen's glue, for one instance. */
  export function createGlue(startWorkers: StartWorkers): import("./engine/binding").Binding;
}

declare module "embedded:worker" {
  const source: string;
  export default source;
}

declare const PACKAGE_VERSION: string;

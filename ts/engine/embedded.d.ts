// What scripts/lib/package.mjs puts inside each bundle, so that nothing has to be found at run time.

declare module "embedded:wasm" {
  const packed: import("../host/contract").PackedModule;
  export default packed;
}

declare module "embedded:glue" {
  type Glue = import("./instance").Glue;
  export const initialPages: Glue["initialPages"];
  export const memory64: Glue["memory64"];
  export const createGlue: Glue["createGlue"];
}

declare module "embedded:engine-worker" {
  const source: string;
  export default source;
}

declare module "embedded:witness-worker" {
  const source: string;
  export default source;
}

declare module "embedded:points" {
  const base64: string;
  export default base64;
}

declare module "embedded:on-demand" {
  type Name = import("./builds").BuildName;
  /** The builds for which this bundle's own module serves. */
  export const builtIn: Name[];
  /** Each puts its build into the registry. workerd lacks some. */
  export const importers: Partial<Record<Name, () => Promise<unknown>>>;
}

declare module "embedded:name" {
  const name: import("./builds").BuildName;
  export default name;
}

declare const PACKAGE_VERSION: string;

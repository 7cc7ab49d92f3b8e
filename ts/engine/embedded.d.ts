// What scripts/lib/package.mjs puts inside each bundle, so that nothing has to be found at run time.

declare module "embedded:wasm" {
  const packed: string;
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
  type Name = Exclude<import("./builds").BuildName, "basic">;
  const importers: Record<Name, () => Promise<{ default: import("./build").Build }>>;
  export default importers;
}

declare const PACKAGE_VERSION: string;

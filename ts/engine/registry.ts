// The file of a build hands it over through a global, and exports nothing. So one file serves `import()`, and also
// `import` and `importScripts`, by which a service worker must load it ahead.
import type { Build } from "./build";

export function registry(): Record<string, Build | undefined> {
  const key = Symbol.for(`frumious ${PACKAGE_VERSION} builds`);
  return ((globalThis as Record<symbol, Record<string, Build> | undefined>)[key] ??= {});
}

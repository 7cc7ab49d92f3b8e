import { ensureDependencies } from "./dependencies.mjs";

/** Takes a fresh clone to a built `dist/`. Options go to `buildPackage`. */
export async function setUpAndBuild(options) {
  ensureDependencies();
  // Imported late, because it needs the dependencies.
  const { buildPackage } = await import("./package.mjs");
  await buildPackage(options);
}

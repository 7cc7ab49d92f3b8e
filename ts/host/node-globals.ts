// Jest's jsdom runs code in a sandbox without Node's globals. The CommonJS bundle takes those that it needs from here.
import { runInThisContext } from "node:vm";

type Globals = typeof globalThis;

export const nodeGlobals = "document" in globalThis ? (runInThisContext("globalThis") as Globals) : globalThis;

/** A test's own `fetch` comes first. */
export const nodeFetch: typeof fetch = (...args) =>
  ((globalThis as Partial<Globals>).fetch ?? nodeGlobals.fetch)(...args);

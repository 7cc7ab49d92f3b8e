// One build of the Rust module, with all that it takes to run it. The bundler makes a file of this for each build.
import worker from "embedded:engine-worker";
import * as glue from "embedded:glue";
import wasm from "embedded:wasm";
import type { Glue } from "./instance";

export interface Build {
  /** The module: gzip, then base64. */
  wasm: string;
  glue: Glue;
  /** The source of a worker that has this glue. */
  worker: string;
}

export default { glue, wasm, worker } satisfies Build;

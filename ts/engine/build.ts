// One build of the Rust module, with all that it takes to run it. The bundler makes a file of this for each build.
import worker from "embedded:engine-worker";
import * as glue from "embedded:glue";
import wasm from "embedded:wasm";
import type { PackedModule } from "../host/contract";
import type { Glue } from "./instance";

export interface Build {
  wasm: PackedModule;
  glue: Glue;
  /** The source of a worker that has this glue. */
  worker: string;
}

const build: Build = { glue, wasm, worker };
export default build;

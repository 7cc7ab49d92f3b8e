// One build of the Rust module, with all that it takes to run it. The bundler makes a file of this for each build.
import * as glue from "embedded:glue";
import wasm from "embedded:wasm";
import worker from "embedded:worker";
import type { Build } from "./binding";

export default { glue, wasm, worker } satisfies Build;

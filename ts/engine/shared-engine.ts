// Engines without a key, for verification, hashing and reading small files.
import { BN254, type Curve, curveNamed } from "../base/curves";
import type { Operation } from "../base/operation";
import { GIB, MIB } from "../base/values";
import type { InputFile } from "../io/file";
import { WorkerGroup } from "../rpc/worker-group";
import { type BuildName, loadBuild } from "./builds";
import { runOn } from "./engine";
import { maxBytesFor } from "./engine-set";
import type { Description } from "./exports";
import { enginesRunInPlace } from "./plan";
import { type Request, rust } from "./requests";
import type { EngineService } from "./service";

export type SharedEngine = WorkerGroup<EngineService>;

const shared = new Map<BuildName, Promise<SharedEngine>>();

async function start(name: BuildName, memory: { maxBytes: number; reserveBytes?: number }): Promise<SharedEngine> {
  const build = await loadBuild(name);
  return WorkerGroup.startOne(build, enginesRunInPlace(), async (workers) => {
    await workers.first.call("open", { module: await build.module, ...memory });
    return workers;
  });
}

/** A build's one engine that stays, started on first use and again if it dies. Its jobs take turns, a step at a time. */
export async function sharedEngine(build: BuildName): Promise<SharedEngine> {
  const starting = shared.get(build) ?? start(build, { maxBytes: GIB / 2, reserveBytes: 4 * MIB });
  shared.set(build, starting);
  const forget = () => shared.get(build) === starting && shared.delete(build);
  const engine = await starting.catch((error: unknown) => {
    forget();
    throw error;
  });
  if (engine.alive) return engine;
  forget();
  return sharedEngine(build);
}

/** For jobs that need little memory and see no secrets. */
export async function runShared<T>(build: BuildName, request: Request<T>, operation: Operation): Promise<T> {
  return runOn((await sharedEngine(build)).first, request, operation);
}

/** For jobs that read a witness, from files of this size. A wasm memory never shrinks, so theirs ends with them. */
export async function runIsolated<T>(
  build: BuildName,
  fileBytes: number,
  request: Request<T>,
  operation: Operation,
): Promise<T> {
  const workers = await start(build, { maxBytes: maxBytesFor(fileBytes) });
  try {
    return await runOn(workers.first, request, operation);
  } finally {
    await workers.end();
  }
}

/** Whatever is unclear goes to BN254's reader, which says what is wrong with the file. */
export function curveOf({ curve }: Description): Curve {
  return curveNamed(curve) ?? BN254;
}

/** What the header of a key, an `.r1cs` or a `.ptau` says. */
export function describe(file: InputFile, operation: Operation): Promise<Description> {
  return runShared("basic", rust.describe(file), operation);
}

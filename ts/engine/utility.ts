// Engines without a key, for verification, hashing and reading small files.
import type { InputFile } from "../source/random-access";
import type { Task } from "../task";
import { type Crew, openOnOneThread } from "../thread/crew";
import { GIB, MIB } from "../base/values";
import type { BuildName, JobRequest } from "./binding";
import { runJob } from "./job";
import { loadBuild, moduleOf } from "./module";
import { enginesRunInPlace } from "./plan";
import { maxBytesFor } from "./team";

export interface Utility {
  crew: Crew;
  arithmetic: string;
}

const shared = new Map<BuildName, Promise<Utility>>();

async function startUtility(name: BuildName, memory: { maxBytes: number; reserveBytes?: number }): Promise<Utility> {
  const build = await loadBuild(name);
  const compiling = moduleOf(build);
  const open = async (crew: Crew) => ({
    crew,
    arithmetic: await crew.first.call("openEngine", { module: await compiling, ...memory }),
  });
  return openOnOneThread(build, open, enginesRunInPlace());
}

/** A build's one engine that stays, started on first use and again if it dies. Its jobs take turns, a step at a time. */
export async function sharedUtility(build: BuildName): Promise<Utility> {
  const starting = shared.get(build) ?? startUtility(build, { maxBytes: GIB / 2, reserveBytes: 4 * MIB });
  shared.set(build, starting);
  const forget = () => shared.get(build) === starting && shared.delete(build);
  const utility = await starting.catch((error: unknown) => {
    forget();
    throw error;
  });
  if (utility.crew.alive) return utility;
  forget();
  return sharedUtility(build);
}

/** For jobs that need little memory and see no secrets. */
export async function runSmallJob(
  build: BuildName,
  request: JobRequest,
  files: InputFile[],
  task: Task,
): Promise<Uint8Array> {
  return runJob((await sharedUtility(build)).crew.first, request, files, task);
}

/** For jobs that read a witness. A wasm memory never shrinks, so theirs ends with them. */
export async function runIsolatedJob(
  build: BuildName,
  request: JobRequest,
  files: InputFile[],
  task: Task,
): Promise<Uint8Array<ArrayBuffer>> {
  const { crew } = await startUtility(build, { maxBytes: maxBytesFor(files.reduce((sum, { size }) => sum + size, 0)) });
  try {
    return await runJob(crew.first, request, files, task);
  } finally {
    await crew.end();
  }
}

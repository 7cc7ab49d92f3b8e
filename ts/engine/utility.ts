// Engines without a key, for verification, hashing and reading small files.
import type { InputFile } from "../source/random-access";
import type { Task } from "../task";
import { Crew, openOn, openOnOneThread } from "../thread/crew";
import { GIB, MIB } from "../values";
import type { JobRequest } from "./binding";
import { runJob } from "./job";
import { engineModule } from "./module";
import { maxBytesFor } from "./team";

export interface Utility {
  crew: Crew;
  arithmetic: string;
}

let useWorkers = true;
let shared: Promise<Utility> | undefined;

/** For a command-line process, whose thread has nothing else to do: a worker would only add its start-up time. */
export function runUtilitiesInPlace(): void {
  useWorkers = false;
}

function startUtility(memory: { maxBytes: number; reserveBytes?: number }): Promise<Utility> {
  const compiling = engineModule();
  // `open` awaits it, but only after the worker has started.
  compiling.catch(() => undefined);
  const open = async (crew: Crew) => ({
    crew,
    arithmetic: await crew.first.call("openEngine", { module: await compiling, ...memory }),
  });
  return useWorkers ? openOnOneThread(open) : openOn(Crew.inPlace(), open);
}

/** The one engine that stays, started on first use and again if it dies. Its jobs take turns, a step at a time. */
export async function sharedUtility(): Promise<Utility> {
  const starting = (shared ??= startUtility({ maxBytes: GIB / 2, reserveBytes: 4 * MIB }));
  const forget = () => {
    if (shared === starting) shared = undefined;
  };
  const utility = await starting.catch((error: unknown) => {
    forget();
    throw error;
  });
  if (utility.crew.alive) return utility;
  forget();
  return sharedUtility();
}

/** For jobs that need little memory and see no secrets. */
export async function runSmallJob(request: JobRequest, files: InputFile[], task: Task): Promise<Uint8Array> {
  return runJob((await sharedUtility()).crew.first, request, files, task);
}

/** For jobs that read a witness. A wasm memory never shrinks, so theirs ends with them. */
export async function runIsolatedJob(
  request: JobRequest,
  files: InputFile[],
  task: Task,
): Promise<Uint8Array<ArrayBuffer>> {
  const { crew } = await startUtility({ maxBytes: maxBytesFor(files.reduce((sum, { size }) => sum + size, 0)) });
  try {
    return await runJob(crew.first, request, files, task);
  } finally {
    await crew.end();
  }
}

// Keys that a 32-bit memory may not hold.
import { mayUseMemory64, MAX_BYTES, memory64Remedy } from "../engine/memory64";
import { plansFor, SINGLE } from "../engine/plan";
import { sharedUtility } from "../engine/utility";
import { hasCode, refusal } from "../base/errors";
import type { Settings } from "../settings";
import { shapeOfKey } from "../source/header";
import type { InputFile } from "../source/random-access";
import { KEY, type Role } from "../source/roles";
import type { Task } from "../task";
import { MIB } from "../base/values";

/** A smaller key fits wasm32 on any number of threads. */
const LARGE_FILE_BYTES = 512 * MIB;

/** A header that is cut or absurd passes, and the engine then says what is wrong with the file. */
async function refuseIfTooLarge(start: InputFile, settings: Settings): Promise<void> {
  const shape = await shapeOfKey(start);
  if (!shape || mayUseMemory64(settings)) return;
  const { curve, signals, publicSignals, domain } = shape;
  // A signal has three points in G1 and one in G2.
  const pointBytes = curve.coordinateBytes * (10 * signals + 2 * domain);
  if (pointBytes < LARGE_FILE_BYTES || pointBytes > KEY.maxBytes || publicSignals >= signals) return;

  const [{ mode, threads } = SINGLE] = plansFor(settings);
  const split = mode === "sharded" ? ([1, threads] as const) : ([threads, 1] as const);
  const { crew } = await sharedUtility(curve.build);
  const bytes = (await crew.first.call("compute", ["keyBytes", signals, publicSignals, domain, ...split])) as number;
  if (bytes <= MAX_BYTES.wasm32) return;
  throw refusal(
    "OUT_OF_MEMORY",
    `${start.name} needs at least ${Math.ceil(bytes / MIB)} MiB of memory, and 32-bit WebAssembly has at most ` +
      `${MAX_BYTES.wasm32 / MIB} MiB. ${memory64Remedy()}`,
  );
}

/** The role of a key that is to be loaded: a download that could not be is refused at its header. */
export function keyToLoad(settings: Settings): Role {
  return { ...KEY, checkStart: (start) => refuseIfTooLarge(start, settings) };
}

/**
 * Loads a key on wasm32 if it fits there, and else on wasm64. An engine works out its need from the header, and
 * reserves it before it reads on, so the first attempt fails at once unless the matrices tip the balance.
 */
export async function in32Or64Bits<T>(
  file: InputFile,
  settings: Settings,
  task: Task,
  load: (memory64: boolean, task: Task) => Promise<T>,
): Promise<T> {
  if (settings.memory64 || file.size < LARGE_FILE_BYTES) return load(settings.memory64 === true, task);
  try {
    return await task.attempt((attempt) => load(false, attempt));
  } catch (error) {
    if (!hasCode(error, "OUT_OF_MEMORY")) throw error;
    if (mayUseMemory64(settings)) return load(true, task);
    throw refusal("OUT_OF_MEMORY", `${error.message} ${memory64Remedy()}`);
  }
}

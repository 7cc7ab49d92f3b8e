import { platform } from "#platform";
import type { Build } from "../engine/binding";
import { causeOf, type FrumiousError, hasCode, refusal } from "../base/errors";
import { linkInPlace } from "./in-place";
import type { Link, LinkEvents } from "./messages";
import { Thread } from "./thread";

/** Some embedded browsers neither start a worker nor report an error. */
const START_TIMEOUT_MS = 15_000;

/** Threads that live and end together, because one that traps leaves its peers waiting for ever. */
export class Crew {
  readonly threads: Thread[] = [];
  #ending: Promise<unknown> | undefined;
  #cause: FrumiousError | undefined;

  private constructor(readonly inPlace: boolean) {}

  /**
   * Resolves when every thread has answered, and rejects with WORKER_FAILED if one cannot.
   * With `inPlace`, the first is the caller's own thread.
   */
  static async start(build: Build, size: number, inPlace = false): Promise<Crew> {
    const crew = new Crew(inPlace);
    const timer = setTimeout(() => crew.#fail("it did not start in time"), START_TIMEOUT_MS);
    try {
      if (inPlace) crew.#add((events) => linkInPlace(build.glue, events));
      while (crew.threads.length < size) {
        // Each start holds this thread for milliseconds.
        await platform.nextTask();
        if (crew.#cause) throw crew.#cause;
        crew.#add((events) => platform.spawnWorker(build.worker, events));
      }
      await Promise.all(crew.threads.map((thread) => thread.call("ping", undefined)));
      return crew;
    } catch (error) {
      await crew.end();
      throw crew.#cause ?? workerFailure(causeOf(error));
    } finally {
      clearTimeout(timer);
    }
  }

  get alive(): boolean {
    return this.#ending === undefined;
  }

  get first(): Thread {
    return this.threads[0] as Thread;
  }

  /** Ends every thread, and with them their memories. Calls in flight, and later ones, reject. */
  async end(): Promise<void> {
    const reason = this.#cause ?? disposed();
    await (this.#ending ??= Promise.all(this.threads.map((thread) => thread.end(reason))));
  }

  #add(connect: (events: LinkEvents) => Link): void {
    this.threads.push(new Thread(connect, (cause) => this.#fail(cause)));
  }

  #fail(cause: string): void {
    if (!this.alive) return;
    this.#cause = workerFailure(cause);
    void this.end();
  }
}

/** Runs `open` on a crew as soon as it has started, and ends the crew if that fails. */
export async function openOn<T>(starting: Promise<Crew>, open: (crew: Crew) => Promise<T>): Promise<T> {
  const crew = await starting;
  try {
    return await open(crew);
  } catch (error) {
    await crew.end();
    throw error;
  }
}

/** The same for a crew of one: a worker, or the caller's thread where a worker cannot be had. */
export async function openOnOneThread<T>(build: Build, open: (crew: Crew) => Promise<T>, inPlace = false): Promise<T> {
  try {
    return await openOn(Crew.start(build, 1, inPlace), open);
  } catch (error) {
    if (inPlace || !hasCode(error, "WORKER_FAILED")) throw error;
    return openOnOneThread(build, open, true);
  }
}

function workerFailure(cause: string): FrumiousError {
  const remedy = "The host may be out of memory. Load the prover again, perhaps with fewer threads.";
  return refusal("WORKER_FAILED", `A worker stopped unexpectedly (${cause}). ${remedy}`);
}

export function disposed(): FrumiousError {
  return refusal("DISPOSED", "This has been disposed of. Load it again to go on.");
}

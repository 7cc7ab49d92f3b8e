import { host } from "#host";
import { thread } from "#thread";
import { causeOf, disposed, type FrumiousError, hasCode, refusal } from "../base/errors";
import type { Link, LinkEvents } from "../host/contract";
import { linkInPlace } from "./in-place";
import type { Program, Service } from "./messages";
import { Remote } from "./remote";

/** Each start holds the caller's thread for milliseconds. */
const STARTS_PER_TURN = 4;

/** Workers that live and end together, because one that traps leaves its peers waiting for ever. */
export class WorkerGroup<S extends Service> {
  readonly members: Remote<S>[] = [];
  #ending: Promise<unknown> | undefined;
  #cause: FrumiousError | undefined;

  private constructor(readonly inPlace: boolean) {}

  /**
   * Runs `open` on new workers, without waiting for them to answer, and ends them if it fails. Where they cannot start,
   * that is with WORKER_FAILED. With `inPlace`, the first is the caller's own thread.
   */
  static async start<S extends Service, T>(
    program: Program<S>,
    { size, inPlace }: { size: number; inPlace: boolean },
    open: (group: WorkerGroup<S>) => Promise<T>,
  ): Promise<T> {
    const group = new WorkerGroup<S>(inPlace);
    try {
      if (inPlace) group.#add((events) => linkInPlace(program, events));
      while (group.alive && group.members.length < size) {
        group.#add((events) => host.spawnWorker(program.source, events));
        if (group.members.length % STARTS_PER_TURN === 0) await thread.nextTask();
      }
      if (group.#cause) throw group.#cause;
      return await open(group);
    } catch (error) {
      await group.end();
      throw error;
    }
  }

  /** The same for a group of one: a worker, or the caller's thread where a worker cannot be had. */
  static async startOne<S extends Service, T>(
    program: Program<S>,
    inPlace: boolean,
    open: (group: WorkerGroup<S>) => Promise<T>,
  ): Promise<T> {
    try {
      return await WorkerGroup.start(program, { size: 1, inPlace }, open);
    } catch (error) {
      if (inPlace || !hasCode(error, "WORKER_FAILED")) throw error;
      return WorkerGroup.startOne(program, true, open);
    }
  }

  get alive(): boolean {
    return this.#ending === undefined;
  }

  get first(): Remote<S> {
    return this.members[0] as Remote<S>;
  }

  /** Ends every worker, and with them their memories. Calls in flight, and later ones, reject. */
  async end(): Promise<void> {
    const reason = this.#cause ?? disposed();
    await (this.#ending ??= Promise.all(this.members.map((member) => member.end(reason))));
  }

  #add(connect: (events: LinkEvents) => Link): void {
    try {
      this.members.push(new Remote(connect, (cause) => this.#fail(cause)));
    } catch (error) {
      this.#fail(causeOf(error));
    }
  }

  #fail(cause: string): void {
    if (!this.alive) return;
    const remedy = "The host may be out of memory. Load the prover again, perhaps with fewer threads.";
    this.#cause = refusal("WORKER_FAILED", `A worker stopped unexpectedly (${cause}). ${remedy}`);
    void this.end();
  }
}

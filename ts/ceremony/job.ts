// What every step of a ceremony shares.
import type { Operation } from "../base/operation";
import type { Settings } from "../base/settings";
import { GIB } from "../base/values";
import { runLongJob } from "../engine/engine-set";
import type { Request } from "../engine/requests";
import type { Format } from "../io/roles";
import { type Sink, type Target, writeOutputs } from "../io/sinks";
import type { Log } from "./report";

export interface Context {
  operation: Operation;
  /** As they were at the call. */
  settings: Settings;
  log?: Log | undefined;
}

/** A setup may take all the memory there is. It is address space until it is used. */
export const NEEDS = { build: "ceremony", fileBytes: GIB } as const;

/** Runs a job in an engine of its own, whose memory ends with it. */
export function runJob<T>(request: (threads: number) => Request<T>, { operation, settings }: Context): Promise<T> {
  return runLongJob(NEEDS, { phase: "setup", settings, request }, operation);
}

/** Runs `body` with a sink for an output, which must be none of the call's `sources`. */
export function writing<T>(
  [target, format]: [Target, Format],
  sources: unknown[],
  operation: Operation,
  body: (sink: Sink) => Promise<T>,
): Promise<T> {
  const targets = ["path" in target ? { ...target, format } : target] as const;
  return writeOutputs({ targets, inputs: pathsAmong(sources) }, operation, ([sink]) => body(sink));
}

export const pathsAmong = (sources: unknown[]) => sources.flat().filter((source) => typeof source === "string");

// What a command is.
import type { Operation } from "../base/operation";
import { type PathTarget, type Sink, writeOutputs } from "../io/sinks";

export interface Parameter {
  /** Its default, if it `isOptional`; and else what the help calls it. */
  name: string;
  isOptional: boolean;
  /** No output may replace an input. */
  isInput: boolean;
}

/** A file that it reads, by its default name. */
export const input = (name: string): Parameter => ({ name, isOptional: true, isInput: true });
/** A file that it writes, or any other word, by its default. */
export const output = (name: string): Parameter => ({ name, isOptional: true, isInput: false });

export interface Option {
  summary: string;
  /** What the help calls its value. An option without one is a flag. */
  value?: string;
  short?: string;
}

export interface Context {
  operation: Operation;
  /** The values of the options that were given, by their long names. A flag's is "true". */
  options: Partial<Record<string, string>>;
  /** The paths that it reads. */
  inputs: string[];
}

export interface Command {
  name: string;
  aliases: string[];
  summary: string;
  parameters: Parameter[];
  /** Besides those of every command. */
  options?: Record<string, Option>;
  /** One that resolves to false has failed its check. */
  run: (context: Context, ...words: never[]) => Promise<unknown>;
}

/** Under --force, an output replaces anything. */
export function forcedIfAsked({ options }: Context, target: PathTarget): PathTarget {
  return options.force ? { ...target, replaces: "anything" } : target;
}

/** Runs `body` with a sink for each output, and puts them in place only if it succeeds. */
export function writeFiles<const Targets extends readonly PathTarget[], T>(
  context: Context,
  targets: Targets,
  body: (sinks: { [Index in keyof Targets]: Sink }) => Promise<T>,
): Promise<T> {
  const forced = targets.map((target) => forcedIfAsked(context, target));
  return writeOutputs({ targets: forced, inputs: context.inputs }, context.operation, (sinks) =>
    body(sinks as { [Index in keyof Targets]: Sink }),
  );
}

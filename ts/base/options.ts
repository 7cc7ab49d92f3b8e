// Options are checked strictly, because one that is misspelt, such as a pin, would otherwise do nothing in silence.
import { listed, quote, refusal } from "./errors";
import { type CallOptions, Operation } from "./operation";
import { classOf, isObject } from "./values";

export interface Rule {
  /** Completes "The option NAME must be …". */
  expected: string;
  accepts(value: unknown): boolean;
  /** Refuses `undefined`, which otherwise stands for the default. */
  mayNotBeEmpty?: boolean;
}

export type Rules<Options> = Record<keyof Options, Rule>;

export const ANYTHING: Rule = { expected: "given", accepts: () => true };
export const BOOLEAN: Rule = { expected: "true or false", accepts: (value) => typeof value === "boolean" };
export const FUNCTION: Rule = { expected: "a function", accepts: (value) => typeof value === "function" };

export const BYTE_COUNT: Rule = {
  expected: "a number of bytes, such as 256 * 2 ** 20",
  accepts: (value) => typeof value === "number" && value >= 0,
};

export function oneOf(...names: string[]): Rule {
  return { expected: listed(names.map(quote), "or"), accepts: (value) => names.includes(value as string) };
}

export function wholeNumber(least: number, most: number): Rule {
  return {
    expected: `a whole number from ${least} to ${most}`,
    accepts: (value) => typeof value === "number" && Number.isInteger(value) && value >= least && value <= most,
  };
}

const CALL_RULES: Rules<CallOptions> = {
  signal: {
    expected: "an AbortSignal, such as controller.signal",
    accepts: (value) => isObject(value) && "aborted" in value && typeof value.addEventListener === "function",
  },
  onProgress: FUNCTION,
};

/** `owner` is what takes them, such as "loadProver". */
export function checkOptions(owner: string, options: unknown, rules: Record<string, Rule>, noun = "option"): void {
  const takes = listed(Object.keys(rules), "and");
  if (!isObject(options) || !["Object", "Module"].includes(classOf(options))) {
    throw refusal("INVALID_ARGUMENT", `${owner} takes its ${noun}s in an object, which may have ${takes}.`);
  }
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(rules, name));
  if (unknown !== undefined) {
    throw refusal("INVALID_ARGUMENT", `${owner} has no ${noun} ${quote(unknown)}. Its ${noun}s are ${takes}.`);
  }
  for (const [name, rule] of Object.entries(rules)) {
    const value = options[name];
    if (value === undefined ? !(rule.mayNotBeEmpty && name in options) : rule.accepts(value)) continue;
    const remedy = value === undefined ? " It is undefined: give it a value, or leave it out." : "";
    throw refusal("INVALID_ARGUMENT", `The ${noun} ${name} must be ${rule.expected}, in ${owner}.${remedy}`);
  }
}

/** The frame of a public call that takes `signal`, `onProgress` and the options of `rules`. */
export async function publicCall<Options extends CallOptions, T>(
  name: string,
  options: Options,
  rules: Rules<Omit<Options, keyof CallOptions>>,
  body: (operation: Operation) => Promise<T>,
): Promise<T> {
  checkOptions(name, options, { ...rules, ...CALL_RULES });
  return Operation.run(options, body);
}

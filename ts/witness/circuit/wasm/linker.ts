// Functions that are written as code, and that find each other's numbers.
import { type Code, type Local, local, OP, times, TYPE, typed, unsigned, type Value } from "./code";

export interface Routine<Context = unknown> {
  params: number[];
  result?: number;
  body(scope: Scope<Context>, ...params: Local[]): Code;
}

/** What a routine's body is written with. */
export type Scope<Context = unknown> = Context & {
  /** An i64 unless another type is given. It starts as zero. */
  local(type?: number): Local;
  locals(count: number): Local[];
  call(routine: Routine<Context>, ...args: Value[]): Code;
};

export const flatten = (code: Code): number[] => (code as unknown[]).flat(Infinity) as number[];

export function sized(code: Code): Code {
  const bytes = flatten(code);
  return [unsigned(bytes.length), bytes];
}

export const listed = (items: Code[]): Code => [unsigned(items.length), items];

/** Numbers routines from `firstIndex`, in the order in which they are first asked for. */
export class Linker<Context> {
  readonly #indices = new Map<Routine<Context>, number>();

  constructor(
    readonly context: Context,
    readonly firstIndex: number,
  ) {}

  indexOf(routine: Routine<Context>): number {
    const index = this.#indices.get(routine) ?? this.firstIndex + this.#indices.size;
    this.#indices.set(routine, index);
    return index;
  }

  /** Entries of the type and code sections, for every routine that was asked for and those that they call. */
  link(): { types: Code[]; bodies: Code[] } {
    const [types, bodies]: [Code[], Code[]] = [[], []];
    for (const routine of this.#indices.keys()) {
      const { params, result } = routine;
      const locals: number[] = [];
      const scope = this.#scope(locals);
      const code = routine.body(scope, ...params.map((type) => scope.local(type)));
      types.push([TYPE.function, params.length, params, result ? [1, result] : 0]);
      bodies.push(sized([declared(locals.slice(params.length)), code, OP.end]));
    }
    return { types, bodies };
  }

  #scope(locals: number[]): Scope<Context> {
    const add = (type = TYPE.i64) => local(type, locals.push(type) - 1);
    return {
      ...this.context,
      local: add,
      locals: (count) => times(count, () => add()),
      call: (routine, ...args) => [
        routine.params.map((type, i) => typed(type, args[i] as Value)),
        [OP.call, unsigned(this.indexOf(routine))],
      ],
    };
  }
}

/** Locals are declared in runs of one type. */
function declared(types: number[]): Code {
  const starts = types.flatMap((type, i) => (type === types[i - 1] ? [] : [i]));
  return listed(starts.map((start, i) => [unsigned((starts[i + 1] ?? types.length) - start), types[start] as number]));
}

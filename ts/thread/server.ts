// The worker's side: runs the supervisor's calls. Every worker can be an engine, a pool thread or a circuit's host.
import type { Glue } from "../engine/binding";
import { EngineService } from "../engine/service";
import { causeOf, ERROR_CODES } from "../base/errors";
import { WitnessService } from "../witness/service";
import type { Call, Refusal, Reply, Request } from "./messages";

function createMethods(engine: EngineService, witness: WitnessService) {
  return {
    ping: () => undefined,
    openEngine: engine.open.bind(engine),
    joinPool: engine.joinPool.bind(engine),
    buildPool: engine.buildPool.bind(engine),
    startJob: engine.startJob.bind(engine),
    resumeJob: engine.resumeJob.bind(engine),
    endJob: engine.endJob.bind(engine),
    forget: engine.forget.bind(engine),
    compute: engine.compute.bind(engine),
    loadCircuit: witness.load.bind(witness),
    calculate: witness.calculate.bind(witness),
  };
}

export type Methods = ReturnType<typeof createMethods>;

function asRefusal(error: unknown): Refusal | undefined {
  const { code, message, file } = Object(error) as Refusal;
  return ERROR_CODES.includes(code) ? { code, message, file } : undefined;
}

/** Returns the handler of requests. Whatever is thrown, other than a refusal, is a crash and ends the worker. */
export function createServer(
  glue: Glue,
  post: (reply: Reply, transfer: Transferable[]) => void,
  nextTask: () => Promise<void>,
): (request: Request) => void {
  const engine = new EngineService(glue, nextTask);
  const witness = new WitnessService();
  const methods = createMethods(engine, witness);
  const memoryBytes = () => engine.memoryBytes + witness.memoryBytes;

  async function answer({ id, method, argument }: Request): Promise<void> {
    const transfer: Transferable[] = [];
    const afterReply: (() => void)[] = [];
    const call: Call<unknown> = {
      note: (note) => post({ kind: "note", id, note }, []),
      transfer: (buffer) => transfer.push(buffer),
      afterReply: (work) => afterReply.push(work),
    };
    try {
      const run = methods[method as keyof Methods] as (argument: unknown, call: Call<unknown>) => unknown;
      const result = await run(argument, call);
      post({ kind: "result", id, result, memoryBytes: memoryBytes() }, transfer);
      for (const work of afterReply) work();
    } catch (error) {
      const refusal = asRefusal(error);
      if (refusal) post({ kind: "refusal", id, refusal, memoryBytes: memoryBytes() }, []);
      else post({ kind: "crash", cause: causeOf(error) }, []);
    }
  }

  return (request) => void answer(request);
}

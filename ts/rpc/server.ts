// The service's side of the calls.
import { thread } from "#thread";
import { causeOf, ERROR_CODES } from "../base/errors";
import type { Call, Refusal, Reply, Request, Service } from "./messages";

type Post = (reply: Reply, transfer: Transferable[]) => void;
type Method = (argument: unknown, call: Call<unknown>) => unknown;

function asRefusal(error: unknown): Refusal | undefined {
  const { code, message, file } = Object(error) as Refusal;
  return ERROR_CODES.includes(code) ? { code, message, file } : undefined;
}

/** Whatever is thrown, other than a refusal, is a crash and ends the worker. */
export async function answer(service: Service, { id, method, argument }: Request, post: Post): Promise<void> {
  const transfer: Transferable[] = [];
  const afterReply: (() => void)[] = [];
  const call: Call<unknown> = {
    note: (note, moved = []) => id !== undefined && post({ kind: "note", id, note }, moved),
    transfer: (buffer) => transfer.push(buffer),
    afterReply: (work) => afterReply.push(work),
  };
  try {
    const result = await (Reflect.get(service, method) as Method).call(service, argument, call);
    if (id !== undefined) post({ kind: "result", id, result, memoryBytes: service.memoryBytes }, transfer);
    for (const work of afterReply) work();
  } catch (error) {
    const refusal = asRefusal(error);
    if (refusal && id !== undefined) post({ kind: "refusal", id, refusal, memoryBytes: service.memoryBytes }, []);
    else post({ kind: "crash", cause: causeOf(error) }, []);
  }
}

/** The whole of a worker's work. */
export function serve(service: Service): void {
  const post: Post = thread.listen((request: Request) => void answer(service, request, post));
  post({ kind: "started" }, []);
}

// The caller's side of a job: it reads the files that the job borrows, takes its output, and carries its messages.
import type { Operation } from "../base/operation";
import { BLOCK_BYTES, isObject } from "../base/values";
import type { InputFile } from "../io/file";
import type { Remote } from "../rpc/remote";
import { buffersOf, type Delivery, erase, type JobNote, type Lent, type Letter } from "./loans";
import { PEERS, type PortFile, type Request, type Write } from "./requests";
import type { EngineService } from "./service";

export type Engine = Remote<EngineService>;

/** `readFraction` is that of a key which is read while it proves. */
export type OnProgress = (shard: number, fraction: number, readFraction: number) => void;

let nextJobId = 0;

const isFile = (argument: unknown): argument is InputFile => isObject(argument) && "readInto" in argument;
const isPort = (argument: unknown): argument is PortFile => isObject(argument) && "port" in argument;

function lend(argument: unknown): unknown {
  if (isFile(argument)) return { lent: "file", size: argument.size, landed: argument.landed } satisfies Lent;
  if (isPort(argument)) return { lent: "port", port: argument.port } satisfies Lent;
  if (typeof argument === "function") return { lent: "output" } satisfies Lent;
  return argument === PEERS ? ({ lent: "peers" } satisfies Lent) : argument;
}

async function readBlock(
  file: InputFile,
  { argument, block, buffer }: Extract<JobNote, { kind: "want" }>,
): Promise<Delivery> {
  const offset = block * BLOCK_BYTES;
  const room = Math.max(0, Math.min(BLOCK_BYTES, file.size - offset));
  const target = buffer && buffer.byteLength >= room ? new Uint8Array(buffer, 0, room) : new Uint8Array(room);
  const bytes = target.subarray(0, await file.readInto(target, offset));
  const landed = Math.max(file.landed, bytes.length > 0 ? offset + bytes.length : 0);
  return { kind: "block", argument, block, bytes, size: file.size, landed };
}

/**
 * Runs one job on several engines, each with its own request, and gives their results. If one fails or the operation
 * is cancelled, this rejects only after every engine has let go of the job.
 */
export async function runOnEach<T>(
  engines: Engine[],
  requestFor: (shard: number) => Request<T>,
  operation: Operation,
  onProgress?: OnProgress,
): Promise<T[]> {
  operation.throwIfCancelled();
  const [id, requests] = [nextJobId++, engines.map((_, shard) => requestFor(shard))];
  let failure: { reason: unknown } | undefined;
  const fail = (reason: unknown) => {
    if (!failure) for (const engine of engines) engine.send("cancel", id);
    failure ??= { reason };
  };
  const deliver = (shard: number, delivery: Delivery) =>
    engines[shard]?.send("deliver", { id, delivery }, buffersOf(delivery));
  const forward = (all: Letter[], isRound = false) => {
    for (const shard of engines.keys()) {
      const letters = all.filter((letter) => letter.shard === shard);
      if (letters.length > 0) deliver(shard, { kind: "letters", letters, isRound });
    }
  };
  // A round is held until it is whole, so that it takes one message to each shard, and not one from each to each.
  const round: Letter[][] = [];
  const hold = (letters: Letter[]) => round.push(letters) === engines.length && forward(round.splice(0).flat(), true);
  let writing: Promise<unknown> = Promise.resolve();

  const runs = requests.map(({ name, args }, shard) => {
    const onNote = (note: JobNote) => {
      if (note.kind === "progress") onProgress?.(shard, note.fraction, note.readFraction);
      else if (note.kind === "letters") (note.isRound ? hold : forward)(note.letters);
      else if (note.kind === "want")
        readBlock(args[note.argument] as InputFile, note).then((block) => deliver(shard, block), fail);
      else
        writing = writing
          .then(() => failure ?? (args[note.argument] as Write)(note.bytes))
          .then(() => deliver(shard, { kind: "written" }), fail);
    };
    const transfer = args.filter(isPort).map(({ port }) => port);
    const fileNames = args.map((argument) => (isFile(argument) || isPort(argument) ? argument.name : ""));
    const running = (engines[shard] as Engine).call(
      "run",
      { id, name, args: args.map(lend) },
      { onNote, transfer, fileNames },
    );
    return running.catch(fail);
  });
  const withdraw = operation.onCancel(fail);
  const results = await Promise.all(runs);
  for (const { bytes } of round.flat()) erase(bytes.buffer);
  await writing;
  withdraw();
  if (failure) throw failure.reason;
  return results as T[];
}

export async function runOn<T>(
  engine: Engine,
  request: Request<T>,
  operation: Operation,
  onProgress?: OnProgress,
): Promise<T> {
  return (await runOnEach([engine], () => request, operation, onProgress))[0] as T;
}

// Turns any `Source` into an `InputFile`, which stays open until it is closed or its operation ends.
import { host } from "#host";
import type { Operation } from "../base/operation";
import { forLater } from "../base/promises";
import { Turns } from "../base/turns";
import { type Chunks, chunksOfFile, chunksOfStream, gunzipped, isGzip, peek } from "./chunks";
import { downloadsOf, type Transfer } from "./downloads";
import { download } from "./fetch";
import { fileOf, type InputFile, joined, readRange, unreadable } from "./file";
import { checkFormat, checkPart } from "./identify";
import { type Role, tooLarge } from "./roles";
import { labelOf, nameOf, type Part, partsOf } from "./sources";
import { Spool, Storage } from "./spool";

/** The next part is asked for while one arrives, so that its round trip costs nothing. */
const PARTS_AT_ONCE = 2;

export interface OpenedFile extends InputFile {
  /** Where the host vouches for it: a value that is the same for two files only if their bytes are. */
  readonly version: unknown;
  close(): Promise<void>;
}

const blobVersions = new WeakMap<Blob, symbol>();

/** A Blob never changes, or else its reads fail. But that of `Bun.file` follows its path. */
function versionOf(blob: Blob): symbol | undefined {
  if ("exists" in blob) return undefined;
  const version = blobVersions.get(blob) ?? Symbol();
  blobVersions.set(blob, version);
  return version;
}

/** The opening of one file. */
class Opener {
  version: unknown;
  readonly #storage: Storage;
  readonly #closers: (() => unknown)[] = [];
  #closing: Promise<unknown> | undefined;
  /** The first part decides, since a later slice of a plain file may begin with anything. */
  #firstIsGzip: Promise<boolean> | undefined;

  constructor(
    private readonly role: Role,
    private readonly operation: Operation,
    private readonly reload: boolean,
  ) {
    this.#storage = new Storage(role);
  }

  async open(parts: Part[]): Promise<InputFile> {
    const { role, operation } = this;
    const fetched = parts.filter(({ kind }) => kind === "url" || kind === "response");
    const transfers = downloadsOf(operation).expect(fetched.length);
    const transferOf = (part: Part) => transfers[fetched.indexOf(part)] as Transfer;
    const [only] = parts;
    if (only && parts.length === 1) return this.#openPart(only, role.title, transferOf(only));

    const turns = new Turns(PARTS_AT_ONCE);
    const openInTurn = (part: Part, index: number) =>
      new Promise<InputFile>((resolve, reject) => {
        const whileArriving = async () => {
          const file = await this.#openPart(part, `${role.title}'s part ${index + 1}`, transferOf(part));
          await checkPart(file, role);
          resolve(file);
          await file.arrival;
        };
        turns.run(operation, whileArriving).catch(reject);
      });
    return joined(nameOf(parts, role), parts.map(openInTurn).map(forLater));
  }

  async close(): Promise<void> {
    await (this.#closing ??= Promise.allSettled([...this.#closers.map((close) => close()), this.#storage.close()]));
  }

  readonly #onClose = (close: () => unknown): void => {
    if (this.#closing) void close();
    else this.#closers.push(close);
  };

  async #openPart(part: Part, title: string, transfer: Transfer): Promise<InputFile> {
    if (this.#closing) throw unreadable(title, "it was closed");
    const name = title + labelOf(part);
    const opening = this.#contentOf(part, name, transfer).then(
      async (content) =>
        typeof content === "function" ? peek(content) : ([await readRange(content, 0, 3), content] as const),
      (error: unknown) => Promise.reject(unreadable(title + labelOf(part, false), error)),
    );
    this.#firstIsGzip ??= forLater(opening.then(([start]) => isGzip(start)));
    const [start, content] = await opening.catch((error: unknown) => Promise.reject(unreadable(name, error)));
    if (!(isGzip(start) && (await this.#firstIsGzip))) {
      return typeof content === "function" ? new Spool(name, content, this.#storage) : content;
    }
    const packed = typeof content === "function" ? content : chunksOfFile(content);
    return new Spool(name, gunzipped(packed, this.#onClose), this.#storage);
  }

  async #contentOf({ kind, value }: Part, name: string, transfer: Transfer): Promise<InputFile | Chunks> {
    if (kind === "bytes") return fileOf(name, value);
    if (kind === "stream") return downloadsOf(this.operation).chunksOf(value, this.#onClose);
    if (kind === "blob") {
      this.version = versionOf(value);
      return fileOf(name, value);
    }
    if (kind === "path" && host.files) {
      const file = await host.files.open(/^file:/i.test(String(value)) ? new URL(value) : value);
      this.#onClose(() => file.close());
      return "size" in file.content ? fileOf(name, file.content) : chunksOfStream(file.content, this.#onClose);
    }
    const { operation, reload } = this;
    const { chunks, version } = await download(value, { operation, transfer, onClose: this.#onClose, reload });
    this.version = version;
    return chunks;
  }
}

/** Resolves as soon as the file is known to begin as its role requires. `reload` goes past the HTTP cache. */
export async function openArriving(
  source: unknown,
  role: Role,
  operation: Operation,
  reload = false,
): Promise<OpenedFile> {
  operation.throwIfCancelled();
  const [parts, opener, downloads] = [
    partsOf(source, role),
    new Opener(role, operation, reload),
    downloadsOf(operation),
  ];
  const close = () => opener.close();
  operation.defer(close);
  const opening = opener.open(parts);
  operation.onCancel(() => void close());
  downloads.arrivingFiles++;
  void forLater(opening.then(({ arrival }) => arrival).finally(() => downloads.arrivingFiles--));

  const file = await opening;
  await checkFormat(file, role);
  if (file.landed > role.maxBytes) throw tooLarge(file.name, role);
  return Object.assign(file, { version: parts.length === 1 ? opener.version : undefined, close });
}

/** Resolves once all of the file has landed, so that its size is known. */
export async function openFile(source: unknown, role: Role, operation: Operation): Promise<OpenedFile> {
  const file = await openArriving(source, role, operation);
  await file.arrival;
  if (file.size > role.maxBytes) throw tooLarge(file.name, role);
  return file;
}

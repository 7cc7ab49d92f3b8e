import { hasCode, refusal } from "../base/errors";
import { Operation } from "../base/operation";
import type { ProofResult, Protocol, VerificationKeyOf } from "../base/types";
import { MIB } from "../base/values";
import { EngineSet } from "../engine/engine-set";
import type { Description } from "../engine/exports";
import { mayUseMemory64, memory64Remedy } from "../engine/memory64";
import { rust } from "../engine/requests";
import { curveOf } from "../engine/shared-engine";
import type { InputFile } from "../io/file";
import { GROTH16, type Holding, type KeyFile, type Scheme, SCHEMES } from "./schemes";
import type { Witness } from "./witnesses";

/** A smaller key fits wasm32 on any number of threads. */
const LARGE_KEY_BYTES = 512 * MIB;

/** A proving key inside its engines. It is read by `read`, or by its first proof as the bytes arrive. */
export class ProvingKey {
  readonly name: string;
  #engines: EngineSet;
  #unread: KeyFile | undefined;
  #record: Uint8Array = new Uint8Array();
  readonly #curve: KeyFile["curve"];

  /** If the operation that reads it fails, then or later on, the engines are ended. */
  constructor(
    engines: EngineSet,
    private readonly scheme: Scheme,
    key: KeyFile,
    private readonly holding: Holding,
  ) {
    [this.#engines, this.#unread, this.#curve, this.name] = [engines, key, key.curve, key.file.name];
  }

  /** Starts the engines that the key's header asks for. A call that names its `protocol` refuses a key of the other. */
  static async open(
    opening: Promise<InputFile>,
    protocol: Protocol | undefined,
    holding: Holding,
    operation: Operation,
  ): Promise<ProvingKey> {
    let [scheme, key] = [SCHEMES[protocol ?? "groth16"], undefined as KeyFile | undefined];
    const needs = (description: Description, file: InputFile) => {
      const found = description.protocol ? SCHEMES[description.protocol] : scheme;
      if (protocol && found !== scheme) {
        const remedy = `Use ${String(description.protocol)} in place of ${protocol}.`;
        throw refusal("UNSUPPORTED_KEY", `${file.name} is for ${found.title}, not ${scheme.title}. ${remedy}`);
      }
      [scheme, key] = [found, { file, curve: curveOf(description), bytes: description.zkeyBytes ?? Infinity }];
      return scheme.needs(key, holding);
    };
    const guess = { build: scheme.likelyBuild(holding), hasOwner: true, file: opening, needs };
    return new ProvingKey(await EngineSet.start(guess, holding, operation), scheme, key as KeyFile, holding);
  }

  get alive(): boolean {
    return this.#engines.alive;
  }

  get isWhole(): boolean {
    return this.#unread === undefined;
  }

  read(operation: Operation): Promise<void> {
    return this.#reading(operation, async (file) => {
      this.#record = await this.#engines.load("key", () => this.scheme.load(file), operation);
    });
  }

  /** Of a key that is whole. It is not checked to be sound. */
  async verificationKey(operation: Operation): Promise<VerificationKeyOf<Protocol>> {
    if (this.#record.length === 0) this.#record = await this.#engines.runOnFirst(rust.verificationKey(), operation);
    return this.scheme.keyToJson(this.#record, this.#curve);
  }

  /** Proofs take turns. A key that is not whole has only this call, which therefore waits for nothing. */
  async prove(witness: Witness, verify: boolean, operation: Operation): Promise<ProofResult<Protocol>> {
    const run = async (unread?: InputFile) => {
      const receivers = this.scheme.receivers(this.#engines);
      const { copies, done } = await witness.deliver(receivers);
      const record = await this.scheme.prove(
        this.#engines,
        { unread, witness: copies.slice(0, receivers), verify },
        operation,
      );
      await done;
      if (unread) operation.report("key", 1);
      operation.report("proof", 1);
      return this.scheme.resultToJson(record, this.#curve);
    };
    if (this.#unread && this.scheme.provesWhileReading) return this.#reading(operation, run);
    if (this.#unread) await this.read(operation);
    return this.#engines.inTurn(
      operation,
      () =>
        run().catch(async (error: unknown) => {
          await this.#forget?.();
          throw error;
        }),
      witness.download,
    );
  }

  dispose(): Promise<void> {
    return this.#engines.dispose(this.#forget);
  }

  /** Erases the last witness, where that is kept. A shard that did its part keeps even that of a proof that failed. */
  get #forget(): (() => Promise<void>) | undefined {
    if (this.holding.keep !== "last proof") return undefined;
    const forget = (own: Operation) => this.#engines.runOnEach(() => rust.forget(), own);
    return () =>
      Operation.run({}, forget).then(
        () => undefined,
        () => undefined,
      );
  }

  /**
   * Runs `read` on wasm32 if the key fits there, and else on wasm64. An engine works out its need from the header, and
   * reserves it before it reads on, so the first attempt fails at once unless the matrices tip the balance.
   */
  async #reading<T>(operation: Operation, read: (file: InputFile) => Promise<T>): Promise<T> {
    const key = this.#unread as KeyFile;
    operation.report("key", 0);
    const result = await read(key.file).catch(async (error: unknown) => {
      const isLarge = Math.min(key.bytes, 4 * key.file.size) >= LARGE_KEY_BYTES;
      if (!(hasCode(error, "OUT_OF_MEMORY") && this.scheme === GROTH16 && isLarge) || this.#engines.plan.memory64)
        throw error;
      operation.throwIfCancelled();
      if (!mayUseMemory64(this.holding)) throw refusal("OUT_OF_MEMORY", `${error.message} ${memory64Remedy()}`);
      await this.#engines.dispose();
      const holding = { ...this.holding, memory64: true };
      this.#engines = await EngineSet.start(await this.scheme.needs(key, holding), holding, operation);
      return read(key.file);
    });
    this.#unread = undefined;
    return result;
  }
}

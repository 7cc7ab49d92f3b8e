// Files that must have a given SHA-256.
import { host } from "#host";
import { hasCode, refusal } from "../base/errors";
import type { Operation } from "../base/operation";
import { ANYTHING, BOOLEAN, checkOptions, FUNCTION, type Rule } from "../base/options";
import { forLater } from "../base/promises";
import { digest, sha256Of } from "../engine/hash";
import { chunksOfFile, streamOf } from "../io/chunks";
import { DigestedFile } from "../io/digests";
import { downloadsOf } from "../io/downloads";
import { fileOf, type InputFile } from "../io/file";
import { openArriving } from "../io/open";
import type { Role } from "../io/roles";
import { canRefetch, nameOf, type Part, partsOf } from "../io/sources";
import type { FileOptions, Files } from "./types";

export interface Pinned {
  source: unknown;
  role: Role;
  /** Lower-case hex. */
  sha256: string | undefined;
  cache: boolean;
}

const PIN: Rule = {
  expected: "64 hexadecimal digits",
  accepts: (value) => typeof value === "string" && /^[\da-f]{64}$/i.test(value),
  mayNotBeEmpty: true,
};

export const FILE_RULES = {
  sha256: { ...ANYTHING, expected: 'an object, such as { zkey: "…", wasm: "…" }', mayNotBeEmpty: true },
  cache: BOOLEAN,
  onLog: FUNCTION,
};

/** Each file with its pin. Strict, because a pin in the wrong place would check nothing. */
export function pinFiles(files: Files, { sha256, cache = false }: FileOptions, roles: Record<keyof Files, Role>) {
  const invalid = (message: string) => refusal("INVALID_ARGUMENT", message);
  if (sha256 === undefined && cache) throw invalid("Only pinned files are cached. Give sha256 along with cache.");
  if (sha256 !== undefined) {
    checkOptions("sha256", sha256, { zkey: PIN, wasm: PIN }, "pin");
    if (!sha256.zkey && !sha256.wasm)
      throw invalid("The option sha256 is empty. Give it zkey, wasm or both, or leave it out.");
    if (sha256.wasm && files.wasm === undefined) throw invalid("sha256.wasm is given, but the file wasm is not.");
  }
  const pinned = (file: keyof Files): Pinned => ({
    source: files[file],
    role: roles[file],
    sha256: sha256?.[file]?.toLowerCase(),
    cache,
  });
  return { zkey: pinned("zkey"), wasm: files.wasm === undefined ? undefined : pinned("wasm") };
}

/** Any script of the origin can write to the cache, and browsers evict it: a bad entry is just a miss. */
async function fromCache(
  parts: Part[],
  { role }: Pinned,
  sha256: string,
  operation: Operation,
): Promise<InputFile | undefined> {
  const stored = await host.downloads?.get(sha256);
  const file = stored && fileOf(nameOf(parts, role), stored);
  const actual =
    file &&
    (await sha256Of(file, operation).catch((error: unknown) => {
      if (!hasCode(error, "READ_FAILED")) throw error;
    }));
  return actual === sha256 ? file : undefined;
}

/** What a key that is not the pinned one may cause. Whether it does can tell its maker something of the witness. */
const mayBeOfAnotherKey = (error: unknown) =>
  hasCode(error, "INVALID_KEY", "UNSUPPORTED_KEY", "UNSAFE_KEY", "WITNESS_MISMATCH", "PROOF_FAILED", "LIMIT_EXCEEDED");

/**
 * Runs `use` on a file while that arrives and is hashed, and gives its outcome only once the pin has matched. What `use`
 * reads is what was hashed. A download that does not match is tried once more, past the HTTP cache.
 */
export async function withPinned<T>(
  pinned: Pinned,
  operation: Operation,
  use: (opening: Promise<InputFile>, operation: Operation) => Promise<T>,
): Promise<T> {
  const { source, role, sha256 } = pinned;
  if (sha256 === undefined) return use(forLater(openArriving(source, role, operation)), operation);
  const parts = partsOf(source, role);
  const cache = pinned.cache && canRefetch(parts) ? host.downloads : undefined;

  const open = async (reload: boolean, attempt: Operation): Promise<{ file: InputFile; isChecked: boolean }> => {
    const [lookUp] = cache && !reload ? downloadsOf(attempt).expect(1) : [];
    const stored = lookUp && (await fromCache(parts, pinned, sha256, attempt));
    const opening = stored ?? openArriving(source, role, attempt, reload);
    lookUp?.finish();
    const file = await opening;
    return {
      file: stored || file.isPrivate ? file : new DigestedFile(file, digest, "HASH_MISMATCH"),
      isChecked: !!stored,
    };
  };
  const check = async ({ file, isChecked }: Awaited<ReturnType<typeof open>>, attempt: Operation) => {
    if (isChecked) return;
    const actual = await sha256Of(file, attempt);
    if (actual !== sha256) {
      const cause = "It is another version, or was changed on its way.";
      throw refusal("HASH_MISMATCH", `${file.name} has the SHA-256 ${actual}, but ${sha256} was expected. ${cause}`);
    }
    await cache?.put(sha256, streamOf(chunksOfFile(file)));
  };
  const run = (reload: boolean) =>
    operation.attempt(async (attempt) => {
      const opening = open(reload, attempt);
      const checking = attempt.watch(opening.then((opened) => check(opened, attempt)));
      const result = await attempt
        .attempt((part) => use(forLater(opening.then(({ file }) => file)), part))
        .catch(async (error: unknown) => {
          if (mayBeOfAnotherKey(error)) await checking;
          throw error;
        });
      await checking;
      return result;
    });
  return run(false).catch((error: unknown) => {
    if (hasCode(error, "HASH_MISMATCH") && canRefetch(parts) && !operation.isCancelled) return run(true);
    throw error;
  });
}

import { access, constants, realpath, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { quote, refusal } from "../base/errors";
import { reasonFor } from "../platform/node-files";

const identityOf = (path: string) => realpath(path).catch(() => resolve(path));

/** Finds out before the work starts, so that a failure does not leave a new proof beside old public signals. */
export async function checkOutputs(outputs: string[], inputs: string[]): Promise<void> {
  const taken = await Promise.all(inputs.map(identityOf));
  for (const path of outputs) {
    const unwritable = (reason: string) => refusal("WRITE_FAILED", `${quote(path)} cannot be written: ${reason}.`);
    const existing = await stat(path).catch(() => undefined);
    if (existing?.isDirectory() || path === "" || path.endsWith("/")) throw unwritable("it is a folder");
    // A device such as /dev/null can take any number of outputs.
    if (existing && !existing.isFile()) continue;
    const identity = await identityOf(path);
    if (taken.includes(identity)) throw unwritable("it is another of this command's files too");
    taken.push(identity);
    await access(`${dirname(identity)}/`, constants.W_OK).catch((error: unknown) => {
      throw unwritable(reasonFor(error));
    });
  }
}

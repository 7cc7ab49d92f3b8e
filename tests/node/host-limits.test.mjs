// What a process is told when its host withholds something.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadProver } from "frumious";
import { expect, onTestFinished, test, vi } from "vitest";
import { serve } from "../../scripts/lib/server.mjs";
import { product } from "../support/fixtures.mjs";
import { execute, expectRefusal, expectSnarkjsToAccept, scratchFolder } from "../support/node.mjs";

test("a temporary folder that cannot be written is blamed, and not the URL", async () => {
  const large = Buffer.concat([readFileSync(product.zkey), Buffer.alloc(40 * 2 ** 20)]);
  const server = await serve({ mounts: {}, routes: { "/c.zkey": (_, response) => response.end(large) } });
  onTestFinished(() => server.close());
  vi.stubEnv("TMPDIR", join(scratchFolder(), "absent"));
  onTestFinished(() => vi.unstubAllEnvs());
  const loading = loadProver({ zkey: `${server.url}/c.zkey` }, { sha256: { zkey: "0".repeat(64) } });
  await expectRefusal(loading, "WRITE_FAILED", /^The temporary folder ".*absent".*Set TMPDIR/);
});

test.runIf(process.platform === "linux")("under `ulimit -v` the advice names the limit, and works", async () => {
  const script = `import { configure, groth16 } from "frumious";
    configure({ threads: 1 });
    const proving = groth16.prove(...${JSON.stringify([product.zkey, product.wtns])});
    console.log(JSON.stringify(await proving.catch(({ code, message }) => ({ code, message }))));`;
  const limited = async (...flags) => {
    const node = [process.execPath, ...flags, "--input-type=module", "--eval", script];
    return JSON.parse((await execute("sh", ["-c", 'ulimit -v 6000000 && exec "$@"', "sh", ...node])).stdout);
  };
  const { code, message } = await limited();
  expect({ code, message }).toEqual({ code: "OUT_OF_MEMORY", message: expect.stringMatching(/ulimit -v/) });
  expect(message).not.toMatch(/dispose/i);
  await expectSnarkjsToAccept(product, await limited(/--[\w-]+/.exec(message)[0]));
});

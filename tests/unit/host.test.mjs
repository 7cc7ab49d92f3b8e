import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { coreQuota } from "../../ts/host/node-cores";
import { writeAll } from "../../ts/host/node-files";

function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "frumious-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), `${content}\n`);
  }
  return folder;
}

const v1 = (quota) => ({
  "proc/self/cgroup": "5:cpuset:/docker/abc\n4:cpu,cpuacct:/docker/abc",
  "sys/fs/cgroup/cpu/cpu.cfs_quota_us": quota,
  "sys/fs/cgroup/cpu/cpu.cfs_period_us": 100000,
});

test.each([
  ["no control groups", {}, Infinity],
  ["version 2 without a quota", { "proc/self/cgroup": "0::/", "sys/fs/cgroup/cpu.max": "max 100000" }, Infinity],
  ["a container of one core", { "proc/self/cgroup": "0::/", "sys/fs/cgroup/cpu.max": "100000 100000" }, 1],
  ["a part of a core", { "proc/self/cgroup": "0::/", "sys/fs/cgroup/cpu.max": "20000 100000" }, 1],
  [
    "a quota on the group above",
    {
      "proc/self/cgroup": "0::/pod/app",
      "sys/fs/cgroup/pod/cpu.max": "250000 100000",
      "sys/fs/cgroup/pod/app/cpu.max": "max 100000",
    },
    3,
  ],
  ["version 1, which shows only its own group", v1(200000), 2],
  ["version 1 without a quota", v1(-1), Infinity],
])("the cores under %s", (_, files, cores) => expect(coreQuota(folderWith(files))).toBe(cores));

test("a write goes on after a short one, and takes more than 2 GiB", async () => {
  const path = join(folderWith(), "file");
  const [file, sink] = [await open(path, "w"), await open("/dev/null", "w")];
  await writeAll(
    { write: (bytes, offset, length) => file.write(bytes, offset, Math.min(length, 7)) },
    new Uint8Array(100),
  );
  expect(statSync(path).size).toBe(100);

  let total = 0;
  const counting = {
    write: (...args) => sink.write(...args).then((result) => ((total += result.bytesWritten), result)),
  };
  await writeAll(counting, new Uint8Array(2 ** 31 + 5));
  expect(total).toBe(2 ** 31 + 5);
  await Promise.all([file.close(), sink.close()]);
});

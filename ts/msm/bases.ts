import { Calls } from "../calls";
import type { JobRequest } from "../engine/binding";
import { runJob } from "../engine/job";
import { endTeam, startTeam, type Team } from "../engine/team";
import { count, refusal } from "../base/errors";
import { currentSettings } from "../settings";
import { buildTables, tableBudget } from "../tables";
import { type Phase, Task } from "../task";
import { concatenate, isList, isObject } from "../base/values";
import { checkEdwardsForm, type GroupInfo, parseGroup } from "./groups";
import { edwardsLayout, pack, type Packed, pointLayout, scalarLayout, toPoint, unpack } from "./packing";
import type { Bases, BasesOptions, EdwardsPoint, Group, Point } from "./types";

const COORDINATES = ["auto", "affine", "xyzz", "edwards"];

/** Gives each engine the same range of the scalars as of the points. */
function onEachRange(
  team: Team,
  list: Packed,
  request: (size: number, first: number) => JobRequest,
  phase: Phase,
  task: Task,
): Promise<Uint8Array[]> {
  const { engines } = team;
  const boundary = (shard: number) => Math.floor((list.length * shard) / engines.length);
  const meter = task.meters(phase, engines.length);
  task.report(phase, 0);
  return task.all(
    engines.map((engine, shard) => {
      const file = list.range(boundary(shard), boundary(shard + 1));
      return runJob(engine, request(file.size, boundary(shard)), [file], task, (fraction) => meter(shard, fraction));
    }),
  );
}

function createBases(team: Team, { curve, degree, number }: GroupInfo, length: number): Bases {
  const calls = new Calls();
  return {
    msm: (scalars, work = {}) =>
      Task.run(work, (task) => {
        const packed = pack(scalars, scalarLayout(curve));
        if (packed.length !== length) {
          const counts = `${count(length, "point")} and ${count(packed.length, "scalar")}`;
          throw refusal("INVALID_ARGUMENT", `The lengths are unequal: ${counts}. Give one scalar for each point.`);
        }
        return calls.run(task, async () => {
          const sums = concatenate(await onEachRange(team, packed, (size) => ["msm", size], "msm", task));
          const sum =
            team.engines.length === 1 ? sums : await team.crew.first.call("compute", ["sumPoints", number, sums]);
          task.report("msm", 1);
          return toPoint(unpack(sum as Uint8Array, pointLayout(curve, degree)).flat());
        });
      }),

    dispose() {
      calls.close();
      return endTeam(team);
    },
  };
}

/** Points as objects, or packed: x then y, little-endian, not Montgomery, all zero for infinity. */
export function loadBases(
  group: Group,
  points: Point[] | EdwardsPoint[] | Uint8Array,
  options: BasesOptions = {},
): Promise<Bases> {
  return Task.run(options, async (task) => {
    const info = parseGroup(group);
    const { curve, degree, build, number } = info;
    const { coordinates = "auto", precompute = "auto" } = options;
    if (typeof precompute !== "string") {
      throw refusal("INVALID_ARGUMENT", 'The option precompute must be a name, such as "auto".');
    }
    const budget = tableBudget(options.precomputeBytes, precompute === "auto" ? 0 : Number.MAX_SAFE_INTEGER);
    const tableBytes = precompute === "none" ? 0 : budget;
    if (!COORDINATES.includes(coordinates)) {
      throw refusal("INVALID_ARGUMENT", `The option coordinates must be one of: ${COORDINATES.join(", ")}.`);
    }
    const first: unknown = isList(points) && points[0];
    const isEdwards = isObject(first) && "xy2d" in first;
    checkEdwardsForm(group, isEdwards, coordinates === "edwards");
    const packed = pack(points, isEdwards ? edwardsLayout(curve) : pointLayout(curve, degree));

    const team = await startTeam(
      {
        build,
        settings: currentSettings(),
        fileBytes: packed.size,
        tableBytes,
        owner: (threads, _, shards) => [
          "Bases",
          threads,
          number,
          coordinates,
          precompute,
          budget,
          shards,
          packed.length,
        ],
      },
      task,
    );
    const check = options.subgroupCheck !== false;
    await onEachRange(team, packed, (size, firstIndex) => ["load", size, firstIndex, check, isEdwards], "bases", task);
    task.report("bases", 1);
    if (tableBytes > 0) await buildTables(team, ["buildTables"], task);
    return createBases(team, info, packed.length);
  });
}

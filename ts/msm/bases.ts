import { count, refusal } from "../base/errors";
import { BOOLEAN, BYTE_COUNT, oneOf, publicCall } from "../base/options";
import { currentSettings } from "../base/settings";
import type { Point } from "../base/types";
import { concatenate, isList, isObject } from "../base/values";
import { EngineSet } from "../engine/engine-set";
import { edwardsLayout, pack, type Packed, pointLayout, scalarLayout, toPoint, unpack } from "../engine/packing";
import { rust } from "../engine/requests";
import { checkEdwardsForm, type GroupInfo, parseGroup } from "./groups";
import type { Bases, BasesOptions, EdwardsPoint, Group } from "./types";

const RULES = {
  coordinates: oneOf("auto", "affine", "xyzz", "edwards"),
  // The engine knows which methods it was built with.
  precompute: { expected: 'a name, such as "auto"', accepts: (value: unknown) => typeof value === "string" },
  precomputeBytes: BYTE_COUNT,
  subgroupCheck: BOOLEAN,
};

/** Each engine takes the same range of the scalars as of the points. */
function rangeOf(list: Packed, { engines }: EngineSet, shard: number) {
  const [start, end] = [shard, shard + 1].map((edge) => Math.floor((list.length * edge) / engines.length)) as [
    number,
    number,
  ];
  return { start, file: list.range(start, end) };
}

function createBases(engines: EngineSet, { curve, degree, number }: GroupInfo, length: number): Bases {
  return {
    msm: (scalars, options = {}) =>
      publicCall("msm", options, {}, (operation) => {
        const packed = pack(scalars, scalarLayout(curve));
        if (packed.length !== length) {
          const counts = `${count(length, "point")} and ${count(packed.length, "scalar")}`;
          throw refusal("INVALID_ARGUMENT", `The lengths are unequal: ${counts}. Give one scalar for each point.`);
        }
        return engines.inTurn(operation, async () => {
          const sums = await engines.runPhase(
            "msm",
            (shard) => rust.msm(rangeOf(packed, engines, shard).file),
            operation,
          );
          const sum =
            sums.length === 1
              ? concatenate(sums)
              : await engines.runOnFirst(rust.sumPoints(number, concatenate(sums)), operation);
          return toPoint(unpack(sum, pointLayout(curve, degree)).flat());
        });
      }),

    dispose: () => engines.dispose(),
  };
}

/** Points as objects, or packed: x then y, little-endian, not Montgomery, all zero for infinity. */
export function loadBases(
  group: Group,
  points: Point[] | EdwardsPoint[] | Uint8Array,
  options: BasesOptions = {},
): Promise<Bases> {
  return publicCall("loadBases", options, RULES, async (operation) => {
    const info = parseGroup(group);
    const { curve, degree, build, number } = info;
    const { coordinates = "auto", precompute = "auto", subgroupCheck = true } = options;
    const { precomputeBytes = precompute === "auto" ? 0 : Infinity } = options;
    const settings = currentSettings({ precomputeBytes: precompute === "none" ? 0 : precomputeBytes });
    const first: unknown = isList(points) && points[0];
    const isEdwards = isObject(first) && "xy2d" in first;
    checkEdwardsForm(group, isEdwards, coordinates === "edwards");
    const packed = pack(points, isEdwards ? edwardsLayout(curve) : pointLayout(curve, degree));

    const owner = (threads: number, _shard: number, shards: number) =>
      rust.Bases(threads, number, coordinates, precompute, settings.tableBytes, shards, packed.length);
    const engines = await EngineSet.start({ build, fileBytes: packed.size, owner }, settings, operation);
    const load = (shard: number) => {
      const { start, file } = rangeOf(packed, engines, shard);
      return rust.loadBases(file, start, subgroupCheck, isEdwards);
    };
    await engines.load("bases", load, operation);
    return createBases(engines, info, packed.length);
  });
}

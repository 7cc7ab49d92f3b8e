import { Calls } from "../calls";
import type { Curve } from "../curves";
import type { JobRequest } from "../engine/binding";
import { count, refusal } from "../base/errors";
import { type Layout, pack, pointLayout, scalarLayout, toPoint, unpack } from "../msm/packing";
import { currentSettings } from "../settings";
import { curveOfPowers } from "../source/header";
import { openFile } from "../source/open";
import { PTAU } from "../source/roles";
import { tableBudget } from "../tables";
import { Task } from "../task";
import type { Source, Work } from "../types";
import { isList, isObject, packNumbers, viewOf } from "../base/values";
import { Committer } from "./committer";
import type { G1Point, Kzg, KzgOptions } from "./types";

/** Verifying takes time by the square of the points. */
const MOST_POINTS = 1024;

const invalid = (message: string) => refusal("INVALID_ARGUMENT", message);

function limit(value: unknown, name: string, least: number, most: number): number | undefined {
  if (value === undefined) return value;
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
  throw invalid(`The option ${name} must be a whole number from ${least} to ${most}.`);
}

function element(value: unknown, name: string, { r }: Curve): bigint {
  if (typeof value !== "bigint") throw invalid(`${name} must be a bigint.`);
  if (value >= 0n && value < r) return value;
  throw invalid(`${name} is out of range. Reduce it modulo the order of the group.`);
}

function elements(list: unknown, noun: string, curve: Curve): bigint[] {
  if (!isList(list)) throw invalid(`The ${noun}s must be an array.`);
  return Array.from(list, (value, i) =>
    element(value, list.length === 1 ? `The ${noun}` : `The ${noun} at ${i}`, curve),
  );
}

function groupElement(point: unknown, name: string, { q, coordinateBytes }: Curve): Uint8Array {
  if (point === null) return packNumbers([0n, 0n], coordinateBytes);
  const { x, y } = isObject(point) ? point : {};
  if (typeof x !== "bigint" || typeof y !== "bigint") throw invalid(`${name} must be null, or { x, y } with bigints.`);
  // The engine would take (0, 0) for infinity.
  if (x >= 0n && y >= 0n && x < q && y < q && x + y > 0n) return packNumbers([x, y], coordinateBytes);
  throw refusal("INVALID_POINT", `${name} is (0, 0), or has a coordinate out of range. Write null for infinity.`);
}

function createKzg(committer: Committer, maxDegree: number, maxPoints: number): Kzg {
  const [{ curve }, calls] = [committer, new Calls()];
  const coefficients: Layout = {
    ...scalarLayout(curve),
    noun: "coefficient",
    numbers: (value, index) => [element(value, `Coefficient ${index}`, curve)],
  };

  const packPoints = (list: unknown) => {
    const points = elements(list, "point", curve);
    if (points.length === 0 || points.length > maxPoints) {
      throw invalid(`There are ${points.length} points, and a proof opens from 1 to maxPoints, which is ${maxPoints}.`);
    }
    if (new Set(points).size < points.length) throw invalid("A point comes twice. Give each one once.");
    return packNumbers(points, curve.scalarBytes);
  };

  /** Runs a job that reads a polynomial, and gives a point and then scalars. */
  const run = (polynomial: unknown, request: (size: number) => JobRequest, work: Work = {}) =>
    Task.run(work, async (task) => {
      const packed = pack(polynomial, coefficients);
      const input = { ...packed.range(0, packed.length), name: "The polynomial" };
      const job = { request: request(input.size), input, rounds: [1], phase: "msm" as const };
      const [record, end] = [await calls.run(task, () => committer.run(job, task)), 2 * curve.coordinateBytes];
      const proof = toPoint(unpack(record.subarray(0, end), pointLayout(curve, 1)).flat()) as G1Point;
      return { values: unpack(record.subarray(end), coefficients).flat(), proof };
    });

  const openMany: Kzg["openMany"] = (polynomial, points, work) =>
    run(polynomial, (size) => ["openPolynomial", size, packPoints(points)], work);

  const verifyMany: Kzg["verifyMany"] = (commitment, points, values, proof) =>
    Task.run({}, (task) => {
      const request: JobRequest = [
        "verifyOpening",
        groupElement(commitment, "The commitment", curve),
        packPoints(points),
        packNumbers(elements(values, "value", curve), curve.scalarBytes),
        groupElement(proof, "The proof", curve),
      ];
      if (points.length !== values.length) {
        throw invalid(
          `The lengths are unequal: ${count(points.length, "point")} and ${count(values.length, "value")}.`,
        );
      }
      return calls.run(task, () => committer.judge(request, [], task));
    });

  return {
    curve: curve.name,
    maxDegree,
    maxPoints,
    commit: async (polynomial, work) => (await run(polynomial, (size) => ["commitPolynomial", size], work)).proof,
    async open(polynomial, point, work) {
      const { values, proof } = await openMany(polynomial, [point], work);
      return { value: values[0] as bigint, proof };
    },
    openMany,
    verify: (commitment, point, value, proof) => verifyMany(commitment, [point], [value], proof),
    verifyMany,
    dispose() {
      calls.close();
      return committer.dispose();
    },
  };
}

/** KZG commitments to polynomials by their coefficients. The `.ptau` says which curve they are on. */
export function loadKzg(ptau: Source, options: KzgOptions = {}): Promise<Kzg> {
  return Task.run(options, async (task) => {
    const maxDegree = limit(options.maxDegree, "maxDegree", 0, 2 ** 31);
    const maxPoints = limit(options.maxPoints, "maxPoints", 1, MOST_POINTS);
    const [settings, tableBytes] = [currentSettings(), tableBudget(options.precomputeBytes)];
    const file = await openFile(ptau, PTAU, task, (fraction) => task.report("download", fraction));
    const request: JobRequest = ["loadPtau", file.size, maxDegree, maxPoints];
    const [committer, limits] = await Committer.load(
      { curve: await curveOfPowers(file), file, request, settings, tableBytes },
      task,
    );
    return createKzg(committer, viewOf(limits).getUint32(0, true), viewOf(limits).getUint32(4, true));
  });
}

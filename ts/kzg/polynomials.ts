import { type Curve } from "../base/curves";
import { count, refusal } from "../base/errors";
import type { CallOptions } from "../base/operation";
import { BYTE_COUNT, publicCall, wholeNumber } from "../base/options";
import { currentSettings } from "../base/settings";
import type { Source } from "../base/types";
import { isList, isObject, packNumbers, viewOf } from "../base/values";
import { committerNeeds, judge, lead } from "../engine/committer";
import { EngineSet } from "../engine/engine-set";
import { type Layout, pack, pointLayout, scalarLayout, toPoint, unpack } from "../engine/packing";
import { PEERS, type Request, rust } from "../engine/requests";
import { curveOf, describe } from "../engine/shared-engine";
import type { InputFile } from "../io/file";
import { openFile } from "../io/open";
import { PTAU } from "../io/roles";
import type { G1Point, Kzg, KzgOptions } from "./types";

/** Verifying takes time by the square of the points. */
const MOST_POINTS = 1024;

const invalid = (message: string) => refusal("INVALID_ARGUMENT", message);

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

function createKzg(engines: EngineSet, curve: Curve, maxDegree: number, maxPoints: number): Kzg {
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
  const run = (
    name: string,
    polynomial: unknown,
    requestFor: (file: InputFile) => Request<Uint8Array>,
    options: CallOptions = {},
  ) =>
    publicCall(name, options, {}, async (operation) => {
      const packed = pack(polynomial, coefficients);
      const request = requestFor({ ...packed.range(0, packed.length), name: "The polynomial" });
      const record = await engines.inTurn(operation, () => {
        operation.report("msm", 0);
        return lead(engines, request, "msm", operation);
      });
      const end = 2 * curve.coordinateBytes;
      const proof = toPoint(unpack(record.subarray(0, end), pointLayout(curve, 1)).flat()) as G1Point;
      return { values: unpack(record.subarray(end), coefficients).flat(), proof };
    });

  const openMany: Kzg["openMany"] = (polynomial, points, options) =>
    run("open", polynomial, (file) => rust.openPolynomial(file, packPoints(points), PEERS), options);

  const verifyMany: Kzg["verifyMany"] = (commitment, points, values, proof) =>
    publicCall("verify", {}, {}, (operation) => {
      const request = rust.verifyOpening(
        groupElement(commitment, "The commitment", curve),
        packPoints(points),
        packNumbers(elements(values, "value", curve), curve.scalarBytes),
        groupElement(proof, "The proof", curve),
      );
      if (points.length !== values.length) {
        throw invalid(
          `The lengths are unequal: ${count(points.length, "point")} and ${count(values.length, "value")}.`,
        );
      }
      return engines.inTurn(operation, () => judge(engines, request, operation));
    });

  return {
    curve: curve.name,
    maxDegree,
    maxPoints,
    commit: async (polynomial, options) =>
      (await run("commit", polynomial, (file) => rust.commitPolynomial(file, PEERS), options)).proof,
    async open(polynomial, point, options) {
      const { values, proof } = await openMany(polynomial, [point], options);
      return { value: values[0] as bigint, proof };
    },
    openMany,
    verify: (commitment, point, value, proof) => verifyMany(commitment, [point], [value], proof),
    verifyMany,
    dispose: () => engines.dispose(),
  };
}

/** KZG commitments to polynomials by their coefficients. The `.ptau` says which curve they are on. */
export function loadKzg(ptau: Source, options: KzgOptions = {}): Promise<Kzg> {
  const rules = {
    maxDegree: wholeNumber(0, 2 ** 31),
    maxPoints: wholeNumber(1, MOST_POINTS),
    precomputeBytes: BYTE_COUNT,
  };
  return publicCall("loadKzg", options, rules, async (operation) => {
    const [settings, { maxDegree, maxPoints }] = [currentSettings(options), options];
    const file = await openFile(ptau, PTAU, operation);
    const curve = curveOf(await describe(file, operation));
    const engines = await EngineSet.start(await committerNeeds(curve, file), settings, operation);
    const limits = viewOf(await engines.load("key", () => rust.loadPtau(file, maxDegree, maxPoints), operation));
    return createKzg(engines, curve, limits.getUint32(0, true), limits.getUint32(4, true));
  });
}

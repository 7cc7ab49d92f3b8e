// Apps reach for a curve only to call `terminate()`, without which snarkjs keeps Node alive.
import { type Curve, curveNamed, CURVES, namesOf } from "../base/curves";
import { refusal } from "../base/errors";
import { parseInteger } from "../base/values";
import { forgetRecentFiles } from "../prover/without-handles";
import { unsupported } from "./unsupported";
import type { ProverOptions } from "./types";

export interface CurveHandle {
  name: string;
  q: bigint;
  r: bigint;
  /** Frees the keys and circuits that earlier calls left loaded. */
  terminate(): Promise<void>;
}

const handles = new Map<Curve, CurveHandle>();

function createHandle({ name, q, r }: Curve): CurveHandle {
  const handle = { name, q, r, terminate: forgetRecentFiles };
  for (const field of ["Fr", "F1", "F2", "G1", "G2", "Gt", "pairing"]) {
    Object.defineProperty(handle, field, {
      get() {
        throw unsupported(`curve arithmetic (${field})`);
      },
    });
  }
  return handle;
}

/**
 * Sets `globalThis.curve_bn128`, unless it is another's. ffjavascript, under snarkjs and circomlibjs, takes whatever is
 * there for its own curve. But it first sets it to null, when it is imported: so it never sees ours if we never
 * overwrite it, and publish only once.
 */
function publish(handle: CurveHandle): void {
  const property = `curve_${handle.name}`;
  if (!(property in globalThis)) Reflect.set(globalThis, property, handle);
}

function handleOf(curve: Curve): CurveHandle {
  let handle = handles.get(curve);
  if (!handle) {
    handles.set(curve, (handle = createHandle(curve)));
    publish(handle);
  }
  return handle;
}

/** Every drop-in call does this, as snarkjs's do. Merely importing the package leaves the globals alone. */
export function publishCurves(): void {
  CURVES.forEach(handleOf);
}

function found(curve: Curve | undefined): Promise<CurveHandle> {
  if (curve) return Promise.resolve(handleOf(curve));
  return Promise.reject(refusal("UNSUPPORTED_FEATURE", `The curves are ${namesOf(CURVES, "and")}.`));
}

type FindCurve<By> = (by: By, options?: ProverOptions) => Promise<CurveHandle>;

export const curves: {
  getCurveFromName: FindCurve<string>;
  getCurveFromQ: FindCurve<bigint | string>;
  getCurveFromR: FindCurve<bigint | string>;
} = {
  getCurveFromName: (name) => found(curveNamed(name)),
  getCurveFromQ: (q) => found(CURVES.find((curve) => curve.q === parseInteger(q))),
  getCurveFromR: (r) => found(CURVES.find((curve) => curve.r === parseInteger(r))),
};

import { Operation } from "../base/operation";
import { publishCurves } from "./curves";

/** The frame of every drop-in call. */
export function dropInCall<T>(body: (operation: Operation) => Promise<T>): Promise<T> {
  publishCurves();
  return Operation.run({}, body);
}

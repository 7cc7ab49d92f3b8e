import { Task } from "../task";
import { publishCurves } from "./curves";

/** The frame of every drop-in call. */
export function dropInCall<T>(body: (task: Task) => Promise<T>): Promise<T> {
  publishCurves();
  return Task.run({}, body);
}

import type { Operation } from "../base/operation";
import { nameOf, partsOf } from "../io/sources";
import { Calculator, readCircuit } from "../witness/calculator";
import { type Pinned, withPinned } from "./pins";

/** Its pin is checked before its worker gets a byte of it. If the operation fails, now or later on, it is disposed of. */
export function loadPinnedCircuit(
  wasm: Pinned,
  operation: Operation,
): { name: string; calculator: Promise<Calculator> } {
  const name = nameOf(partsOf(wasm.source, wasm.role), wasm.role);
  const loading = Calculator.load(withPinned(wasm, operation, readCircuit), operation).then((calculator) => {
    operation.onCancel(() => void calculator.dispose());
    return calculator;
  });
  return { name, calculator: operation.watch(loading) };
}

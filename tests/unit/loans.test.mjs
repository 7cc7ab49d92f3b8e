// The port through which a witness reaches a job.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Loans } from "../../ts/engine/loans";
import { WitnessService } from "../../ts/witness/service";

/** Gives the circuit's end of the port, once the job has ended without a witness. */
async function portOfEndedJob() {
  const [loans, { port1, port2 }] = [new Loans(() => {}), new MessageChannel()];
  const file = loans.borrow({ lent: "port", port: port2 }, 0);
  loans.end();
  await sleep(20);
  return { file, port: structuredClone(port1, { transfer: [port1] }) };
}

test("a port can still go to the circuit after its job has failed, and a late witness is not kept", async () => {
  const { file, port } = await portOfEndedJob();
  port.postMessage(Uint8Array.of(1, 2, 3));
  await once(port, "close");
  expect(file.holds()).toBe(false);
});

test("a circuit that fails leaves no port open", async () => {
  const { port } = await portOfEndedJob();
  expect(() => new WitnessService().calculate({ signals: [], ports: [port], wantsLog: false })).toThrow();
  await once(port, "close");
});

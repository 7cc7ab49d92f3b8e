// The entry point of a worker in a browser.
import * as glue from "embedded:glue";
import type { Request } from "../thread/messages";
import { createServer } from "../thread/server";
import { nextTask } from "./browser-tasks";

const handle = createServer(glue, (message, transfer) => postMessage(message, { transfer }), nextTask);
onmessage = ({ data }: MessageEvent<Request>) => handle(data);
onmessageerror = () => {
  throw new Error("a message to it could not be read");
};

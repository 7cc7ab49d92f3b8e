import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  server.close();
  return port;
}

/** Runs a program for as long as `action` takes, then ends it and its children. */
export async function whileRunning([program, ...args], options, action) {
  const child = spawn(program, args, { stdio: "ignore", detached: true, ...options });
  const exit = once(child, "exit");
  const endedEarly = exit.then(([code]) => Promise.reject(new Error(`${program} ended early, with code ${code}`)));
  try {
    return await Promise.race([action(), endedEarly]);
  } finally {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid);
    await exit;
  }
}

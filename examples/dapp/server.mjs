// Serves the built page, and records who first proved that they can factor a number.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { verify } from "frumious";
import sirv from "sirv";

const MAX_BODY_BYTES = 4096;
const key = JSON.parse(readFileSync("build/verification_key.json", "utf8"));
const claimants = new Map();

async function claim(request) {
  if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES)) return [413, "That is too long for a proof."];
  const { proof, publicSignals } = await json(request);
  if (!(await verify(key, publicSignals, proof))) return [400, "The proof is invalid."];
  // As numbers: "15" and "0xf" are one signal.
  const [product, claimant] = publicSignals.map(BigInt);
  if (claimants.has(product)) return [409, `${product} has been claimed already.`];
  claimants.set(product, claimant);
  return [200, `The server has recorded your claim to ${product}.`];
}

const page = sirv("dist");
const server = createServer(async (request, response) => {
  if (request.method !== "POST" || request.url !== "/claims") return page(request, response);
  const [status, text] = await claim(request).catch(() => [400, "That is no proof."]);
  response.writeHead(status, { "Content-Type": "text/plain" }).end(text);
});
server.listen(process.env.PORT ?? 8080, "localhost", () => console.log(`http://localhost:${server.address().port}`));

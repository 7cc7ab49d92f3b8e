// A static file server on localhost, for the tests, the benchmarks and the demo.
import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";

const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/**
 * `mounts` maps URL prefixes to folders, as in `{ "/": site, "/dist/": dist }`; the longest prefix wins.
 * `routes` maps exact paths to an HTML string or a `(request, response)` handler.
 * `isolated` adds COOP and COEP, and `headers` any others.
 * Resolves to `{ url, close }`; `url` has no final slash.
 */
export async function serve({ mounts = {}, routes = {}, isolated = false, headers = {}, port = 0 }) {
  const folders = Object.entries(mounts)
    .sort(([a], [b]) => b.length - a.length)
    .map(([prefix, folder]) => ({ prefix, send: sirv(folder, { dev: true, etag: true }) }));

  const server = createServer((request, response) => {
    for (const header of Object.entries({ ...(isolated && ISOLATION), ...headers })) response.setHeader(...header);
    const [path] = request.url.split("?");
    const route = routes[path];
    if (typeof route === "function") return route(request, response);
    if (route !== undefined) return response.setHeader("Content-Type", "text/html; charset=utf-8").end(route);
    const folder = folders.find(({ prefix }) => path.startsWith(prefix));
    if (!folder) return response.writeHead(404).end("Not found");
    request.url = request.url.slice(folder.prefix.length - 1);
    folder.send(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}

/** An npm registry on loopback, with one version of any package. It also answers as a proxy for itself. */

import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { createTar } from "nanotar";
import { onTestFinished } from "vitest";

export const SPEC = "@emulatorjs/core-fuse@4.2.3";
const MANIFEST = { name: "@emulatorjs/core-fuse", version: "4.2.3" };
export const TARBALL = gzipSync(createTar([{ name: "package/package.json", data: JSON.stringify(MANIFEST) }]));

/** `intercept` sees each request first, and returns true if it has dealt with it. */
export async function mockRegistry(intercept = (_request, _response) => false) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    if (intercept(request, response)) return;
    if (request.url.endsWith(".tgz")) return response.end(TARBALL);
    const versions = { [MANIFEST.version]: { ...MANIFEST, dist: { tarball: `${url}core.tgz` } } };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ name: MANIFEST.name, "dist-tags": { latest: MANIFEST.version }, versions }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}/`;
  return { url, requests };
}

/** An environment in which npm has none of this computer's settings, and the project's `home/.npmrc` as the user's. */
export function npmEnvironment(project, registry) {
  project.write("home/.npmrc", `registry=${registry.url}\n`);
  project.write("tmp/.keep", "");
  const inherited = Object.keys(process.env).filter((name) => /^npm_|_proxy$/i.test(name));
  return {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    npm_config_userconfig: project.path("home/.npmrc"),
    npm_config_globalconfig: project.path("home/global-npmrc"),
    npm_config_cache: project.path("home/cache"),
    PEEKPROOF_CACHE: project.path("cache"),
    TMPDIR: project.path("tmp"),
    TEMP: project.path("tmp"),
  };
}

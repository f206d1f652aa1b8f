/** Loads the user's modules afresh for each run, so that nothing that one run leaves in them reaches another. */

import { createRequire } from "node:module";
import type { createJiti, JitiOptions } from "jiti";
import { cachePath } from "../base/cache.ts";
import { DiskCache, nameFor } from "../base/disk-cache.ts";
import { noteRead } from "../base/files.ts";
import { MIB } from "../base/limits.ts";

const nodeRequire = createRequire(import.meta.url);

/** jiti's own compiler, and add-ons, which cannot be loaded twice. */
const LASTING = /[\\/]node_modules[\\/]jiti[\\/]|\.node$/;

/** jiti leaves CommonJS and JSON to Node, which keeps them. */
const keptByNode: string[] = [];

/** Does `work`, which runs the user's code, and notes the modules that it loads. */
export function notingModules<Result>(work: () => Result): Result {
  const before = new Set(Object.keys(nodeRequire.cache));
  try {
    return work();
  } finally {
    const loaded = Object.keys(nodeRequire.cache).filter((path) => !before.has(path) && !LASTING.test(path));
    keptByNode.push(...loaded);
    for (const path of loaded) noteRead(path);
  }
}

const jiti = (options: JitiOptions): ReturnType<typeof createJiti> =>
  (nodeRequire("jiti").createJiti as typeof createJiti)(import.meta.url, { ...options, fsCache: false });

/** jiti asks for each module that it compiles, before that module runs. Its own cache does not check what it holds. */
const transform: JitiOptions["transform"] = (options) => {
  if (options.filename) noteRead(options.filename);
  const cache = new DiskCache(cachePath("compiled-oracles"), 64 * MIB);
  const name = nameFor([nodeRequire("jiti/package.json").version, JSON.stringify(options)]);
  const kept = cache.find(name);
  if (kept) return { code: new TextDecoder().decode(kept) };
  const compiled = jiti({}).options.transform!(options);
  if (!compiled.error) cache.keep(name, Buffer.from(compiled.code));
  return compiled;
};

export function loadAfresh(path: string): Record<string, unknown> {
  for (const kept of keptByNode.splice(0)) delete nodeRequire.cache[kept];
  return jiti({ moduleCache: false, transform })(path);
}

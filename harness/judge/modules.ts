/** Loads the user's modules afresh for each run, so that nothing that one run leaves in them reaches another. */

import { createRequire } from "node:module";
import type { createJiti } from "jiti";
import { cachePath } from "../cache.ts";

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
    keptByNode.push(...Object.keys(nodeRequire.cache).filter((path) => !before.has(path) && !LASTING.test(path)));
  }
}

export function loadAfresh(path: string): Record<string, unknown> {
  for (const kept of keptByNode.splice(0)) delete nodeRequire.cache[kept];
  const options = { fsCache: cachePath("oracles"), moduleCache: false };
  return (nodeRequire("jiti").createJiti as typeof createJiti)(import.meta.url, options)(path);
}

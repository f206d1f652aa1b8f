import { createRequire } from "node:module";

/** Loaded only by a case that generates. Its version is pinned, since evidence holds a digest of what a seed gives. */
export const fastCheck = (): typeof import("fast-check") => createRequire(import.meta.url)("fast-check");

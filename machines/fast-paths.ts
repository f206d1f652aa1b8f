export const FAST_PATH_MODES = ["on", "off", "eager"] as const;
export type FastPathMode = (typeof FAST_PATH_MODES)[number];

/**
 * For showing that fast paths change nothing. `off` runs every cycle on the plain interpreter, and `eager` translates
 * code that is barely warm. It holds for the machines made after it is set.
 */
export const fastPaths: { mode: FastPathMode } = { mode: "on" };

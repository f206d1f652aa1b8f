import { FAST_PATH_MODES, fastPaths } from "../../machines/fast-paths.ts";
import { InputError } from "../../machines/machine.ts";

/** Sets the machines' fast paths as `PEEKPROOF_FAST_PATHS` says. No setting may change a byte of evidence. */
export function chooseFastPaths(): void {
  const wanted = process.env.PEEKPROOF_FAST_PATHS || "on";
  const mode = FAST_PATH_MODES.find((each) => each === wanted);
  if (!mode) throw new InputError(`PEEKPROOF_FAST_PATHS is "${wanted}". It is one of: ${FAST_PATH_MODES.join(", ")}.`);
  fastPaths.mode = mode;
}

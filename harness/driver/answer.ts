/** Rule 4 for a check that comes straight after a key, while the program may still be acting on that. */

import type { DriverState } from "./driver.ts";
import { framesToNextInput, type KeyHost } from "./key-input.ts";
import { runUntilRead } from "./program-reads.ts";

/**
 * The frames until the program has acted on the last keys, if `isTrue` will then differ, and otherwise 0. What the keys
 * have made true already is left so, since it may not last. `isTrue` reads the machine as it stands.
 */
export function framesToSettle(host: KeyHost, state: DriverState, isTrue: () => boolean): number {
  const { model, machine } = host;
  const { lastKey, beforeKeys, releaseUnseen } = state;
  if (!beforeKeys || !lastKey) return 0;
  const { hold } = model.keyboard;
  if (releaseUnseen === false && machine.lookAhead(() => runUntilRead(model, machine, hold)) < hold) return 0;
  const frames = framesToNextInput(host, lastKey.keys);
  const isTrueAfter = (change: () => void): boolean =>
    machine.lookAhead(() => {
      change();
      return isTrue();
    });
  const isLater = isTrueAfter(() => {
    for (let frame = 0; frame < frames; frame++) machine.runFrame();
  });
  if (isTrue() === isLater) return 0;
  return isLater || isTrueAfter(() => machine.restore(beforeKeys)) ? frames : 0;
}

/** Rule 4 for a check that comes straight after input, while the program may still be acting on that. */

import type { Unanswered } from "./driver.ts";
import { framesToNextInput, type KeyHost } from "./key-input.ts";
import { runUntilRead } from "./program-reads.ts";

/**
 * The frames until the program has acted on the input, if `isTrue` will then differ, and otherwise 0. What the input has
 * made true already is left so, since it may not last. `isTrue` reads the machine as it stands.
 */
export function framesToSettle(host: KeyHost, input: Unanswered, sawRelease: boolean, isTrue: () => boolean): number {
  const { model, machine } = host;
  const { hold } = model.keyboard;
  const { after, before } = input;
  const run = (frames: number): number => {
    for (let frame = 0; frame < frames; frame++) machine.runFrame();
    return frames;
  };
  const isAtInput = (): boolean => sawRelease && machine.lookAhead(() => runUntilRead(model, machine, hold)) < hold;
  const frames = machine.lookAhead(() => {
    if (after) machine.restore(after.machine);
    const passed = after ? host.frame() - after.frame : 0;
    return isAtInput() ? 0 : run(input.arrivesIn) + framesToNextInput(host, input.keys) - passed;
  });
  if (frames <= 0) return 0;
  const isLater = machine.lookAhead(() => {
    run(frames);
    return isTrue();
  });
  if (isTrue() === isLater) return 0;
  const wasTrue = (): boolean =>
    machine.lookAhead(() => {
      machine.restore(before);
      return isTrue();
    });
  return isLater || wasTrue() ? frames : 0;
}

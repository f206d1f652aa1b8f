/** A step that the product does not have, written as one of its own would be. */

import { byte, integer, keys, oneOrMore, shorthand } from "../../harness/base/schema.ts";
import { Failure } from "../../harness/driver/failure.ts";
import { defineStep } from "../../harness/judge/define-step.ts";

export const holds = defineStep({
  description: "Checks that memory holds these bytes",
  forms: ["{ at: 50000, bytes: [1, 2] }"],
  schema: shorthand("at", keys({ at: integer(), bytes: oneOrMore(byte) })),
  plan: (written) => written,
  traits: () => ({ checks: true, instant: true, remote: [] }),
  run(context, { at, bytes }) {
    const observation = context.driver.look();
    const lookup = context.lookup(observation, context.keep({ number: observation.number, frame: observation.frame }));
    const found = bytes.map((_, offset) => lookup({ kind: "peek", address: at + offset }));
    if (found.join() !== bytes.join())
      throw new Failure("mismatch", "memory differs", { expected: bytes.join(), observed: found.join() });
  },
});

import { duration, keys, text } from "../base/schema.ts";
import type { Lookup } from "../expressions/terms.ts";
import { defineStep } from "../judge/define-step.ts";
import { falseCondition, holds, nextLook } from "./shared/conditions.ts";

export const always = defineStep({
  description: "Checks an expression at every observation, up to the first that reaches the end of the time",
  forms: ["{ that: vars.lives == 3, for: 2s }"],
  schema: keys({ that: text, for: duration }),
  mainKey: "that",
  plan: (written, planner) => ({ that: planner.condition(written.that, true), for: planner.frames(written.for, 1) }),
  traits: (options) => ({ checks: true, leastFrames: options.for, remote: [] }),
  // The record keeps one sample for each set of values that was read, and the last.
  run(context, { that, for: frames }) {
    const { entry } = context;
    const valuesSeen = new Set<string>();
    let lastWasRepeat = false;
    for (;;) {
      const { sample, lookup } = nextLook(context, that, entry.from);
      if (lastWasRepeat) entry.samples!.splice(-2, 1);
      const values: unknown[] = [];
      const noting: Lookup = (term) => {
        values.push(lookup(term));
        return values.at(-1) as ReturnType<Lookup>;
      };
      const elapsed = sample.frame - entry.from;
      if (!holds(that, noting))
        throw falseCondition(
          "mismatch",
          `\`${that.source}\` was false after ${elapsed} of ${frames} frames`,
          that,
          lookup,
        );
      if (elapsed >= frames) return;
      lastWasRepeat = valuesSeen.has(JSON.stringify(values));
      valuesSeen.add(JSON.stringify(values));
    }
  },
});

import { text } from "../base/schema.ts";
import type { Sample } from "../driver/facts.ts";
import { defineStep } from "../judge/define-step.ts";
import { falseCondition, holds } from "./shared/conditions.ts";

export const expect = defineStep({
  description: "Checks an expression now",
  forms: ["vars.lives == 3"],
  schema: text,
  plan: (source, planner) => ({ that: planner.condition(source, false) }),
  traits: () => ({ checks: true, instant: true, remote: [] }),
  run(context, { that }) {
    const observation = context.driver.look();
    const sample: Sample = { number: observation.number, frame: observation.frame };
    const lookup = context.lookup(observation, sample);
    try {
      if (!holds(that, lookup)) throw falseCondition("mismatch", `\`${that.source}\` is false`, that, lookup);
    } finally {
      if (sample.reads) context.keep(sample);
    }
  },
});

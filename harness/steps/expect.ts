import { text } from "../base/schema.ts";
import type { Observation } from "../driver/driver.ts";
import type { Sample } from "../driver/facts.ts";
import { Failure } from "../driver/failure.ts";
import { rule } from "../driver/rules.ts";
import type { Condition } from "../expressions/expression.ts";
import type { RunContext } from "../judge/context.ts";
import { defineStep } from "../judge/define-step.ts";
import { DEFAULT_WITHIN } from "../judge/script.ts";
import { falseCondition, holds } from "./shared/conditions.ts";

/** Rule 4. A program that has ended will write no more, so its last observation is taken as it stands. */
export function observeAgain(context: RunContext): { observation: Observation; sample: Sample } {
  const { driver, setting } = context;
  const isOver = driver.ending !== undefined || driver.unexpectedEnd() !== undefined;
  try {
    return context.observeFields(driver.frame + DEFAULT_WITHIN, !setting.once && !isOver);
  } catch (error) {
    if (!(error instanceof Failure) || error.kind !== "timeout") throw error;
    const advice = "A field is observed again after any input. For an earlier value, use a named `sample`.";
    throw error.withDetails([rule(4, advice)]);
  }
}

/** Rule 4. */
function awaitAnswer(context: RunContext, condition: Condition): boolean {
  const moment = { number: 0, frame: context.driver.frame };
  return context.driver.awaitAnswer((read) => {
    try {
      return holds(condition, context.lookup({ ...moment, read }, { ...moment }));
    } catch (error) {
      if (error instanceof Failure) return false;
      throw error;
    }
  });
}

export const expect = defineStep({
  description:
    "Checks an expression now, or once the program has acted on a key that came just before. If it reads a field and there has been input since the last observation, it waits for another",
  forms: ["vars.lives == 3"],
  schema: text,
  plan: (source, planner) => ({ that: planner.condition(source, false) }),
  traits: () => ({ checks: true, instant: true, remote: [] }),
  run(context, { that }) {
    const { driver, learnt } = context;
    const isStale = !learnt.latest || (learnt.latestIsStale && driver.appliesRules);
    const observed = that.readsLatestObservation && isStale ? observeAgain(context) : undefined;
    const isAnswered = learnt.afterInput && !that.readsLatestObservation && awaitAnswer(context, that);
    const observation = observed?.observation ?? driver.look();
    const sample: Sample = observed?.sample ?? { number: observation.number, frame: observation.frame };
    const lookup = context.lookup(observation, sample);
    try {
      if (!holds(that, lookup)) {
        const advice = isAnswered
          ? "If that takes several passes of the program's loop, use `until`."
          : "The program may still be acting on the last input. To give it time, use `until`.";
        const failure = falseCondition("mismatch", `\`${that.source}\` is false`, that, lookup);
        throw failure.withDetails(learnt.afterInput && !observed ? [advice] : []);
      }
    } finally {
      if (sample.reads && !observed) context.keep(sample);
    }
  },
});

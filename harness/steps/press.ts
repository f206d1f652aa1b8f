import { InputError } from "../../machines/machine.ts";
import { duration, keys, shorthand, text } from "../base/schema.ts";
import type { Condition } from "../expressions/expression.ts";
import { defineStep } from "../judge/define-step.ts";
import { awaitCondition } from "./shared/conditions.ts";

type Press = { readonly keys: readonly string[]; readonly gap: number } & (
  | { readonly hold: number }
  | { readonly do: "hold"; readonly that: Condition; readonly within: number }
);

export const press = defineStep({
  description:
    "Presses and releases a key or chord. With `until`, holds it until an expression is true, which is not at all if " +
    "it is true already",
  forms: ["T", "{ key, hold, gap, until, within }"],
  schema: shorthand(
    "key",
    keys({
      key: text,
      hold: duration.optional(),
      gap: duration.optional(),
      until: text.optional(),
      within: duration.optional(),
    }),
  ),
  plan({ key, hold, gap, until, within }, planner): Press {
    const { keyboard } = planner.model;
    const common = { keys: keyboard.chord(key), gap: gap ? planner.frames(gap) : keyboard.gap };
    if (common.keys.every((each) => planner.history.keysDown.includes(each)))
      throw new InputError(`${key} is already down`);
    if (until ? hold : within) throw new InputError("a press has either `hold`, or `until` with its `within`");
    if (until) return { do: "hold", ...common, that: planner.condition(until, true), within: planner.within(within) };
    return { ...common, hold: hold ? planner.frames(hold, 1) : keyboard.hold };
  },
  traits: (options) => ({
    givesInput: true,
    checks: "that" in options,
    leastFrames: "hold" in options ? options.hold + options.gap : 0,
    remote: ["keys"],
  }),
  run(context, options) {
    const { driver } = context;
    driver.withKeys(options.keys, () =>
      "hold" in options ? driver.wait(options.hold) : awaitCondition(context, options.that, 0, options.within),
    );
    driver.wait(options.gap);
  },
});

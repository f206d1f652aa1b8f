import { InputError } from "../../machines/machine.ts";
import { duration, keys, shorthand, text } from "../base/schema.ts";
import { Failure } from "../driver/failure.ts";
import { rule } from "../driver/rules.ts";
import type { Condition } from "../expressions/expression.ts";
import type { RunContext } from "../judge/context.ts";
import { defineStep } from "../judge/define-step.ts";
import { DEFAULT_WITHIN } from "../judge/script.ts";
import { awaitCondition } from "./shared/conditions.ts";

type Press = { readonly keys: readonly string[]; readonly gap: number } & (
  | { readonly hold: number; readonly untilRead?: true; readonly exactGap?: true }
  | { readonly do: "hold"; readonly that: Condition; readonly within: number }
);

/** Rule 2. */
function pressUntilRead({ driver, entry }: RunContext, options: Extract<Press, { hold: number }>): void {
  const { keys, hold, gap, exactGap } = options;
  const within = DEFAULT_WITHIN + Math.max(0, (driver.program.bootFrames ?? 0) - driver.frame);
  if (driver.pressUntilRead(keys, { hold, gap, awaitsRelease: !exactGap, within }) !== undefined) return;
  driver.requireAlive("before it read the key");
  throw new Failure("timeout", `the program did not read ${keys.join("+")} in ${driver.frame - entry.from} frames`, {
    details: [rule(2, `To test that the key is ignored, write \`press: { key: ${keys.join("+")}, hold: ${hold} }\`.`)],
  });
}

export const press = defineStep({
  description:
    "Presses a key or chord until the program has read it, and releases it. A `hold` is exact, and asks for no read. " +
    "With `until`, the key is held until an expression is true, which is not at all if it is true already",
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
    if (hold) return { ...common, hold: planner.frames(hold, 1) };
    return { ...common, hold: keyboard.hold, untilRead: true, exactGap: gap ? true : undefined };
  },
  traits: (options) => ({
    givesInput: true,
    awaitsProgram: "that" in options || options.untilRead,
    needsLiveProgram: true,
    checks: "that" in options,
    leastFrames: "hold" in options ? options.hold + options.gap : 0,
    remote: ["keys"],
  }),
  run(context, options) {
    const { driver } = context;
    if ("hold" in options && options.untilRead && driver.model.keyReads && driver.appliesRules)
      return pressUntilRead(context, options);
    if ("that" in options && driver.appliesRules) driver.awaitReader(options.keys, options.within);
    driver.withKeys(options.keys, () =>
      "hold" in options ? driver.wait(options.hold) : awaitCondition(context, options.that, 0, options.within),
    );
    driver.wait(options.gap);
  },
});

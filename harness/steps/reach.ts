import { duration, keys, shorthand } from "../base/schema.ts";
import { namedAddress } from "../driver/events.ts";
import { Failure } from "../driver/failure.ts";
import { defineStep } from "../judge/define-step.ts";
import { address, inMemory } from "./shared/places.ts";
import { codeAddress, perform } from "./shared/routines.ts";

export const reach = defineStep({
  description: "Runs until the CPU is about to obey the instruction at an address",
  forms: ["main_loop", "{ at, within }"],
  schema: shorthand("at", keys({ at: address, within: duration.optional() })),
  needs: ["debugger"],
  fromFirstInstruction: true,
  plan: ({ at, within }, planner) => ({
    at: planner.place(inMemory(planner.model, at)),
    within: planner.within(within),
  }),
  traits: () => ({ checks: true, timed: true }),
  run(context, { at, within }) {
    const address = codeAddress(context, at);
    if (perform(context, { do: "reach", address }, within)) return;
    const place = namedAddress(context.model, context.driver.program, address);
    throw new Failure("unmet", `the CPU did not reach address ${place} within ${within} frames`);
  },
});

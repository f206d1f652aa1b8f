import { InputError } from "../../machines/machine.ts";
import { integer, keys } from "../base/schema.ts";
import { Failure } from "../driver/failure.ts";
import { checkLocation, outsideRam } from "../driver/location.ts";
import { defineStep } from "../judge/define-step.ts";
import { address, addressOf } from "./shared/places.ts";

export const protect = defineStep({
  description: "Fails the case if the program writes to this memory from now on",
  forms: ["{ at: font, length: 768 }", "{ at, offset, length, before }"],
  schema: keys({
    at: address,
    offset: integer().optional(),
    length: integer(1).optional(),
    before: address.optional(),
  }),
  mainKey: "at",
  needs: ["debugger"],
  fromFirstInstruction: true,
  plan({ at, offset, length, before }, planner) {
    if ((length === undefined) === (before === undefined))
      throw new InputError("protect needs a `length`, or else the address that it ends `before`");
    if (typeof at === "number") checkLocation(planner.model, at + (offset ?? 0), length ?? 1);
    return { at: planner.place(at), offset, length, before: planner.place(before) };
  },
  traits: () => ({ checks: true, instant: true, watchesLaterSteps: true }),
  run(context, { at, offset = 0, length, before }) {
    const start = addressOf(context, at) + offset;
    const end = before === undefined ? start + length! : addressOf(context, before);
    const complaint =
      end <= start ? `there is nothing from ${start} to before ${end}` : outsideRam(context.model, start, end - start);
    if (complaint) throw new Failure("error", complaint);
    context.entry.protects = { start, end };
    context.driver.protect({ start, end });
  },
});

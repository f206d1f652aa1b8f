import { InputError } from "../../machines/machine.ts";
import { byte, duration, integer, keys, oneOrMore } from "../base/schema.ts";
import { Failure } from "../driver/failure.ts";
import { checkLocation, type Location, outsideRam, placeText } from "../driver/location.ts";
import type { RunContext } from "../judge/context.ts";
import { defineStep } from "../judge/define-step.ts";
import { location } from "./shared/places.ts";

export interface Poke {
  readonly at: Location;
  readonly offset?: number;
  readonly bytes: readonly number[];
  readonly within?: number;
}

function addressOf({ driver, setting }: RunContext, { at, offset = 0, within = 0 }: Poke): number {
  if (typeof at === "number") return at;
  const address = driver.awaitAddress(at === "scan" ? setting.observer! : at, offset, driver.frame + within);
  if (address !== undefined) return address;
  const absence = at === "scan" ? "scan had not found the observer" : `${placeText(at)} did not exist`;
  throw new Failure("timeout", `${absence} after ${within} frames`);
}

export const poke = defineStep({
  description: "Writes to RAM, at an address or at an `offset` from another place",
  forms: ["{ at: 23672, bytes: [246, 255] }", "{ at, offset, bytes, within }"],
  schema: keys({ at: location, offset: integer().optional(), bytes: oneOrMore(byte), within: duration.optional() }),
  plan({ at, offset = 0, bytes, within }, planner): Poke {
    const { model, observer } = planner.setting;
    if (typeof at === "number") {
      if (within) throw new InputError("a poke at an address has nothing to wait for, so no `within`");
      checkLocation(model, at + offset, bytes.length);
      return { at: at + offset, bytes };
    }
    if (at === "scan" && observer?.at !== "scan")
      throw new InputError("a poke `at: scan` goes where scan finds the observer, so that must be `at: scan` too");
    checkLocation(model, at, offset + bytes.length);
    return { at: planner.place(at), offset, bytes, within: planner.withinFromZero(within) };
  },
  traits: () => ({ writes: true, instant: true, remote: ["write"] }),
  run(context, options) {
    const { driver, model } = context;
    const at = addressOf(context, options);
    const complaint = outsideRam(model, at, options.bytes.length);
    if (complaint) throw new Failure("error", complaint);
    driver.write(at, options.bytes);
    driver.noteInput({ frame: driver.frame, at, bytes: [...options.bytes] });
  },
});

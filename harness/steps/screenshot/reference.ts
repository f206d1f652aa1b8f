/** A screenshot's reference program. */

import { resolve } from "node:path";
import type * as z from "zod";
import { InputError, type Program } from "../../../machines/machine.ts";
import { duration, isTextOrList, keys, oneOrMore, shorthand, text } from "../../base/schema.ts";
import type { Reference } from "../../driver/driver.ts";
import type { History, Planner } from "../../judge/planner.ts";
import { isSameProgram, readProgramFile } from "../../program/files.ts";

export const referenceSchema = shorthand(
  "program",
  keys({ program: oneOrMore(text), wait: duration.optional(), within: duration.optional() }),
  isTextOrList,
);

/** Whether, after the steps so far, a program would stand just where it does as its own reference. */
const isAtOwnReference = ({ wait }: Reference, { acted, expectedEnding, waited }: History): boolean =>
  !acted && (wait === undefined || expectedEnding || wait === waited);

export function referenceOf({ program, wait, within }: z.output<typeof referenceSchema>, planner: Planner): Reference {
  const { model, options, history } = planner;
  if (wait && within) throw new InputError("a reference has a `wait`, or else a time to end `within`");
  let built: Program | undefined;
  const reference: Reference = {
    ...(wait ? { wait: planner.frames(wait, 1) } : { within: planner.within(within) }),
    build() {
      built ??= model.build(program.map((file) => readProgramFile(model, resolve(options.folder, file))));
      return built;
    },
  };
  planner.onceBuilt((own) => {
    // A reference is never changed, so the case's own program is still a fair one for a variant that is.
    if (isSameProgram(reference.build(), own) && !options.meetsChangedProgram && isAtOwnReference(reference, history))
      throw new InputError(
        "the reference is the case's own program, byte for byte, and no step has acted on it, so it would be " +
          "compared with itself. Give a program that draws the picture in another way.",
      );
  });
  return reference;
}

import { InputError } from "../../machines/machine.ts";
import { integer, keys } from "../base/schema.ts";
import { defineStep } from "../judge/define-step.ts";

const counts = integer(-32768, 32767).optional();

export const mouse = defineStep({
  description: "Moves the mouse by these counts, during the frames that follow",
  forms: ["{ right: 40, down: -8 }"],
  schema: keys({ right: counts, down: counts }),
  needs: ["pointer"],
  plan({ right = 0, down = 0 }) {
    if (right === 0 && down === 0) throw new InputError("the mouse must move `right` or `down`, or back if negative");
    return { right, down };
  },
  traits: () => ({ givesInput: true, needsLiveProgram: true, instant: true }),
  run({ driver }, { right, down }) {
    driver.moveMouse(right, down);
    driver.noteInput({ frame: driver.frame, right, down });
  },
});

import { InputError } from "../../machines/machine.ts";
import { text } from "../base/schema.ts";
import { defineStep } from "../judge/define-step.ts";

export const up = defineStep({
  description: "Lets go of a key that `down` holds",
  forms: ["CAPS"],
  schema: text,
  plan(key, planner) {
    const keys = planner.model.keyboard.chord(key);
    const { keysDown } = planner.history;
    const loose = keys.find((each) => !keysDown.includes(each));
    if (loose) throw new InputError(`${loose} is not down`);
    planner.note({ keysDown: keysDown.filter((each) => !keys.includes(each)) });
    return { keys };
  },
  traits: () => ({ writes: true, instant: true, remote: ["keys"] }),
  run: ({ driver }, { keys }) => driver.holdKeys(driver.keysDown.filter((key) => !keys.includes(key))),
});

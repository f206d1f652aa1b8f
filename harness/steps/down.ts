import { text } from "../base/schema.ts";
import { defineStep } from "../judge/define-step.ts";

export const down = defineStep({
  description: "Holds a key across other steps, until `up`",
  forms: ["CAPS"],
  schema: text,
  plan(key, planner) {
    const keys = planner.model.keyboard.chord(key);
    planner.note({ keysDown: [...new Set([...planner.history.keysDown, ...keys])] });
    return { keys };
  },
  traits: () => ({ givesInput: true, needsLiveProgram: true, instant: true, remote: ["keys"] }),
  run: ({ driver }, { keys }) => driver.holdKeys([...driver.keysDown, ...keys]),
});

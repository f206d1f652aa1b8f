/** The text of a first case. */

import { stringify } from "yaml";
import type { Model } from "../../machines/machine.ts";
import { ENDING_STEPS } from "../driver/events.ts";
import { DEFAULT_WITHIN } from "../judge/script.ts";
import type { Survey } from "./survey.ts";

/** The step that a control names. */
export const FIRST_CHECK = "start";

export interface Draft {
  readonly schema: string;
  /** The keys before `steps`, with paths from the case. */
  readonly head: Readonly<Record<string, unknown>>;
  readonly steps: readonly object[];
  readonly control: { readonly name: string; readonly change: object };
}

/** With no words to wait for, the picture is checked. */
export function stepsFor(model: Model, { phrases, ending, frames }: Survey): object[] {
  const within = frames > DEFAULT_WITHIN / 2 ? Math.ceil((2 * frames) / DEFAULT_WITHIN) * DEFAULT_WITHIN : undefined;
  const waiting = (key: string, value: string): unknown => (within ? { [key]: value, within } : value);
  const words = phrases.map((phrase, at) => ({
    screen: waiting("shows", phrase),
    ...(at === 0 && { id: FIRST_CHECK }),
  }));
  const end = ending?.kind === "report" ? [{ [ENDING_STEPS[model.endings.kind]]: waiting("code", ending.code) }] : [];
  if (words.length > 0) return [...words, ...end];
  return [{ wait: frames }, { screenshot: FIRST_CHECK }, ...end];
}

/** One line of YAML. Every scalar of a case is text, so a number needs no quotes. */
const inline = (value: unknown): string =>
  stringify(value, { collectionStyle: "flow", lineWidth: 0, blockQuote: false, schema: "failsafe" })
    .trim()
    .replace(/\bto: ?}$/, 'to: "" }');

const textual = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value), (_, each) => (typeof each === "number" ? `${each}` : each));

const entries = (map: object): string[] =>
  Object.entries(map)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${inline(textual(value))}`);

export function caseText({ schema, head, steps, control }: Draft): string {
  return [
    `# yaml-language-server: $schema=${schema}`,
    ...entries(head),
    "",
    "# What the program did when it was left alone. Go on with steps such as `- press: SPACE` and `- screenshot: name`.",
    "steps:",
    ...steps.map((step) => `  - ${entries(step).join("\n    ")}`),
    "",
    "# A control breaks the program on purpose. If the step that it names does not notice, the case fails.",
    "controls:",
    `  ${control.name}:`,
    ...entries({ ...control.change, fails: { step: FIRST_CHECK } }).map((line) => `    ${line}`),
    "",
  ].join("\n");
}

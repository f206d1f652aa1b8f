/** HTML and XML in which every value is text, unless it is itself markup. */

import { visibleControls } from "../base/text.ts";

export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

/** `::` and `##[` are written as references too, since a CI service reads whatever is printed for commands. */
const ACTIVE = /[&<>"']|:(?=:)|(?<=##)\[/g;
const NAMED: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const NOT_IN_XML = /[\p{Cs}\ufffe\uffff]/gu;

function sourceOf(content: Content): string {
  if (content === false || content === undefined) return "";
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(sourceOf).join("");
  return visibleControls(`${content}`)
    .replace(NOT_IN_XML, "\ufffd")
    .replace(ACTIVE, (character) => NAMED[character] ?? `&#${character.charCodeAt(0)};`);
}

/** A template's own indentation is left out. */
export function markup(template: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(template.map((part, at) => part.replace(/\n +/g, "\n") + sourceOf(values[at])).join(""));
}

import { grouped } from "./numbers.ts";

/** As `##[error]` and `##vso[task.complete]`, which CI services take for commands wherever they are printed. */
const COMMAND_OPENING = /(##[a-z]*)\[/gi;

export const visibleControls = (text: string): string =>
  text.replace(/(?![\n\t])\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);

/** Keeps text from cases and guests from acting on a terminal, or on a CI service that reads the log for commands. */
export function inert(text: string): string {
  return visibleControls(text)
    .replace(/^([^\S\n]*):(?=:)/gm, "$1\\:")
    .replace(COMMAND_OPENING, "$1\\[");
}

export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export const listed = (names: readonly string[]): string => names.join(", ") || "none";

/** Text pasted from a web page has no-break spaces, which look the same as plain ones. The length stays as it was. */
export const withPlainSpaces = (text: string): string => text.replace(/[\u00a0\u2007\u202f]/g, " ");

/** The screen's rows, each with its number. Blank rows are left out. */
export function screenLines(rows: readonly string[]): string[] {
  const lines = rows.flatMap((row, number) => (row ? [`${String(number).padStart(2)} | ${row}`] : []));
  return lines.length > 0 ? lines : ["(no text)"];
}

/** JSON that holds no command for a CI service. The escape reads back as the same text. */
export const jsonText = (value: unknown, indent = 2): string =>
  `${JSON.stringify(value, null, indent).replace(COMMAND_OPENING, "$1\\u005b")}\n`;

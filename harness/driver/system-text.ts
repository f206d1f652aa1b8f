/** Tells the program's own text from what the system has put on the screen. */

import type { Model, Report } from "../../machines/machine.ts";
import { wholeWords } from "./words.ts";

/** Words with no gap of two spaces or more between them. */
const PHRASE = /\S+(?: \S+)*/g;

const blank = (text: string): string => " ".repeat(text.length);

/** All that has been typed at a console, and all that the program has printed there. */
export interface ConsoleText {
  readonly typed: string;
  readonly printed: string;
}

/** What is known of the system's text at one moment. */
export interface SystemText {
  /** The rows at frame 0. */
  readonly atStart?: readonly string[];
  /** The program's report, and the rows as it left them. Whatever comes after that is the editor's or the shell's. */
  readonly report?: Report;
  readonly atEnd?: readonly string[];
  readonly console?: ConsoleText;
}

/** A phrase from the start can scroll, and a window can cover a part of it. */
function withoutStartText(text: string, row: number, atStart: readonly string[]): string {
  const phrases = atStart.flatMap((each) => each.match(PHRASE) ?? []);
  return text.replace(PHRASE, (phrase, column) =>
    phrases.includes(phrase) || atStart[row]?.startsWith(phrase, column) ? blank(phrase) : phrase,
  );
}

/** A prompt can scroll the program's rows, or be added to the last. */
function asLeft(text: string, atEnd: readonly string[]): string {
  const kept = atEnd.map((each) => each.trimEnd()).filter((each) => text.startsWith(each));
  return kept.reduce((longest, each) => (each.length > longest.length ? each : longest), "").padEnd(text.length);
}

const ECHOES: Readonly<Record<string, string>> = { SPACE: " ", RETURN: "\n" };

/** What a console shows for a press. */
export const echoOf = (keys: readonly string[]): string =>
  keys.map((key) => ECHOES[key] ?? (key.length > 1 ? "" : keys.length > 1 ? key : key.toLowerCase())).join("");

/** A console shows a typed line after the program's prompt. A phrase that the program has printed whole is its own. */
function withoutEcho(text: string, { typed, printed }: ConsoleText): string {
  const typedPhrases = typed.match(PHRASE) ?? [];
  return text.replace(PHRASE, (phrase) => {
    const prompt = (echo: string): string => phrase.slice(0, -echo.length);
    const echo = typedPhrases.find((each) => phrase.endsWith(each) && printed.includes(prompt(each).trim()));
    return !echo || wholeWords(phrase).test(printed) ? phrase : prompt(echo) + blank(echo);
  });
}

/** `rows` with spaces in place of the system's text. */
export function ownRows({ screen, endings }: Model, rows: readonly string[], known: SystemText): string[] {
  const { systemText, systemTextAtStart } = screen;
  const atStart = systemTextAtStart && known.atStart?.map((row) => (systemTextAtStart.test(row) ? row : ""));
  const report = endings.kind === "report" && known.report && endings.describe(known.report);
  const shown = systemText ? rows.join("\n").replace(systemText, blank).split("\n") : rows;
  return rows.map((text, row) => {
    // A report may be only partly printed.
    if (report && row === rows.length - 1 && report.startsWith(text.trimEnd())) return blank(text);
    const left = known.atEnd ? asLeft(text, known.atEnd) : text;
    const printed = known.console ? withoutEcho(left, known.console) : left;
    const own = atStart ? withoutStartText(printed, row, atStart) : printed;
    return shown[row] === text ? own : own.replace(/\S/g, (_, column) => shown[row]![column]!);
  });
}

/** The ROM's reports, as in the manual's Appendix B. */

import type { Report } from "../../machine.ts";

const MESSAGES = [
  "OK",
  "NEXT without FOR",
  "Variable not found",
  "Subscript wrong",
  "Out of memory",
  "Out of screen",
  "Number too big",
  "RETURN without GOSUB",
  "End of file",
  "STOP statement",
  "Invalid argument",
  "Integer out of range",
  "Nonsense in BASIC",
  "BREAK - CONT repeats",
  "Out of DATA",
  "Invalid file name",
  "No room for line",
  "STOP in INPUT",
  "FOR without NEXT",
  "Invalid I/O device",
  "Invalid colour",
  "BREAK into program",
  "RAMTOP no good",
  "Statement lost",
  "Invalid stream",
  "FN without DEF",
  "Parameter error",
  "Tape loading error",
];

/** The 128K's own, which it letters from a. */
const MESSAGES_128K = [
  "MERGE error",
  "Wrong file type",
  "CODE error",
  "Too many brackets",
  "File already exists",
  "Invalid name",
  "File does not exist",
  "File does not exist",
  "Invalid device",
  "Invalid baud rate",
  "Invalid note name",
  "Number too big",
  "Note out of range",
  "Out of range",
  "Too many tied notes",
];
const FIRST_NUMBER_128K = 29;

const CODES = MESSAGES.map((_, number) => number.toString(36).toUpperCase());
const CODES_128K = MESSAGES_128K.map((_, index) => (10 + index).toString(36));

/** 0 to 9, then A to R, and then the 128K's own. */
export const reportCodes = (is128k: boolean): readonly string[] => (is128k ? [...CODES, ...CODES_128K] : CODES);

/** `number` is one more than ERR NR. */
export const reportCode = (number: number, is128k: boolean): string =>
  CODES[number] ?? (is128k ? CODES_128K[number - FIRST_NUMBER_128K] : undefined) ?? `#${number}`;

/** Running off the last line, and STOP. */
export const ENDING_CODES: readonly string[] = ["0", "9"];

export function describeReport({ code, line, statement }: Report): string {
  const message = MESSAGES[CODES.indexOf(code)] ?? MESSAGES_128K[CODES_128K.indexOf(code)] ?? "Unknown report";
  return `${code} ${message}, ${line}:${statement}`;
}

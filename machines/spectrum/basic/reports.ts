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

/** 0 to 9, then A to R. */
export const REPORT_CODES: readonly string[] = MESSAGES.map((_, number) => number.toString(36).toUpperCase());

/** Running off the last line, and STOP. */
export const ENDING_CODES: readonly string[] = ["0", "9"];

export function describeReport({ code, line, statement }: Report): string {
  return `${code} ${MESSAGES[REPORT_CODES.indexOf(code)] ?? "Unknown report"}, ${line}:${statement}`;
}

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

export function describeReport128(report: Report): string {
  const index = MESSAGES_128K.findIndex((_, at) => report.code === `#${FIRST_NUMBER_128K + at}`);
  if (index < 0) return describeReport(report);
  return `${(10 + index).toString(36)} ${MESSAGES_128K[index]}, ${report.line}:${report.statement}`;
}

/** Either machine's BASIC, outlined from what the parser notes as it checks each line. */

import type { ListingOptions, ProgramFile } from "../../machine.ts";
import type { Outline, OutlinedLine, Span } from "../../outline.ts";
import { type ParsedLine, parseListings, type Target } from "./listing.ts";
import type { Note } from "./scanner.ts";
import { PASSIVE_COMMANDS, statementsIn } from "./statements.ts";

const CALLS = ["GO SUB", "GOSUB"];
/** These go on to the next line that exists, so a change of one to their line number mostly changes nothing. */
const TAKE_LINE_NUMBERS = [...CALLS, "GO TO", "GOTO", "RUN", "RESTORE"];
/** IF has its condition negated instead, and without FOR or DIM there is only a report. */
const NEVER_DROPPED = ["REM", "IF", "FOR", "DIM"];

function spansOf({ kind, name, start, end }: Note, { written: { statements }, notes = [] }: ParsedLine): Span[] {
  const text = statements.slice(start, end);
  const place = { start, end };
  switch (kind) {
    case "operator":
      return [{ ...place, role: "operator", name: name.toLowerCase() }];
    case "condition":
      return [{ ...place, role: "condition", negated: `NOT (${text})` }];
    case "number": {
      const isLineNumber = notes.some(
        (note) =>
          note.end === end &&
          TAKE_LINE_NUMBERS.includes(note.name) &&
          /^[a-z\s]*$/i.test(statements.slice(note.start, start)),
      );
      const digits = text.replaceAll(" ", "");
      const radix = name === "BIN" ? 2 : 10;
      const value = radix === 2 ? Number.parseInt(digits, 2) : Number(digits);
      return isLineNumber || Number.isNaN(value) ? [] : [{ ...place, role: "number", value, radix }];
    }
    case "empty statement":
      return [];
    case "statement": {
      if (NEVER_DROPPED.includes(name)) return [];
      if (PASSIVE_COMMANDS.includes(name)) return [{ ...place, role: "declaration" }];
      // An empty statement keeps the numbers of those after it, which a report shows.
      const without = end === statements.length ? "REM" : "";
      const droppable: Span = { ...place, role: CALLS.includes(name) ? "call" : "statement", without };
      // A FOR loop that runs no times searches for its NEXT, and goes on after it.
      return name === "NEXT" ? [droppable, { ...place, role: "declaration" }] : [droppable];
    }
  }
}

export function outline(files: readonly ProgramFile[], target: Target, options: ListingOptions = {}): Outline {
  const listings = files.flatMap(({ name, content }) => (typeof content === "string" ? [{ name, text: content }] : []));
  if (listings.length === 0) return { lines: [], comments: [] };
  const rowsOf = new Map(listings.map(({ name, text }) => [name, text.split(/\r\n?|\n/)]));

  const lines = parseListings(listings, target, options, true).lines.map((line): OutlinedLine => {
    const { source, rows, statements } = line.written;
    const row = rowsOf.get(source.file)![source.line - 1]!;
    const [number] = /^\s*(?:@[^\s:]+:\s*)*\d*/.exec(row)!;
    const spans = (line.notes ?? [])
      .flatMap((note) => spansOf(note, line))
      .map((span) => ({ ...span, start: number.length + span.start, end: number.length + span.end }));
    const statementStarts = statementsIn(line.notes ?? []).map(({ start }) => number.length + start);
    return { source, rows, text: rows === 1 ? row : number + statements, spans, statementStarts };
  });
  const comments = [...rowsOf].flatMap(([file, rows]) =>
    rows.flatMap((row, index) => {
      const text = /^\s*#+(.*)/.exec(row)?.[1];
      return text === undefined ? [] : [{ source: { file, line: index + 1 }, text }];
    }),
  );
  return { lines, comments };
}

/** Blitz listings, outlined from what the parser notes as it reads them. */

import type { SourceLine } from "../../machine.ts";
import type { Outline, Span } from "../../outline.ts";
import type { Listing } from "../assembler/assemble.ts";
import { check } from "./checker/statements.ts";
import { parse } from "./parser/statements.ts";
import { type Note, type Token, tokenise } from "./parser/tokens.ts";

const RADIXES: Readonly<Record<string, number>> = { $: 16, "%": 2 };
const CALLS = ["gosub", "call"];
const DROPPABLE = [...CALLS, "assign", "exchange", "read", "restore", "goto", "return", "pop", "leave", "command"];
const DECLARATIONS = ["constant", "data", "newtype"];
/** As in `score.l`, which holds for every later use of the name. */
const GIVES_A_TYPE = /[a-z]\w*\.[a-z]/i;

const endOf = ({ column, text }: Token): number => column! + text.length;

/** An If that ends with its line must have something on it. */
function placeholder(before: Token | undefined): string {
  if (!before || [":", "else"].includes(before.key)) return "";
  return before.key === "then" ? ":" : "Then :";
}

function spansOf({ kind, first, last }: Note, row: string, tokens: readonly Token[]): Span[] {
  const place = { start: first.column!, end: endOf(last) };
  const text = row.slice(place.start, place.end);
  if (kind === "operator" || kind === "negate")
    return [{ ...place, role: "operator", name: kind === "negate" ? kind : first.key }];
  // NOT works on each bit, so it leaves most true values true.
  if (kind === "condition") return [{ ...place, role: "condition", negated: `(${text})=0` }];
  if (kind === "number") {
    const radix = RADIXES[text[0]!];
    if (!radix) return [{ ...place, role: "number", value: Number(text), radix: 10 }];
    return [{ ...place, start: place.start + 1, role: "number", value: Number.parseInt(text.slice(1), radix), radix }];
  }
  if (DECLARATIONS.includes(kind)) return [{ ...place, role: "declaration" }];
  if (!DROPPABLE.includes(kind)) return [];
  const before = tokens[tokens.indexOf(first) - 1];
  const isAfterIf = tokens.slice(0, tokens.indexOf(first)).some(({ key }) => key === "if");
  const without = isAfterIf ? placeholder(before) : "";
  const droppable: Span = { ...place, role: CALLS.includes(kind) ? "call" : "statement", without };
  return GIVES_A_TYPE.test(text) ? [droppable, { ...place, role: "declaration" }] : [droppable];
}

/** The tokens of a line share one `source`. */
function bySource<Item>(items: readonly Item[], sourceOf: (item: Item) => SourceLine): Map<SourceLine, Item[]> {
  const groups = new Map<SourceLine, Item[]>();
  for (const item of items) {
    const source = sourceOf(item);
    if (!groups.has(source)) groups.set(source, []);
    groups.get(source)!.push(item);
  }
  return groups;
}

export function outlineBlitz(listings: readonly Listing[]): Outline {
  const tokens = tokenise(listings);
  const notes: Note[] = [];
  const { sites } = check(parse(tokens, notes));
  const startsOn = new Map(listings.map(({ name }) => [name, new Map<number, number[]>()]));
  for (const { file, line, column = 0 } of sites) {
    const starts = startsOn.get(file)!;
    starts.set(line, [...(starts.get(line) ?? []), column]);
  }
  const isWritten = ({ first, last }: Note): boolean =>
    first.column !== undefined && last.column !== undefined && first.source === last.source;
  const notesOn = bySource(notes.filter(isWritten), ({ first }) => first.source);
  const written = tokens.filter(({ column }) => column !== undefined);
  const rowsOf = new Map(listings.map(({ name, text }) => [name, text.split(/\r\n?|\n/)]));
  const afterCode = new Map([...rowsOf].map(([file, rows]) => [file, [...rows]]));

  const lines = [...bySource(written, ({ source }) => source)].map(([source, onLine]) => {
    const text = rowsOf.get(source.file)![source.line - 1]!;
    afterCode.get(source.file)![source.line - 1] = text.slice(endOf(onLine.at(-1)!));
    const spans = (notesOn.get(source) ?? []).flatMap((note) => spansOf(note, text, onLine));
    return { source, rows: 1, text, spans, statementStarts: startsOn.get(source.file)!.get(source.line) ?? [] };
  });
  const comments = [...afterCode].flatMap(([file, rests]) =>
    rests.flatMap((rest, index) => {
      const text = /^\s*;+(.*)/.exec(rest)?.[1];
      return text === undefined ? [] : [{ source: { file, line: index + 1 }, text }];
    }),
  );
  return { lines, comments };
}

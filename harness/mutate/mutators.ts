/** The ways in which a line can be broken, in any language. */

import type { OutlinedLine, Span } from "../../machines/outline.ts";
import type { Mutant, Mutator } from "./results.ts";

type Change = readonly [mutator: Mutator, replacement: string];

const swaps = (mutator: Mutator, ...pairs: [string, string][]): [string, Change][] =>
  pairs.flatMap(([one, other]): [string, Change][] => [
    [one, [mutator, other]],
    [other, [mutator, one]],
  ]);

const OPERATORS = new Map<string, Change>([
  ...swaps("boundary", ["<", "<="], [">", ">="]),
  ...swaps("negation", ["=", "<>"]),
  ...swaps("arithmetic", ["+", "-"], ["*", "/"], ["lsl", "lsr"], ["asl", "asr"]),
  ...swaps("logic", ["and", "or"], ["&", "|"]),
  ["eor", ["logic", "or"]],
  ["mod", ["arithmetic", "/"]],
  ["^", ["arithmetic", "*"]],
  ["↑", ["arithmetic", "*"]],
  ["**", ["arithmetic", "*"]],
  ["negate", ["arithmetic", ""]],
  ["not", ["negation", ""]],
  ...["abs", "int", "sgn"].map((name): [string, Change] => [name, ["call", ""]]),
]);

/** Past this, a language's numbers may not tell a value from the next. */
const LARGEST_EXACT = 2 ** 32;
/** Enough to be rid of binary rounding, as in 0.1 - 1. */
const SIGNIFICANT_DIGITS = 12;

const contains = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;
const inCaseOf = (written: string, text: string): string => (/[a-z]/.test(written) ? text : text.toUpperCase());

/** Whether changing one operator negates the condition already. */
function isNegatedByOperator(condition: Span, spans: readonly Span[]): boolean {
  const deciding = spans.flatMap((span) => {
    const [mutator] = (span.role === "operator" && contains(condition, span) && OPERATORS.get(span.name)) || [];
    return mutator === "negation" || mutator === "logic" || mutator === "boundary" ? [mutator] : [];
  });
  return deciding.join() === "negation";
}

function changesTo(span: Span, { text, spans }: OutlinedLine): Change[] {
  const written = text.slice(span.start, span.end);
  switch (span.role) {
    case "operator": {
      const change = OPERATORS.get(span.name);
      return change ? [[change[0], inCaseOf(written, change[1])]] : [];
    }
    case "number":
      return [span.value + 1, span.value - 1]
        .filter((value) => span.value < LARGEST_EXACT && (value >= 0 || span.radix === 10))
        .map((value) => Number(value.toPrecision(SIGNIFICANT_DIGITS)).toString(span.radix))
        .map((digits) => ["constant", inCaseOf(written, digits)]);
    case "condition":
      return isNegatedByOperator(span, spans) ? [] : [["negation", span.negated]];
    case "statement":
    case "call":
      return [[span.role, span.without]];
    case "declaration":
      return [];
  }
}

export interface Candidate {
  readonly mutant: Mutant;
  /** The text that it changes. */
  readonly original: string;
  /** The number, within its line, of the statement that it changes. */
  readonly statement: number;
  /** Whether it can matter even if that statement never runs. */
  readonly isDeclared: boolean;
}

/** `rows` are those of the line's file. A line that takes several of them is replaced whole. */
export function candidatesOn(outlined: OutlinedLine, rows: readonly string[]): Candidate[] {
  const { source, text, spans } = outlined;
  const lastLine = source.line + outlined.rows - 1;
  const inOrder = spans.toSorted((a, b) => a.start - b.start || b.end - a.end);
  return inOrder.flatMap((span) =>
    changesTo(span, outlined).map(([mutator, replacement]) => {
      const after = text.slice(0, span.start) + replacement + text.slice(span.end);
      const [start, end] = outlined.rows === 1 ? [span.start, span.end] : [0, rows[lastLine - 1]!.length];
      const mutant = {
        file: source.file,
        mutator,
        start: { line: source.line, column: start + 1 },
        end: { line: lastLine, column: end + 1 },
        replacement: outlined.rows === 1 ? replacement : after,
        before: text,
        after,
      };
      const isDeclared = spans.some((other) => other.role === "declaration" && contains(other, span));
      const statement = outlined.statementStarts.findLastIndex((at) => at <= span.start) + 1;
      return { mutant, original: text.slice(span.start, span.end), statement, isDeclared };
    }),
  );
}

/** Rows that the mutant has joined are left blank, so that the lines below keep their numbers. */
export function mutated(listing: string, { start, end, after }: Mutant): string {
  const rows = listing.split("\n").fill("", start.line, end.line);
  rows[start.line - 1] = after;
  return rows.join("\n");
}

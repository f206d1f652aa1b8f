/** Blitz BASIC 2 listings to an ordinary Amiga executable. */

import { InputError, type Program } from "../../machine.ts";
import type { Listing } from "../assembler/assemble.ts";
import type { Language, StatementStart } from "../executable.ts";
import type { Hunk } from "../media/hunk.ts";
import { check } from "./checker/statements.ts";
import { generate } from "./generator/steps.ts";
import { GLOBALS } from "./layout.ts";
import { languageOf } from "./observe.ts";
import { isReserved } from "./parser/expressions.ts";
import { parse } from "./parser/statements.ts";
import { type Token, tokenise } from "./parser/tokens.ts";
import { Refusals } from "./refusals.ts";
import { link } from "./runtime/link.ts";
import { statementTable } from "./statement-table.ts";

export interface Compilation {
  readonly hunks: readonly Hunk[];
  readonly compiled: NonNullable<Program["compiled"]>;
  readonly language: Language;
  readonly statements: readonly StatementStart[];
}

/** Any more would not fit on a floppy disk. */
const MOST_INSTRUCTIONS = 250_000;
const MOST_STRING_CHARACTERS = 900_000;

/** The source without its comments, blank lines, spacing and the case of its keywords. */
function essence(tokens: readonly Token[]): string {
  const written = (token: Token): string => (isReserved(token) || token.kind === "sign" ? token.key : token.text);
  return tokens.map((token) => (token.kind.startsWith("end of") ? "\n" : written(token))).join(" ");
}

/** The files, in order, as one program. The executable holds no line numbers, so a comment does not change it. */
export function compileBlitz(files: readonly Listing[]): Compilation {
  const refuse = (cause: string): never => {
    throw new InputError(`${files.map(({ name }) => name).join(", ")}: ${cause}.`);
  };
  const refusals = new Refusals(files.map(({ name }) => name));
  const tokens = refusals.require(() => tokenise(files, refusals));
  if (tokens.length === 1) refuse("there is no statement of Blitz BASIC");
  const checked = refusals.require(() => check(parse(tokens, undefined, refusals), refusals));
  if (refusals.any) refusals.stop();
  const strings = new Set(tokens.flatMap(({ kind, text }) => (kind === "string" ? text : [])));
  if ([...strings].join("").length > MOST_STRING_CHARACTERS)
    refuse("the program is too large: its strings would not fit on a floppy disk");
  const code = generate(checked);
  if (code.length > MOST_INSTRUCTIONS) refuse("the program is too large: its code would not fit on a floppy disk");
  const assembled = link(code, checked.globalBytes);
  const statements = statementTable(checked.sites, assembled[0]!.symbols);
  const space = assembled[1]!.symbols;
  const hunks = assembled.map((hunk) => ({
    ...hunk,
    symbols: new Map([...hunk.symbols].filter(([name]) => name === GLOBALS)),
  }));
  return {
    hunks,
    compiled: { by: "Peekproof Blitz", tokens: essence(tokens) },
    language: languageOf(checked, space.get("StackEnd")! - space.get(GLOBALS)!),
    statements,
  };
}

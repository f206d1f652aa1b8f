/** The statements that both machines have in the same form, checked as the ROMs' syntax tables check them. */

import { InputError } from "../../machine.ts";
import { type AssignedNames, canonicalName, ExpressionParser } from "./expressions.ts";
import { type Lexicon, type Note, Scanner } from "./scanner.ts";

/** These do nothing when they are run. */
export const PASSIVE_COMMANDS = ["REM", "DATA", "DEF FN"];

/** A line's statements as the Spectrum's reports count them, from 1: THEN starts one, and an empty one counts. */
export const statementsIn = (notes: readonly Note[]): Note[] =>
  notes.filter(({ kind }) => kind === "statement" || kind === "empty statement");

/** The numbers of the statements that do something when they run. */
export const activeStatements = (notes: readonly Note[]): number[] =>
  statementsIn(notes)
    .map(({ kind, name }, index) => (kind === "statement" && !PASSIVE_COMMANDS.includes(name) ? index + 1 : 0))
    .filter((number) => number > 0);

export abstract class StatementParser extends ExpressionParser {
  abstract readonly commands: readonly string[];

  /** Takes a whole line, without its number. */
  abstract line(): void;
  /** Takes the operands of a command that the machines do not share. */
  protected abstract ownOperands(command: string): void;
  protected abstract remarkCodes(text: string): number[];

  protected statement(): string {
    const { scanner } = this;
    const found = scanner.word(this.commands);
    if (!found) {
      const glued = scanner.spelt(this.commands);
      const orSpace = glued ? `, and ${glued.keyword} needs a space after it` : "";
      if (scanner.look(/[a-z][a-z\d ]*\$?(\(.*\))? *=/iy))
        throw new InputError(`an assignment must start with LET${orSpace}`);
      if (glued) throw new InputError(`expected a command${orSpace}`);
      return scanner.expected("a command");
    }
    this.commandText = found.text;
    const start = scanner.position;
    if (found.keyword === "REM") this.remark(found.text);
    else {
      scanner.takeKeyword(found);
      this.operands(found.keyword);
    }
    scanner.note("statement", start, found.keyword);
    return found.keyword;
  }

  /** Takes one of `keywords` and its numbers, if one is next. */
  protected item(keywords: readonly string[]): boolean {
    const found = this.keywordOrVariable(keywords);
    if (!found) return false;
    this.scanner.takeKeyword(found);
    this.numbers(found.keyword === "AT" ? 2 : 1, found.keyword);
    return true;
  }

  private operands(command: string): void {
    const { scanner } = this;
    switch (command) {
      case "LET": {
        const type = this.variable();
        scanner.expect("=", "after the variable");
        this.typed(type, `a ${type === "number" ? "numeric" : type} variable`);
        break;
      }
      case "IF": {
        const start = scanner.position;
        this.typed("number", command);
        scanner.note("condition", start);
        if (!scanner.acceptKeyword("THEN")) scanner.expected("THEN");
        break;
      }
      case "FOR":
        this.loopVariable();
        scanner.expect("=", "after the loop's variable");
        this.numbers(1, command);
        if (!scanner.acceptKeyword("TO")) scanner.expected("TO");
        this.numbers(1, "TO");
        if (scanner.acceptKeyword("STEP")) this.numbers(1, "STEP");
        break;
      case "NEXT":
        this.loopVariable();
        break;
      case "DIM":
        this.letter("an array");
        scanner.expect("(", "after the array's name");
        this.list(() => this.numbers(1, command));
        scanner.expect(")", "after the array's sizes");
        break;
      default:
        this.ownOperands(command);
    }
  }

  /** LIST puts one space after REM. All that follows it is the remark. */
  private remark(keyword: string): void {
    const { scanner } = this;
    const text = scanner.text.slice(scanner.position + keyword.length).replace(/^[ \t]/, "");
    const codes = [scanner.lexicon.tokenFor("REM"), ...this.remarkCodes(text)];
    scanner.dropSpaces();
    scanner.take(scanner.text.length - scanner.position, codes);
  }

  private loopVariable(): void {
    if (this.letter("a FOR loop's variable") === "string") throw new InputError("a FOR loop cannot count in a string");
  }
}

const STRINGS_AND_REMARK = /"[^"]*"|\bREM\b.*/gi;
const TARGETS = /\bLET\b([^=]*)|\b(?:READ|INPUT)\b([^:]*)/gi;

export function assignedNames(lines: readonly string[], lexicon: Lexicon): AssignedNames {
  const names = new Map<string, Set<string>>();
  for (const line of lines) {
    for (const [, single, several] of line.replace(STRINGS_AND_REMARK, '""').matchAll(TARGETS)) {
      for (const item of single === undefined ? several!.split(/[;,']/) : [single]) {
        const name = item.trim();
        if (!/^[a-z][a-z\d ]*$/i.test(name)) continue;
        // In INPUT, these are a keyword and its operand.
        if (several && new Scanner(name, lexicon).word(lexicon.keywords) && name.includes(" ")) continue;
        names.set(canonicalName(name), (names.get(canonicalName(name)) ?? new Set()).add(name));
      }
    }
  }
  return names;
}

export type ParserFactory = (scanner: Scanner, assigned: AssignedNames) => StatementParser;

/** One machine's BASIC. */
export interface Language {
  readonly lexicon: Lexicon;
  readonly commands: readonly string[];
  /** The code that ends a line. */
  readonly newline: number;
  /** The conventions that a file can name. The first is the one that `spelling` follows. */
  readonly dialects: readonly string[];
  readonly spelling: Spelling;
  /** Matches the end of a line where a space after it would be part of an escape. */
  readonly unfinishedEscape?: RegExp;
  /** A file that names no dialect is read as a whole for its conventions. The same ones give the same factory. */
  parsersFor(listing: string, dialect?: string): ParserFactory;
}

/** How stored codes are written in a listing. */
export interface Spelling {
  keywordFor(code: number): string | undefined;
  /** In a string or a remark. */
  inText(code: number): string;
  /** A control code between the words of a statement, and how many codes it takes with its operands. */
  controlAt?(codes: readonly number[], at: number): { readonly text: string; readonly length: number } | undefined;
  /** Matches a listing that would be misread unless it named its dialect. */
  readonly needsDialect?: RegExp;
}

/**
 * The characters and tokens to key in for `text`: a line, an answer to INPUT, or part of either. From where it stops
 * making sense, it is typed letter for letter, and the ROM can say what it thinks.
 */
export function typedCodes(text: string, language: Language): number[] {
  const { lexicon } = language;
  const [number] = /^ *(?:\d+ *(?=[a-z]{2}))?/i.exec(text)!;
  const attempt = (prefix: string, parse: (parser: StatementParser) => void): number[] => {
    const scanner = new Scanner(text.slice(prefix.length), lexicon);
    try {
      parse(language.parsersFor(text)(scanner, assignedNames([text], lexicon)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    return [...lexicon.charactersOf(prefix.trim()), ...scanner.typed, ...lexicon.charactersOf(scanner.rest)];
  };
  const asLine = attempt(number, (parser) => parser.line());
  const hasCommand = asLine.some((code) => code >= lexicon.tokenFor(language.commands[0]!));
  return hasCommand ? asLine : attempt("", (parser) => parser.expression());
}

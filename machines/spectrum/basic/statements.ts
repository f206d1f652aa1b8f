/** Statements, checked as the ROM's syntax tables check them. */

import { InputError } from "../../machine.ts";
import { charactersOf, decodeEscapes } from "./characters.ts";
import { type AssignedNames, canonicalName, ExpressionParser } from "./expressions.ts";
import { KEYWORDS, type Keyword, tokenFor } from "./keywords.ts";
import { NUMBER_BYTES } from "./numbers.ts";
import { Scanner } from "./scanner.ts";

const COMMANDS = KEYWORDS.slice(KEYWORDS.indexOf("DEF FN"));
const COLOUR_ITEMS: readonly Keyword[] = ["INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER"];
const MOST_STATEMENTS = 127;

/** The commands that take a fixed list of numbers. */
const NUMBER_COUNTS = new Map<Keyword, number>([
  ...(["STOP", "RETURN", "NEW", "CONTINUE", "CLS", "COPY", "CAT"] as const).map((name) => [name, 0] as const),
  ...(["GO TO", "GO SUB", "PAUSE", "BORDER", "CLOSE #", ...COLOUR_ITEMS] as const).map((name) => [name, 1] as const),
  ...(["POKE", "OUT", "BEEP"] as const).map((name) => [name, 2] as const),
]);

class LineParser extends ExpressionParser {
  line(): void {
    const { scanner } = this;
    for (let count = 1; scanner.next !== ""; count++) {
      if (count > MOST_STATEMENTS) throw new InputError(`a line can hold only ${MOST_STATEMENTS} statements`);
      if (scanner.accept(":")) continue;
      const command = this.statement();
      if (command === "IF" || scanner.accept(":")) continue;
      if (scanner.next !== "") scanner.expected(`":" or the end of the line after this ${command} statement`);
    }
  }

  private statement(): Keyword {
    const { scanner } = this;
    const found = scanner.word(COMMANDS);
    if (!found) {
      const glued = scanner.spelt(COMMANDS);
      const orSpace = glued ? `, and ${glued.keyword} needs a space after it` : "";
      if (scanner.look(/[a-z][a-z\d ]*\$?(\(.*\))? *=/iy))
        throw new InputError(`an assignment must start with LET${orSpace}`);
      if (glued) throw new InputError(`expected a command${orSpace}`);
      return scanner.expected("a command");
    }
    this.commandText = found.text;
    const start = scanner.position;
    scanner.takeKeyword(found);
    if (found.keyword === "REM") this.remark(start + found.text.length);
    else this.operands(found.keyword);
    return found.keyword;
  }

  private operands(command: Keyword): void {
    const { scanner } = this;
    switch (command) {
      case "LET": {
        const type = this.variable();
        scanner.expect("=", "after the variable");
        this.typed(type, `a ${type === "number" ? "numeric" : type} variable`);
        break;
      }
      case "IF":
        this.typed("number", command);
        if (!scanner.acceptKeyword("THEN")) scanner.expected("THEN");
        break;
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
      case "PRINT":
      case "LPRINT":
      case "INPUT":
        this.printItems(command === "INPUT");
        break;
      case "DIM":
        this.letter("an array");
        scanner.expect("(", "after the array's name");
        this.list(() => this.numbers(1, command));
        scanner.expect(")", "after the array's sizes");
        break;
      case "READ":
        this.list(() => this.variable());
        break;
      case "DATA":
        this.list(() => this.expression());
        break;
      case "DEF FN":
        this.definition();
        break;
      case "PLOT":
      case "DRAW":
      case "CIRCLE":
        this.graphics(command);
        break;
      case "LIST":
      case "LLIST":
        if (scanner.accept("#")) {
          this.numbers(1, "#");
          if (scanner.accept(";") || scanner.accept(",")) this.numbers(1, command);
        } else if (!scanner.atStatementEnd) this.numbers(1, command);
        break;
      case "RUN":
      case "RANDOMIZE":
      case "CLEAR":
      case "RESTORE":
        if (!scanner.atStatementEnd) this.numbers(1, command);
        break;
      case "SAVE":
      case "LOAD":
      case "VERIFY":
      case "MERGE":
        this.tapeCommand(command);
        break;
      case "OPEN #":
      case "MOVE":
        this.typed(command === "MOVE" ? "string" : "number", command);
        scanner.expect(",", `between the operands of ${command}`);
        this.typed("string", command);
        break;
      case "FORMAT":
      case "ERASE":
        this.typed("string", command);
        break;
      default:
        this.numbers(NUMBER_COUNTS.get(command)!, command);
    }
  }

  /** LIST puts one space after REM. All that follows it is the remark. */
  private remark(afterKeyword: number): void {
    const { scanner } = this;
    const text = scanner.text.slice(afterKeyword).replace(/^[ \t]/, "");
    scanner.take(scanner.text.length - scanner.position, decodeEscapes(text.replaceAll("\t", " ")));
  }

  private loopVariable(): void {
    if (this.letter("a FOR loop's variable") === "string") throw new InputError("a FOR loop cannot count in a string");
  }

  private definition(): void {
    const { scanner } = this;
    const type = this.letter("a function");
    scanner.expect("(", "after the function's name");
    if (scanner.next !== ")") {
      this.list(() => {
        this.letter("a parameter");
        // Room for the argument. The ROM leaves whatever was there; zeros serve as well.
        scanner.hide(new Array<number>(NUMBER_BYTES).fill(0), true);
      });
    }
    scanner.expect(")", "after the parameters");
    scanner.expect("=", "after the parameters");
    this.typed(type, "this function");
  }

  private graphics(command: Keyword): void {
    const { scanner } = this;
    while (this.item(COLOUR_ITEMS)) if (!scanner.accept(",")) scanner.expect(";", "after the colour");
    this.numbers(command === "CIRCLE" ? 3 : 2, command);
    if (command === "DRAW" && scanner.accept(",")) this.numbers(1, command);
  }

  /** Takes one of `keywords` and its numbers, if one is next. */
  private item(keywords: readonly Keyword[]): boolean {
    const found = this.keywordOrVariable(keywords);
    if (!found) return false;
    this.scanner.takeKeyword(found);
    this.numbers(found.keyword === "AT" ? 2 : 1, found.keyword);
    return true;
  }

  private printItems(isInput: boolean): void {
    const { scanner } = this;
    do if (!scanner.atStatementEnd && !");,'".includes(scanner.next)) this.printItem(isInput);
    while (scanner.accept(";") || scanner.accept(",") || scanner.accept("'"));
  }

  private printItem(isInput: boolean): void {
    const { scanner } = this;
    if (this.item(["AT", "TAB", ...COLOUR_ITEMS])) return;
    if (scanner.accept("#")) this.numbers(1, "#");
    else if (isInput) this.inputItem();
    else this.expression();
  }

  /** In INPUT, an item that starts with a letter is a variable to fill, and brackets hold items to print. */
  private inputItem(): void {
    const { scanner } = this;
    const line = this.keywordOrVariable(["LINE"]);
    if (line) {
      scanner.takeKeyword(line);
      if (this.variable() !== "string") throw new InputError("INPUT LINE needs a string variable");
    } else if (scanner.accept("(")) {
      this.printItems(false);
      scanner.expect(")", "to close the bracket");
    } else if (scanner.look(/[a-z]/iy) && !this.keywordOrVariable(KEYWORDS)) this.variable();
    else this.expression();
  }

  private tapeCommand(command: Keyword): void {
    const { scanner } = this;
    this.typed("string", command);
    if (command === "MERGE") return;
    const form = scanner.acceptKeyword("CODE", "SCREEN$", "DATA", ...(command === "SAVE" ? (["LINE"] as const) : []));
    if (form === "LINE") this.numbers(1, form);
    else if (form === "DATA") {
      this.letter("an array");
      scanner.expect("(", "after the array's name");
      scanner.expect(")", "after the array's name");
    } else if (form === "CODE" && command === "SAVE") this.numbers(2, "SAVE ... CODE");
    else if (form === "CODE" && !scanner.atStatementEnd) {
      this.numbers(1, form);
      if (scanner.accept(",")) this.numbers(1, form);
    }
  }
}

export const startsWithCommand = (text: string): boolean => new Scanner(text).word(COMMANDS) !== undefined;

const STRINGS_AND_REMARK = /"[^"]*"|\bREM\b.*/gi;
const TARGETS = /\bLET\b([^=]*)|\b(?:READ|INPUT)\b([^:]*)/gi;

export function assignedNames(lines: readonly string[]): AssignedNames {
  const names = new Map<string, Set<string>>();
  for (const line of lines) {
    for (const [, single, several] of line.replace(STRINGS_AND_REMARK, '""').matchAll(TARGETS)) {
      for (const item of single === undefined ? several!.split(/[;,']/) : [single]) {
        const name = item.trim();
        if (!/^[a-z][a-z\d ]*$/i.test(name)) continue;
        // In INPUT, these are a keyword and its operand.
        if (several && new Scanner(name).word(KEYWORDS) && name.includes(" ")) continue;
        names.set(canonicalName(name), (names.get(canonicalName(name)) ?? new Set()).add(name));
      }
    }
  }
  return names;
}

/** The bytes that the ROM stores for the statements of one line, without the ENTER that ends it. */
export function storedCodes(statements: string, assigned: AssignedNames): number[] {
  const scanner = new Scanner(statements);
  new LineParser(scanner, assigned).line();
  return scanner.stored;
}

/**
 * The characters and tokens to key in for `text`: a line, an answer to INPUT, or part of either. From where it stops
 * making sense, it is typed letter for letter, and the ROM can say what it thinks.
 */
export function typedCodes(text: string): number[] {
  const [number] = /^ *(?:\d+ *(?=[a-z]{2}))?/i.exec(text)!;
  const attempt = (prefix: string, parse: (parser: LineParser) => void): number[] => {
    const scanner = new Scanner(text.slice(prefix.length));
    try {
      parse(new LineParser(scanner, assignedNames([text])));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    return [...charactersOf(prefix.trim()), ...scanner.typed, ...charactersOf(scanner.rest)];
  };
  const asLine = attempt(number, (parser) => parser.line());
  const hasCommand = asLine.some((code) => code >= tokenFor(COMMANDS[0]!));
  return hasCommand ? asLine : attempt("", (parser) => parser.expression());
}

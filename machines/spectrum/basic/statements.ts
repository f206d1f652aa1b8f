/** Statements, checked as the ROM's syntax tables check them. */

import { InputError } from "../../machine.ts";
import type { AssignedNames } from "../../sinclair/basic/expressions.ts";
import { NUMBER_BYTES } from "../../sinclair/basic/numbers.ts";
import type { Scanner } from "../../sinclair/basic/scanner.ts";
import type { Language, ParserFactory } from "../../sinclair/basic/statements.ts";
import { charactersOf } from "./characters.ts";
import { type Decoder, decodeBas2tap, decodeZmakebas, SKIPPED, SPELLING, skippedCodes } from "./escapes.ts";
import { OperandParser } from "./expressions.ts";
import { KEYWORDS, type Keyword, SPELLINGS, tokenFor } from "./keywords.ts";

const COMMANDS = KEYWORDS.slice(KEYWORDS.indexOf("DEF FN"));
const COLOUR_ITEMS: readonly Keyword[] = ["INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER"];
const MOST_STATEMENTS = 127;
const OF_128_BASIC = /((?:PLAY|SPECTRUM)\b(?![ $]*=)|(?:SAVE|LOAD|MERGE|VERIFY|ERASE|CAT) *!)/iy;

/** The commands that take a fixed list of numbers. */
const NUMBER_COUNTS = new Map<Keyword, number>([
  ...(["STOP", "RETURN", "NEW", "CONTINUE", "CLS", "COPY", "CAT"] as const).map((name) => [name, 0] as const),
  ...(["GO TO", "GO SUB", "PAUSE", "BORDER", "CLOSE #", ...COLOUR_ITEMS] as const).map((name) => [name, 1] as const),
  ...(["POKE", "OUT", "BEEP"] as const).map((name) => [name, 2] as const),
]);

export class LineParser extends OperandParser {
  readonly commands: readonly string[] = COMMANDS;

  constructor(
    scanner: Scanner,
    assigned: AssignedNames,
    protected readonly decode: Decoder,
  ) {
    super(scanner, assigned);
  }

  line(): void {
    const { scanner } = this;
    for (let count = 1; scanner.next !== ""; count++) {
      if (count > MOST_STATEMENTS) throw new InputError(`a line can hold only ${MOST_STATEMENTS} statements`);
      if (scanner.next === ":") scanner.note("empty statement", scanner.position);
      if (scanner.accept(":")) continue;
      const [, only128] = (!this.commands.includes("PLAY") && scanner.look(OF_128_BASIC)) || [];
      if (only128) throw new InputError(`${only128.toUpperCase()} is 128 BASIC, and needs the machine spectrum-128k`);
      const command = this.statement();
      if (command === "IF" || scanner.accept(":")) continue;
      if (scanner.next !== "") scanner.expected(`":" or the end of the line after this ${command} statement`);
    }
  }

  protected ownOperands(command: Keyword): void {
    const { scanner } = this;
    switch (command) {
      case "PRINT":
      case "LPRINT":
      case "INPUT":
        this.printItems(command === "INPUT");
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

  protected remarkCodes(text: string): number[] {
    return this.decode(this.decode === decodeBas2tap ? text : text.replaceAll("\t", " "));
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

const ZMAKEBAS: ParserFactory = (scanner, assigned) => new LineParser(scanner, assigned, decodeZmakebas);
const BAS2TAP: ParserFactory = (scanner, assigned) => new LineParser(scanner, assigned, decodeBas2tap);

export const SPECTRUM_BASIC: Language = {
  lexicon: {
    keywords: KEYWORDS,
    spellings: SPELLINGS,
    numberMarker: 0x0e,
    skipped: SKIPPED,
    skippedCodes,
    tokenFor,
    charactersOf,
  },
  commands: COMMANDS,
  newline: 0x0d,
  dialects: ["zmakebas", "bas2tap"],
  spelling: SPELLING,
  parsersFor: (_listing, dialect) => (dialect === "bas2tap" ? BAS2TAP : ZMAKEBAS),
};

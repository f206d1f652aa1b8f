/** A 68000 assembler for Motorola syntax. This part chooses the lines: macros, repeats and conditionals. */

import { InputError } from "../../machine.ts";
import type { Hunk } from "../media/hunk.ts";
import { checkNesting } from "./expression.ts";
import { layOut } from "./layout.ts";
import { type Fields, operationOf, splitLine } from "./line.ts";
import { checkCount, Statements } from "./statements.ts";
import type { Lookup } from "./symbols.ts";

export interface Listing {
  readonly name: string;
  readonly text: string;
}

interface Line {
  readonly text: string;
  readonly where: string;
  /** Kept, since each block around the line looks at it. */
  operation?: string;
}

/** An error whose message already starts with its file and line. */
class PlacedError extends InputError {}

/** Each is more than a program on a floppy disk needs. Lines and operands are counted after macros and repeats. */
const MOST_LINES = 300_000;
const MOST_OPERAND_CHARACTERS = 4 * 1024 * 1024;
/** Macros and repeats can also go over much text that adds nothing. */
const MOST_CHARACTERS_HANDLED = 64 * 1024 * 1024;
/** What a macro's line or argument counts for, beside its text. */
const CHARACTERS_PER_EXPANSION = 32;
const TOO_MANY_LINES = "the program is past the limit of 300,000 lines";
const LONGEST_LINE_CHARACTERS = 10_000;

const COMPARISONS: Readonly<Record<string, (value: number) => boolean>> = {
  if: (value) => value !== 0,
  ifne: (value) => value !== 0,
  ifeq: (value) => value === 0,
  ifgt: (value) => value > 0,
  ifge: (value) => value >= 0,
  iflt: (value) => value < 0,
  ifle: (value) => value <= 0,
};

interface Block {
  readonly opens: RegExp;
  readonly closes: RegExp;
  readonly closer: string;
}

const IF: Block = { opens: /^if(ne|eq|gt|ge|lt|le|n?[dcb])?$/, closes: /^end(c|if)$/, closer: "endc" };
const MACRO: Block = { opens: /^macro$/, closes: /^endm$/, closer: "endm" };
const REPT: Block = { opens: /^rept$/, closes: /^endr$/, closer: "endr" };
const ELSE = /^else(if)?$/;

const unquoted = (text: string): string => text.replace(/^(["'])(.*)\1$/, "$2");

/** Where the block that opens at `start` ends, and where its `else` is. */
function extent(lines: readonly Line[], start: number, block: Block): { middle: number; end: number } {
  let middle: number | undefined;
  for (let at = start + 1, depth = 0; at < lines.length; at++) {
    const line = lines[at]!;
    line.operation ??= operationOf(line.text);
    const { operation } = line;
    if (block.opens.test(operation)) depth++;
    else if (depth === 0 && ELSE.test(operation)) middle ??= at;
    else if (block.closes.test(operation) && depth-- === 0) return { middle: middle ?? at, end: at };
  }
  throw new InputError(`this has no ${block.closer}`);
}

class Reader {
  readonly statements = new Statements();
  private readonly macros = new Map<string, readonly Line[]>();
  private expansions = 0;
  private openMacros = 0;
  private linesRead = 0;
  private operandCharacters = 0;
  private charactersHandled = 0;
  /** Set by `mexit` or `end`, until the macro or the file has been left. */
  private leaving?: string;

  readFile({ name, text }: Listing): void {
    const rows = text.split(/\r\n?|\n/, MOST_LINES + 1);
    if (rows.length > MOST_LINES) throw new InputError(`${name}:${rows.length}: ${TOO_MANY_LINES}.`);
    const lines = rows.map((row, index) => ({ text: row, where: `${name}:${index + 1}` }));
    this.read(lines, 0);
    this.leaving = undefined;
  }

  private read(lines: readonly Line[], depth: number): void {
    checkNesting(depth);
    for (let at = 0; at < lines.length && !this.leaving; at++) {
      try {
        at = this.readLine(lines, at, depth);
      } catch (error) {
        if (!(error instanceof InputError) || error instanceof PlacedError) throw error;
        throw new PlacedError(`${lines[at]!.where}: ${error.message}.`);
      }
    }
  }

  private count(lines: number): void {
    this.linesRead += lines;
    if (this.linesRead > MOST_LINES) throw new InputError(TOO_MANY_LINES);
  }

  private handle(characters: number): void {
    this.charactersHandled += characters;
    if (this.charactersHandled > MOST_CHARACTERS_HANDLED)
      throw new InputError("the macros, repeats and conditionals go over more than the limit of 64 MiB of text");
  }

  /** Returns the last line that it has dealt with. */
  private readLine(lines: readonly Line[], at: number, depth: number): number {
    const { text, where } = lines[at]!;
    this.count(1);
    if (text.length > LONGEST_LINE_CHARACTERS) {
      throw new InputError(`the line is past the limit of ${LONGEST_LINE_CHARACTERS} characters`);
    }
    this.handle(text.length);
    const fields = splitLine(text);
    for (const operand of fields.operands) this.operandCharacters += operand.length + 1;
    if (this.operandCharacters > MOST_OPERAND_CHARACTERS)
      throw new InputError("the program is past the limit of 4 MiB of operands");
    const operation = fields.operation.toLowerCase();
    const block = [IF, MACRO, REPT].find(({ opens }) => opens.test(operation));
    const macro = this.macros.get(operation);
    if (!block && !macro && !/^(end[cmr]?|endif|else|elseif|mexit)$/.test(operation)) {
      this.statements.add(fields, where);
      return at;
    }
    if (block !== MACRO) this.statements.add({ ...fields, operation: "" }, where);
    if (block) return this.readBlock(block, fields, lines, at, depth);
    if (macro) this.expand(macro, fields, where, depth);
    else if (operation === "mexit" && this.openMacros === 0) throw new InputError("this mexit is in no macro");
    else if (operation === "end" || operation === "mexit") this.leaving = operation;
    else throw new InputError(`this ${operation} belongs to no if, macro or rept`);
    return at;
  }

  private readBlock(block: Block, fields: Fields, lines: readonly Line[], at: number, depth: number): number {
    const { middle, end } = extent(lines, at, block);
    this.handle(end - at + lines[end]!.text.length);
    const body = lines.slice(at + 1, end);
    if (block === IF) {
      this.read(this.holds(fields) ? lines.slice(at + 1, middle) : lines.slice(middle + 1, end), depth + 1);
    } else if (block === MACRO) {
      const name = fields.label ?? fields.operands[0];
      if (!name) throw new InputError("the macro has no name");
      this.macros.set(name.toLowerCase(), body);
    } else {
      checkCount(fields, 1);
      const times = Math.max(0, this.statements.valueNow(fields.operands[0]!));
      this.count(times);
      for (let number = 0; number < times; number++) {
        this.statements.symbols.set("REPTN", { number });
        this.read(body, depth + 1);
      }
    }
    // A label on the closing line marks the end of the block.
    const { label } = splitLine(lines[end]!.text);
    this.statements.add({ label, operation: "", size: "", operands: [] }, lines[end]!.where);
    return end;
  }

  private holds(fields: Fields): boolean {
    const operation = fields.operation.toLowerCase();
    const comparison = COMPARISONS[operation];
    const [first = "", second = ""] = fields.operands;
    if (comparison) return comparison(this.statements.valueNow(fields.operands.join()));
    const wanted = !operation.startsWith("ifn");
    if (operation.endsWith("d")) return this.statements.symbols.has(first) === wanted;
    return (unquoted(first) === unquoted(second)) === wanted;
  }

  private expand(macro: readonly Line[], { operation, size, operands }: Fields, where: string, depth: number): void {
    const values = [size || "w", ...operands.map((text) => text.replace(/^<(.*)>$/, "$1"))];
    const unique = `_${String(++this.expansions).padStart(6, "0")}`;
    const substitute = (found: string): string => {
      if (found === "\\@") return unique;
      return found === "NARG" || found === "\\#" ? String(operands.length) : (values[Number(found[1])] ?? "");
    };
    const call = where.split(", in ")[0];
    const counted = (text: string): string => {
      this.handle(text.length + CHARACTERS_PER_EXPANSION);
      return text;
    };
    const lines = macro.map((line) => ({
      text: counted(line.text).replace(/\\[\d@#]|\bNARG\b/g, (found) => counted(substitute(found))),
      where: `${call}, in ${operation} at ${line.where}`,
    }));
    this.openMacros++;
    this.read(lines, depth + 1);
    this.openMacros--;
    if (this.leaving === "mexit") this.leaving = undefined;
  }
}

/** A part of a program, for a linker to join to others. */
export interface Unit {
  readonly hunks: Hunk[];
  readonly lookUp: Lookup;
}

/** The files, in order, as one unit. A name that they do not define is looked up `outside`. */
export function assembleUnit(files: readonly Listing[], outside: Lookup): Unit {
  const reader = new Reader();
  for (const file of files) reader.readFile(file);
  const { sections, symbols } = reader.statements;
  symbols.place(outside);
  return { hunks: layOut(sections, () => symbols.labelsMoved()), lookUp: symbols.lookUp };
}

/** The files, in order, as one program. Execution starts at the first hunk. */
export function assemble(files: readonly Listing[]): Hunk[] {
  const { hunks } = assembleUnit(files, () => undefined);
  if (!hunks[0]?.data.length) {
    const cause = hunks.some(({ data }) => data.length) ? "the first section, where a program starts, has" : "there is";
    throw new InputError(`${files.map(({ name }) => name).join(", ")}: ${cause} no code.`);
  }
  return hunks;
}

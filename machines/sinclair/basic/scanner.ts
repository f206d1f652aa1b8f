/** A cursor over one line of a listing. What it passes over, it stores as the ROM's editor would. */

import { InputError } from "../../machine.ts";

/** A machine's keywords and characters. */
export interface Lexicon {
  readonly keywords: readonly string[];
  readonly spellings: ReadonlyMap<string, RegExp>;
  /** The code that comes before a number's hidden bytes. */
  readonly numberMarker: number;
  /** Sticky. Escapes for what the ROM passes over as it does a space. They are always stored. */
  readonly skipped: RegExp;
  skippedCodes(text: string): number[];
  tokenFor(keyword: string): number;
  /** Throws an InputError for a character that the machine lacks. */
  charactersOf(text: string): number[];
}

export interface Spelt<Keyword extends string = string> {
  readonly keyword: Keyword;
  readonly text: string;
}

/** Something that the parser has recognised, and where it stands in the text. `name` is its keyword or sign. */
export interface Note {
  readonly kind: "operator" | "number" | "condition" | "statement" | "empty statement";
  readonly name: string;
  readonly start: number;
  readonly end: number;
}

/** After a number, the bytes to hide in place of the ROM's. */
const HIDDEN_BYTES = /\\\[([\da-f]{10})\]/iy;

/** The spaces beside a keyword are those that LIST adds, and are not stored. Any others were typed, and are. */
export class Scanner {
  /** The line as stored, hidden numbers included. */
  readonly stored: number[] = [];
  /** The line as keyed in. */
  readonly typed: number[] = [];
  readonly notes: Note[] = [];
  position = 0;
  /** Where the text stored so far ends. The spaces from there to `position` wait on what follows them. */
  private storedUpTo = 0;

  constructor(
    readonly text: string,
    readonly lexicon: Lexicon,
  ) {
    this.skipSpaces();
    this.dropSpaces();
  }

  /** The next character that is not a space, or "" at the end. */
  get next(): string {
    return this.text[this.position] ?? "";
  }

  get atStatementEnd(): boolean {
    return this.next === "" || this.next === ":";
  }

  /** The text that has not been stored. */
  get rest(): string {
    return this.text.slice(this.storedUpTo);
  }

  /** Matches a sticky pattern, without moving on. */
  look(pattern: RegExp, at = this.position): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.text);
  }

  /** Where the first thing from `start` on is that the ROM does not pass over. */
  pastSpaces(start: number): number {
    for (let at = start; ; ) {
      const isSpace = this.text[at] === " " || this.text[at] === "\t";
      const length = isSpace ? 1 : this.look(this.lexicon.skipped, at)?.[0].length;
      if (!length) return at;
      at += length;
    }
  }

  /** The longest of `keywords` that is spelt at `at`, whatever follows it. */
  spelt<Keyword extends string>(keywords: readonly Keyword[], at = this.position): Spelt<Keyword> | undefined {
    const initial = this.text[at]?.toUpperCase();
    let longest: Spelt<Keyword> | undefined;
    for (const keyword of keywords) {
      const text = keyword[0] === initial && this.look(this.lexicon.spellings.get(keyword)!, at)?.[0];
      if (text && text.length > (longest?.text.length ?? 0)) longest = { keyword, text };
    }
    return longest;
  }

  /** As `spelt`, but not where the keyword is only the start of a longer word. */
  word<Keyword extends string>(keywords: readonly Keyword[], at = this.position): Spelt<Keyword> | undefined {
    const found = this.spelt(keywords, at);
    return found && !this.look(/[a-z][a-z$]/iy, at + found.text.length - 1) ? found : undefined;
  }

  takeKeyword({ keyword, text }: Spelt): void {
    this.dropSpaces();
    this.append([this.lexicon.tokenFor(keyword)]);
    this.position += text.length;
    this.storedUpTo = this.position;
    this.skipSpaces();
    this.dropSpaces();
  }

  /** Leaves out the spaces that wait. */
  dropSpaces(): void {
    this.takeSpaces([]);
  }

  /** Stores the next `length` characters as `codes`, after any spaces that wait. */
  take(
    length: number,
    codes = this.lexicon.charactersOf(this.text.slice(this.position, this.position + length)),
  ): void {
    this.takeSpaces();
    this.append(codes);
    this.position += length;
    this.storedUpTo = this.position;
    this.skipSpaces();
  }

  /** Adds the five bytes that the ROM hides after a number. It puts them after any spaces that were typed. */
  hide(bytes: readonly number[], afterSpaces: boolean): void {
    const [whole, given] = this.look(HIDDEN_BYTES) ?? [];
    if (afterSpaces) this.takeSpaces();
    else this.dropSpaces();
    this.stored.push(this.lexicon.numberMarker, ...(given ? Buffer.from(given, "hex") : bytes));
    if (whole) this.take(whole.length, []);
  }

  /** Notes what has been taken since `start`. */
  note(kind: Note["kind"], start: number, name = ""): void {
    this.notes.push({ kind, name, start, end: this.text.slice(0, this.position).trimEnd().length });
  }

  accept(character: string): boolean {
    const found = this.next === character;
    if (found) this.take(1);
    return found;
  }

  acceptKeyword<Keyword extends string>(...keywords: Keyword[]): Keyword | undefined {
    const found = this.spelt(keywords);
    if (found) this.takeKeyword(found);
    return found?.keyword;
  }

  expect(character: string, purpose: string): void {
    if (!this.accept(character)) this.expected(`"${character}" ${purpose}`);
  }

  expected(what: string): never {
    const found = this.look(/[a-z\d]+\$?|./isuy)?.[0];
    // Names a character that the machine lacks, such as a curly quote, as the cause.
    this.lexicon.charactersOf(found ?? "");
    throw new InputError(`expected ${what}, but ${found ? `found "${found}"` : "the line ends"}`);
  }

  private takeSpaces(space = this.lexicon.charactersOf(" ")): void {
    while (this.storedUpTo < this.position) {
      const escaped = this.look(this.lexicon.skipped, this.storedUpTo)?.[0];
      this.append(escaped ? this.lexicon.skippedCodes(escaped) : space);
      this.storedUpTo += escaped?.length ?? 1;
    }
  }

  private append(codes: readonly number[]): void {
    for (const code of codes) {
      this.stored.push(code);
      this.typed.push(code);
    }
  }

  private skipSpaces(): void {
    this.position = this.pastSpaces(this.position);
  }
}

/** Listings to tokens. */

import type { SourceLine } from "../../../machine.ts";
import type { Listing } from "../../assembler/assemble.ts";
import { whyForeign } from "../../characters.ts";
import { refuse } from "../errors.ts";
import { Refusals } from "../refusals.ts";

export interface Token {
  /** A word may end in `$`. A constant starts with `#`. Every line that has a token has an end. */
  readonly kind: "word" | "constant" | "number" | "string" | "sign" | "end of line" | "end of program";
  readonly text: string;
  /** What keywords are matched against: a word in lower case, or a sign. */
  readonly key: string;
  readonly source: SourceLine;
  /** From 0. An end has none, and nor has a token that USEPATH brought from another line. */
  readonly column?: number;
  readonly afterBlank: boolean;
}

/** Something that the parser has recognised: an `operator`, `negate`, a `number`, a `condition` or a kind of statement. */
export interface Note {
  readonly kind: string;
  readonly first: Token;
  readonly last: Token;
}

const DEEPEST_NESTING = 64;
const LONGEST_LINE_CHARACTERS = 2000;
const MOST_TOKENS = 250_000;
const TOO_MANY_TOKENS = `the program is past the limit of ${MOST_TOKENS} words and signs`;

const PATTERNS = {
  word: [
    String.raw`end\s+(?:if|while|select|statement|function|setint|newtype)\b`,
    // As in 1LSL4.
    String.raw`(?<=[\d)])(?:[al]s[lr]|mod|and|e?or|to|step)(?=\d)`,
    String.raw`function\$`,
    // In AND$FF, the dollar belongs to the number.
    String.raw`[a-z_]\w*(?:\$(?![\da-f]))?`,
  ].join("|"),
  constant: String.raw`#[a-z_]\w*`,
  number: String.raw`(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?|\$[\da-f]+|%[01]+`,
  string: '"[^"]*"?',
  sign: String.raw`<\s*[=>]|>\s*[=<]|=\s*[<>]|\S`,
};
const KINDS = Object.keys(PATTERNS) as (keyof typeof PATTERNS)[];
const TOKEN = new RegExp(`(${Object.values(PATTERNS).join(")|(")})`, "giu");
const SYNONYMS = new Map(
  Object.entries({ "end if": "endif", "end while": "wend", "=>": ">=", "=<": "<=", "><": "<>" }),
);

/** Pasting from a page brings non-breaking spaces, and curly quotes whose meaning is plain where none is straight. */
function plainText(line: string): string {
  const spaced = line.replaceAll("\u00a0", " ");
  return spaced.includes('"') ? spaced : spaced.replace(/[“”]/g, '"');
}

function* lineTokens(line: string, source: SourceLine, refusals: Refusals): Generator<Token> {
  for (const found of line.matchAll(TOKEN)) {
    const [text] = found;
    if (text === ";") break;
    if (found.index + text.length > LONGEST_LINE_CHARACTERS) {
      refuse(source, `the line is past the limit of ${LONGEST_LINE_CHARACTERS} characters`);
    }
    const kind = KINDS.find((_, group) => found[group + 1])!;
    const fault =
      kind === "string" && !text.slice(1).endsWith('"') ? "a string has no closing quote" : whyForeign(text);
    if (fault) refusals.survive(() => refuse(source, fault));
    const key =
      kind === "word" ? text.toLowerCase().replace(/\s+/, " ") : kind === "sign" ? text.replace(/\s/g, "") : "";
    const afterBlank = /\s/.test(line[found.index - 1] ?? "");
    yield { kind, text, key: SYNONYMS.get(key) ?? key, source, column: found.index, afterBlank };
  }
}

export function tokenise(files: readonly Listing[], refusals = new Refusals()): Token[] {
  const tokens: Token[] = [];
  const end = (kind: Token["kind"], source: SourceLine): void => {
    tokens.push({ kind, text: `the ${kind}`, key: "", source, afterBlank: false });
  };
  for (const { name, text } of files) {
    for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
      const source = { file: name, line: index + 1 };
      const found = [...lineTokens(plainText(line), source, refusals)];
      tokens.push(...found);
      if (tokens.length > MOST_TOKENS) refuse(source, TOO_MANY_TOKENS);
      if (found.length > 0) end("end of line", source);
    }
  }
  end("end of program", tokens.at(-1)?.source ?? { file: files[0]?.name ?? "", line: 1 });
  return tokens;
}

export class Cursor {
  /** What USEPATH puts before a leading backslash. */
  path: readonly Token[] = [];
  /** The next token is last, so that putting tokens back is cheap. */
  private readonly ahead: Token[];
  private tokens: number;
  private depth = 0;
  private last: Token | undefined;

  constructor(
    tokens: readonly Token[],
    private readonly notes?: Note[],
  ) {
    this.ahead = tokens.toReversed();
    this.tokens = tokens.length;
  }

  get next(): Token {
    return this.ahead.at(-1)!;
  }

  get second(): Token {
    return this.ahead.at(-2) ?? this.next;
  }

  get atEndOfStatement(): boolean {
    return this.next.kind.startsWith("end of") || this.next.key === ":" || this.next.key === "else";
  }

  take(): Token {
    this.last = this.ahead.length > 1 ? this.ahead.pop()! : this.next;
    return this.last;
  }

  /** Notes what has been taken since `first`, and gives that token back. */
  note(kind: string, first: Token): Token {
    this.notes?.push({ kind, first, last: this.last! });
    return first;
  }

  putBack(tokens: readonly Token[]): void {
    this.tokens += tokens.length;
    if (this.tokens > MOST_TOKENS) refuse(this.next.source, `with each USEPATH written out, ${TOO_MANY_TOKENS}`);
    this.ahead.push(...tokens.toReversed());
  }

  accept(key: string): boolean {
    if (this.next.key !== key) return false;
    this.take();
    return true;
  }

  expect(key: string, shown = key): void {
    if (!this.accept(key)) this.unexpected(shown);
  }

  word(what: string): Token {
    return this.next.kind === "word" ? this.take() : this.unexpected(what);
  }

  unexpected(wanted: string): never {
    refuse(this.next.source, `${wanted} is expected, not ${this.next.text}`);
  }

  /** One item or more, with commas between. */
  list<Item>(item: () => Item): Item[] {
    const items = [item()];
    while (this.accept(",")) items.push(item());
    return items;
  }

  nested<Result>(parse: () => Result): Result {
    if (this.depth === DEEPEST_NESTING) {
      refuse(this.next.source, `this is past the limit of ${DEEPEST_NESTING} levels of nesting`);
    }
    this.depth++;
    try {
      return parse();
    } finally {
      this.depth--;
    }
  }

  /** Passes over the rest of a statement that has been refused, or as far as one of `keys`. */
  skipTo(...keys: string[]): void {
    while (!this.atEndOfStatement && !keys.includes(this.next.key)) this.take();
  }
}

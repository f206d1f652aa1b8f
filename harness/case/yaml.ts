/** YAML in which every scalar is its source text, so that nothing in YAML itself can change a check. */

import {
  type Alias,
  Composer,
  CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  type Pair,
  Parser,
  type Scalar,
  visit,
  type YAMLMap,
} from "yaml";
import type { z } from "zod";
import { InputError } from "../../machines/machine.ts";
import { shown } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { grouped } from "../base/numbers.ts";
import type { Path } from "../base/schema.ts";
import { parseAt } from "../base/schema.ts";
import { withPlainSpaces } from "../base/text.ts";

/** Aliases of aliases multiply. This bounds what they may expand to. */
const ALIAS_EXPANSION = LIMITS.yamlAliases * 10;
/** The parser's stack holds the document and the scalar being read, besides each open collection. */
const STACK_BEYOND_NESTING = 2;
const QUOTING_ADVICE = `Text with any of : # , { } [ ] ! * & " ' may need quoting`;
const TOO_MANY_TOKENS = `past the limit of ${grouped(LIMITS.yamlTokens)} YAML tokens (words, punctuation and line ends)`;
/** What the lexer adds that is not in the text. */
const MARKERS = new Set<string>([CST.DOCUMENT, CST.FLOW_END, CST.SCALAR]);

/** Where the first token past the limit starts. Counting is far cheaper than parsing. */
function offsetPastLimit(text: string): number | undefined {
  if (text.length <= LIMITS.yamlTokens) return undefined;
  let [tokens, offset] = [0, 0];
  for (const lexeme of new Lexer().lex(text)) {
    if (MARKERS.has(lexeme)) continue;
    if (/[^ \t]/.test(lexeme) && ++tokens > LIMITS.yamlTokens) return offset;
    offset += lexeme.length;
  }
  return undefined;
}

/** The fewest tokens that `data` could be written in with no alias. It stops counting once past `most`. */
function tokensIn(data: unknown, most: number): number {
  if (!(data instanceof Object)) return 1;
  let tokens = 1;
  for (const value of Object.values(data)) {
    if (tokens > most) break;
    tokens += (Array.isArray(data) ? 1 : 3) + tokensIn(value, most - tokens);
  }
  return tokens;
}

/** The parser makes an Error of every fault, and a file can have one for each token. Their stacks would be most of its work. */
function withoutStacks<Result>(work: () => Result): Result {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

export class YamlFile {
  readonly data: unknown;
  private readonly text: string;
  private readonly document: Document;
  private readonly lines = new LineCounter();
  private readonly targets = new Map<Alias, Node>();
  private readonly pairsByKey = new Map<YAMLMap, Map<unknown, Pair>>();

  constructor(
    readonly path: string,
    text: string,
  ) {
    this.text = withPlainSpaces(text);
    const excess = offsetPastLimit(this.text);
    if (excess !== undefined)
      throw new InputError(`${shown(path)}:${text.slice(0, excess).split("\n").length}: this is ${TOO_MANY_TOKENS}.`);
    const composer = new Composer({ schema: "failsafe", uniqueKeys: false, stringKeys: true });
    const [document, second] = withoutStacks(() => {
      const documents = composer.compose(this.tokens(), true, text.length);
      return [documents.next().value, documents.next().value];
    });
    const fence = text.search(/^```/m);
    if (fence >= 0) throw this.errorAt(fence, "this is a Markdown fence, and no part of the YAML. Delete the line");
    if (second) throw this.errorAt(second.range[0], "a file holds one YAML document, and a second starts here");
    this.document = document!;
    const [error] = this.document.errors;
    if (error)
      throw this.errorAt(
        error.pos[0],
        `${error.message}. ${error.code === "TAB_AS_INDENT" ? "Use spaces" : QUOTING_ADVICE}`,
      );
    if (!/^[ \t]*[^\s#]/m.test(this.text)) throw this.errorAt(0, "the file is empty");
    this.refuseSurprises();
    try {
      this.data = this.document.toJS({ maxAliasCount: ALIAS_EXPANSION });
    } catch (cause) {
      throw this.errorAt(0, (cause as Error).message);
    }
    if (this.targets.size > 0 && tokensIn(this.data, LIMITS.yamlTokens) > LIMITS.yamlTokens)
      throw this.errorAt(0, `with its aliases written out, the file is ${TOO_MANY_TOKENS}`);
  }

  lineOf(path: Path): number {
    return this.lines.linePos(this.locate(path).offset).line;
  }

  isQuoted(path: Path): boolean {
    const { node } = this.locate(path);
    return isScalar(node) && node.type !== "PLAIN";
  }

  error(path: Path, message: string): InputError {
    return this.errorAt(this.locate(path).offset, message);
  }

  /** Does `work`, and puts this file and line before any complaint from it. */
  blaming<Result>(path: Path, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw error instanceof InputError ? this.error(path, error.message) : error;
    }
  }

  /** Checks the value that stands at `path`. */
  parse<Schema extends z.ZodType>(schema: Schema, value: unknown, path: Path): z.output<Schema> {
    return parseAt(schema, value, path, (at, message) => this.error(at, message));
  }

  private *tokens(): ReturnType<Parser["parse"]> {
    const parser = new Parser(this.lines.addNewLine);
    this.lines.addNewLine(0);
    for (const lexeme of new Lexer().lex(this.text)) {
      yield* parser.next(lexeme);
      if (parser.stack.length > LIMITS.nesting + STACK_BEYOND_NESTING) {
        throw this.errorAt(parser.offset, `this nests deeper than the limit of ${LIMITS.nesting} levels`);
      }
    }
    yield* parser.end();
  }

  private refuseSurprises(): void {
    const anchors = new Map<string, Node>();
    visit(this.document, (_, node, ancestors) => {
      if (!isNode(node)) return;
      const refuse = (message: string, offset = node.range![0]): never => {
        throw this.errorAt(offset, message);
      };
      if (node.tag) refuse(`YAML takes ${node.tag} as a tag and drops it. Put the whole value in quotes`);
      if (node.anchor) anchors.set(node.anchor, node);
      if (isAlias(node)) {
        if (this.targets.size >= LIMITS.yamlAliases)
          refuse(`this is past the limit of ${LIMITS.yamlAliases} YAML aliases`);
        const target =
          anchors.get(node.source) ?? refuse(`*${node.source} names no anchor. Text that starts with * needs quoting`);
        if (ancestors.includes(target)) refuse(`*${node.source} contains itself`);
        this.targets.set(node, target);
      }
      // `PRINT #1` would silently become `PRINT`. A comment proper has a space after its #.
      if (
        isScalar(node) &&
        node.type === "PLAIN" &&
        /^ +#[^\s#]/.test(this.text.slice(node.range![1], node.range![2]))
      ) {
        refuse("YAML takes # here as the start of a comment. Quote the whole value, or put a space after the #");
      }
      if (!isMap(node)) return;
      const keys = new Set<unknown>();
      for (const { value, range } of node.items.map(({ key }) => key as Scalar)) {
        if (keys.has(value)) refuse(`the key "${value}" is repeated`, range![0]);
        if (value === "__proto__") refuse("__proto__ cannot be a key", range![0]);
        keys.add(value);
      }
    });
  }

  /** The node at `path` and where its key starts, or else the nearest one that exists. */
  private locate(path: Path): { node: unknown; offset: number } {
    let node: unknown = this.document.contents;
    let offset = this.document.contents?.range?.[0] ?? 0;
    for (const part of path) {
      if (isAlias(node)) node = this.targets.get(node);
      const pair = isMap(node) ? this.pairIn(node, part) : undefined;
      const start = pair?.key ?? (isSeq(node) ? node.items[part as number] : undefined);
      if (!isNode(start)) break;
      offset = start.range![0];
      node = pair ? pair.value : start;
    }
    return { node, offset };
  }

  private pairIn(map: YAMLMap, key: PropertyKey): Pair | undefined {
    if (!this.pairsByKey.has(map))
      this.pairsByKey.set(map, new Map(map.items.map((pair) => [(pair.key as Scalar).value, pair])));
    return this.pairsByKey.get(map)!.get(key);
  }

  private errorAt(offset: number, message: string): InputError {
    return new InputError(`${shown(this.path)}:${this.lines.linePos(offset).line}: ${message.replace(/\.$/, "")}.`);
  }
}

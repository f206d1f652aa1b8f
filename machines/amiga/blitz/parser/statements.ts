/** Parses statements and the blocks that they open. */

import { isCommand, isLackingCommand } from "../commands.ts";
import { notSupported, refuse, unknownCommand } from "../errors.ts";
import { Refusals } from "../refusals.ts";
import {
  bracketedIndex,
  commandName,
  continued,
  declaration,
  expression,
  isOperator,
  isReserved,
  procedureCall,
  reference,
  suffixAfter,
} from "./expressions.ts";
import type { Action, Block, Case, Expression, FieldDeclaration, Reference, Statement } from "./syntax.ts";
import { Cursor, type Note, type Token } from "./tokens.ts";

/** What each word that ends a block belongs to. */
const OPENERS = new Map(
  Object.entries({
    else: "If",
    endif: "If",
    wend: "While",
    until: "Repeat",
    forever: "Repeat",
    next: "For",
    case: "Select",
    default: "Select",
    "end select": "Select",
    "end statement": "Statement",
    "end function": "Function",
    "end setint": "SetInt",
    "end newtype": "NEWTYPE",
  }),
);

const LONGEST_PATH = 256;
const OPENING_WORDS = new Set([...OPENERS.values(), "Function$"].map((word) => word.toLowerCase()));
/** Stands for an expression that was refused, so that the block which it opens can still be read. */
const REFUSED_VALUE: Expression = { kind: "number", value: 1, hasPoint: false };

const startOf = ({ source, column }: Token): Statement["source"] => ({ ...source, column });

class Parser {
  /** Inside an If that ends with its line. */
  private inline = false;
  private atStartOfLine = true;
  /** The last ordinary label, which local labels belong to. */
  private outerLabel = "";

  /** Set once a statement has been read only in part. It may have opened or closed a block. */
  private hasSkipped = false;

  constructor(
    private readonly cursor: Cursor,
    private readonly refusals: Refusals,
  ) {}

  program(): Block {
    const body = this.block();
    const { next } = this.cursor;
    if (next.kind !== "end of program") this.unmatched(next, `this ${next.text} has no ${OPENERS.get(next.key)}`);
    return body;
  }

  private unmatched({ source }: Token, cause: string): never {
    if (this.hasSkipped) this.refusals.stop();
    refuse(source, cause);
  }

  private skipTo(...keys: string[]): undefined {
    this.hasSkipped = true;
    this.cursor.skipTo(...keys);
    return undefined;
  }

  /** Statements, up to a word that ends a block. */
  private block(): Block {
    const { cursor } = this;
    const statements: Statement[] = [];
    for (;;) {
      const first = cursor.next;
      if (first.kind === "end of program" || OPENERS.has(first.key)) return statements;
      if (first.kind === "end of line" && this.inline) return statements;
      if (first.kind === "end of line" || first.key === ":") {
        this.atStartOfLine = cursor.take().key !== ":";
        continue;
      }
      const read = (): Action | undefined => this.statement(first);
      // Once a block's shape is in doubt, nothing after it can be read with any certainty.
      const opensBlock = OPENING_WORDS.has(first.key);
      const action = opensBlock ? this.refusals.require(read) : this.refusals.attempt(read, () => this.skipTo());
      this.atStartOfLine = false;
      if (action) {
        statements.push({ ...action, source: startOf(first) });
        cursor.note(action.kind, first);
      }
      if (action?.kind !== "label" && !cursor.atEndOfStatement && cursor.next.key !== "next") {
        this.refusals.attempt(
          () => cursor.unexpected("the end of the statement"),
          () => this.skipTo(),
        );
      }
    }
  }

  /** A block that must end at one of `closers`, the last of which names its end. The closer is left in place. */
  private blockUpTo(opener: Token, ...closers: string[]): Block {
    const body = this.cursor.nested(() => this.block());
    const { next } = this.cursor;
    if (closers.some((closer) => closer.toLowerCase() === next.key)) return body;
    const found = OPENERS.has(next.key) ? `the ${next.text} at ${next.source.file}:${next.source.line}` : next.text;
    this.unmatched(opener, `this ${opener.text} has no ${closers.at(-1)} before ${found}`);
  }

  private closedBlock(opener: Token, closer: string): Block {
    const body = this.blockUpTo(opener, closer);
    this.cursor.take();
    return body;
  }

  private expression = (): Expression => expression(this.cursor);
  /** An expression on which later statements depend: one that opens a block, or sets a constant. */
  private leadingExpression(): Expression {
    return this.refusals.attempt(this.expression, () => this.skipTo("then", "to", "step") ?? REFUSED_VALUE);
  }

  private references = (): Reference[] => this.cursor.list(() => reference(this.cursor));

  private condition(): Expression {
    const first = this.cursor.next;
    const condition = this.leadingExpression();
    this.cursor.note("condition", first);
    return condition;
  }

  private labelName = (): string => {
    const local = this.cursor.accept("'");
    return `${local ? `${this.outerLabel}'` : ""}${this.cursor.word("a label").text}`;
  };

  private label(doubtful: boolean): Action {
    const name = this.labelName();
    if (!name.includes("'")) this.outerLabel = name;
    return { kind: "label", name, doubtful };
  }

  private statement(first: Token): Action | undefined {
    const { cursor } = this;
    if (cursor.accept(".")) return cursor.atEndOfStatement ? undefined : this.label(false);
    if (first.key === "'") return this.label(false);
    if (first.key === "!") notSupported(first.source, `macros, such as !${cursor.second.text}`);
    if (first.kind === "constant") {
      cursor.take();
      cursor.expect("=");
      return { kind: "constant", name: first.text, value: this.leadingExpression() };
    }
    if (first.kind === "number") refuse(first.source, "Blitz has labels, not line numbers");
    if (!isReserved(first)) return this.unreserved(first);
    if (cursor.second.key === "=") refuse(first.source, `${first.text} is a keyword, so it cannot be a variable`);
    if (isCommand(first.key)) return { ...commandName(cursor), args: this.arguments() };
    return this.keyword(cursor.take());
  }

  private arguments(): Expression[] {
    return this.cursor.atEndOfStatement ? [] : this.cursor.list(this.expression);
  }

  /** A label, a call or an assignment. */
  private unreserved(first: Token): Action {
    const { cursor } = this;
    const { second } = cursor;
    if (first.kind !== "word" && first.key !== "*" && first.key !== "\\") cursor.unexpected("a statement");
    if (first.kind === "word" && second.key === "{") return procedureCall(cursor);
    if (first.kind === "word" && (second.key === ":" || second.key === "else" || second.kind === "end of line")) {
      const plain = this.atStartOfLine && second.key === ":" && !second.afterBlank;
      return this.label(!plain || isLackingCommand(first.text));
    }
    return this.assignment();
  }

  private assignment(): Action {
    const { cursor } = this;
    const { source } = cursor.next;
    const target = reference(cursor);
    if (cursor.accept("=")) return { kind: "assign", target, values: cursor.list(this.expression), doubtful: false };
    if (!isOperator(cursor.next)) {
      if (target.pointer || target.fields.length > 0) cursor.unexpected("=");
      unknownCommand(source, target.name);
    }
    // With no equals sign, the variable is also the start of the expression.
    const doubtful = /^[-*&]$/.test(cursor.next.key) && cursor.next.afterBlank && !cursor.second.afterBlank;
    const values = [continued({ kind: "variable", reference: target }, cursor)];
    if (cursor.next.key === "," && target.fields.length === 0) unknownCommand(source, target.name);
    while (cursor.accept(",")) values.push(this.expression());
    return { kind: "assign", target, values, doubtful };
  }

  private keyword(word: Token): Action | undefined {
    const { cursor } = this;
    const { key, source } = word;
    switch (key) {
      case "let":
        return this.assignment();
      case "dim":
        if (cursor.second.kind === "word" && cursor.accept("list"))
          this.refusals.survive(() => notSupported(source, "Dim List"));
        return { kind: key, variables: this.references() };
      case "shared":
      case "read":
      case "exchange":
        return { kind: key, variables: this.references() };
      case "deftype":
        return this.defaultType(word);
      case "newtype":
        return this.newType(word);
      case "usepath":
        return this.usePath();
      case "data":
      case "data$":
        return { kind: "data", suffix: suffixAfter(word, cursor), values: cursor.list(this.expression) };
      case "restore":
        return { kind: key, label: cursor.atEndOfStatement ? undefined : this.labelName() };
      case "if":
        return this.conditional(word);
      case "while":
        return { kind: key, condition: this.condition(), body: this.closedBlock(word, "Wend") };
      case "repeat": {
        const body = this.blockUpTo(word, "Forever", "Until");
        const closer = cursor.take();
        return { kind: key, body, until: closer.key === "until" ? this.condition() : undefined, end: startOf(closer) };
      }
      case "for":
        return this.forLoop(word);
      case "select":
        return this.selection(word);
      case "goto":
      case "gosub":
        return { kind: key, labels: [this.labelName()] };
      case "on": {
        const choice = this.expression();
        const kind = cursor.next.key;
        if (kind !== "goto" && kind !== "gosub") return cursor.unexpected("Goto or Gosub");
        cursor.take();
        return { kind, choice, labels: cursor.list(this.labelName) };
      }
      case "return":
        return { kind: key };
      case "pop":
        if (!/^(gosub|for|select|if|while|repeat)$/.test(cursor.next.key)) cursor.unexpected("Gosub, For or Select");
        return { kind: key, block: cursor.take().key };
      case "statement":
      case "function":
      case "function$":
        return this.procedure(word);
      case "setint":
        return { kind: key, type: this.expression(), body: this.closedBlock(word, "End SetInt") };
      case "free":
      case "use": {
        const name = `${word.text} ${cursor.word("a kind of object").text}`;
        return isCommand(name) ? { kind: "command", name, args: this.arguments() } : unknownCommand(source, name);
      }
      default:
        refuse(source, `a statement cannot start with ${word.text}`);
    }
  }

  private defaultType(word: Token): Action {
    const { cursor } = this;
    const suffix = cursor.accept("$") ? "s" : (suffixAfter(word, cursor) ?? cursor.unexpected("a type, such as .w,"));
    return { kind: "deftype", suffix, variables: cursor.atEndOfStatement ? [] : this.references() };
  }

  private newType(word: Token): Action {
    const { cursor } = this;
    cursor.expect(".");
    const name = cursor.word("the new type's name").text;
    const fields: FieldDeclaration[] = [];
    while (!cursor.accept("end newtype")) {
      const { kind, key, source } = cursor.next;
      if (kind === "end of program") refuse(word.source, `this ${word.text} has no End NEWTYPE`);
      if (kind === "end of line" || key === ":") cursor.take();
      else {
        fields.push({ ...declaration(cursor), count: bracketedIndex(cursor), source });
        if (!cursor.atEndOfStatement) cursor.unexpected("a colon or a new line after a field");
      }
    }
    return { kind: "newtype", name, fields };
  }

  private usePath(): undefined {
    const { cursor } = this;
    const path = cursor.next.key === "\\" ? [...cursor.path] : [];
    while (!cursor.atEndOfStatement) path.push(cursor.take());
    if (path.length > LONGEST_PATH)
      refuse(cursor.next.source, `the path is past the limit of ${LONGEST_PATH} words and signs`);
    cursor.path = path;
    return undefined;
  }

  /** Anything after the condition, with or without Then, makes an If that ends with its line. */
  private conditional(word: Token): Action {
    const { cursor } = this;
    const condition = this.condition();
    const hasThen = cursor.accept("then");
    if (!hasThen && cursor.atEndOfStatement) {
      const body = this.blockUpTo(word, "Else", "EndIf");
      const otherwise = cursor.take().key === "else" ? this.closedBlock(word, "EndIf") : [];
      return { kind: "if", condition, body, otherwise };
    }
    if (cursor.next.kind === "end of line") {
      refuse(word.source, "an If with Then ends with its line. For a block that ends at EndIf, leave Then out");
    }
    const wasInline = this.inline;
    this.inline = true;
    this.atStartOfLine = false;
    const body = cursor.nested(() => this.block());
    const otherwise = cursor.accept("else") ? cursor.nested(() => this.block()) : [];
    cursor.accept("endif");
    this.inline = wasInline;
    return { kind: "if", condition, body, otherwise };
  }

  private forLoop(word: Token): Action {
    const { cursor } = this;
    const counter = reference(cursor);
    cursor.expect("=");
    const from = this.leadingExpression();
    cursor.expect("to", "To");
    const to = this.leadingExpression();
    const step = cursor.accept("step") ? this.leadingExpression() : undefined;
    const body = this.blockUpTo(word, "Next");
    const next = cursor.take();
    if (!cursor.atEndOfStatement) {
      const { name } = reference(cursor);
      if (name !== counter.name) refuse(next.source, `this is Next ${name}, but the open loop is For ${counter.name}`);
      // Next y,x closes two loops.
      if (cursor.accept(",")) cursor.putBack([next]);
    }
    return { kind: "for", counter, from, to, step, body, end: startOf(next) };
  }

  private selection(word: Token): Action {
    const { cursor } = this;
    const value = this.leadingExpression();
    const upToNextCase = (): Block => this.blockUpTo(word, "Case", "Default", "End Select");
    const [stray] = upToNextCase();
    if (stray) this.refusals.survive(() => notSupported(stray.source, "statements between Select and its first Case"));
    const cases: Case[] = [];
    while (cursor.next.key === "case") {
      const source = startOf(cursor.take());
      cases.push({ source, value: this.leadingExpression(), body: upToNextCase() });
    }
    const otherwise = cursor.accept("default") ? this.blockUpTo(word, "End Select") : [];
    return { kind: "select", value, cases, otherwise, end: startOf(cursor.take()) };
  }

  private procedure(word: Token): Action {
    const { cursor } = this;
    const isFunction = word.key !== "statement";
    if (cursor.accept("return")) return { kind: "leave", value: isFunction ? this.leadingExpression() : undefined };
    const suffix = isFunction ? suffixAfter(word, cursor) : undefined;
    if (isReserved(cursor.next)) refuse(word.source, `${cursor.next.text} is a keyword, so it cannot name a procedure`);
    const name = cursor.word("a name").text;
    cursor.expect("{");
    const parameters = cursor.next.key === "}" ? [] : this.references();
    cursor.expect("}");
    // The original takes either ending for either kind.
    const closers = ["End Statement", "End Function"];
    const body = this.blockUpTo(word, ...(isFunction ? closers : closers.reverse()));
    cursor.take();
    return { kind: "procedure", name, isFunction, suffix, parameters, body };
  }
}

export const parse = (tokens: readonly Token[], notes?: Note[], refusals = new Refusals()): Block =>
  new Parser(new Cursor(tokens, notes), refusals).program();

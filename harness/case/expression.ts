/** Expressions, in CEL. The names in one are resolved when its case loads. */

import { type ASTNode, Environment, type ParseResult, parse, serialize } from "@marcbachmann/cel-js";
import { type GuestValue, InputError, type Model } from "../../machines/machine.ts";
import type { Params } from "./plan.ts";

/** Something that is read from the guest at the moment of the check. */
export type Probe =
  | { readonly kind: "variable" | "register"; readonly name: string }
  | { readonly kind: "peek"; readonly address: number };

/** A field of a named sample, or of the latest observation. */
export interface FieldReference {
  readonly kind: "field";
  readonly name: string;
  readonly sample?: string;
}

type Term = Probe | FieldReference | { readonly kind: "param"; readonly value: Params[string] };

/** The names that an expression may use. */
export interface Scope {
  readonly model: Model;
  readonly params: Params;
  readonly fields: readonly string[];
  readonly samples: readonly string[];
}

export type Lookup = (term: Probe | FieldReference) => GuestValue | undefined;

/** An expression that could not be worked out. */
export class Unanswerable extends Error {
  constructor(
    message: string,
    /** Whether all that it lacked was a variable, which the guest may yet create. */
    readonly missingVariable = false,
  ) {
    super(message);
  }
}

export const probeKey = (probe: Probe): string =>
  probe.kind === "peek" ? `peek(${probe.address})` : `${probe.kind === "variable" ? "vars" : "regs"}.${probe.name}`;

/** Evaluation is synchronous, so `peek` can find the guest of the expression in hand here. */
let peekInHand: (address: bigint) => bigint;

function shiftPlaces(places: bigint): bigint {
  if (places < 0n || places > 63n) throw new Unanswerable(`a shift of ${places} places is outside 0 to 63`);
  return places;
}

function createEnvironment(): Environment {
  const environment = new Environment({ homogeneousAggregateLiterals: false })
    .registerFunction("peek(int): int", (address: bigint) => peekInHand(address))
    .registerFunction("abs(int): int", (a: bigint) => (a < 0n ? -a : a))
    .registerFunction("abs(double): double", Math.abs);
  const ofTwoIntegers: Record<string, (a: bigint, b: bigint) => bigint> = {
    mod: (a, b) => ((a % b) + b) % b,
    bitAnd: (a, b) => a & b,
    bitOr: (a, b) => a | b,
    bitXor: (a, b) => a ^ b,
    shiftLeft: (a, b) => a << shiftPlaces(b),
    shiftRight: (a, b) => a >> shiftPlaces(b),
    bit: (a, b) => (a >> shiftPlaces(b)) & 1n,
  };
  for (const [name, work] of Object.entries(ofTwoIntegers))
    environment.registerFunction(`${name}(int, int): int`, work);
  // A BASIC number is an integer or not according to its value, so the two kinds have to mix.
  const mixed: Record<string, (a: number, b: number) => number> = {
    "+": (a, b) => a + b,
    "-": (a, b) => a - b,
    "*": (a, b) => a * b,
    "/": (a, b) => a / b,
  };
  for (const [operator, work] of Object.entries(mixed)) {
    for (const operands of [`int ${operator} double`, `double ${operator} int`]) {
      environment.registerOperator(`${operands}: double`, (a, b) => work(Number(a), Number(b)));
    }
  }
  environment.registerOperator("double == int", (a, b) => a === Number(b));
  return environment;
}

let shared: Environment | undefined;

function toCel(value: GuestValue | boolean): unknown {
  if (Array.isArray(value)) return value.map(toCel);
  return Number.isSafeInteger(value) ? BigInt(value as number) : value;
}

const show = (value: unknown): string =>
  typeof value === "bigint"
    ? `${value}`
    : Array.isArray(value)
      ? `[${value.map(show).join(", ")}]`
      : JSON.stringify(value);
const summaryOf = (error: unknown): string => (error as { summary?: string }).summary ?? (error as Error).message;
const isNode = (part: unknown): part is ASTNode => typeof part === "object" && part !== null && "op" in part;
const childrenOf = (node: ASTNode): ASTNode[] => [node.args as unknown].flat(3).filter(isNode);
const listed = (names: readonly string[]): string => names.join(", ") || "none";

function memberOf(node: ASTNode): { owner: string; member: string | undefined } | undefined {
  if ((node.op !== "." && node.op !== "[]") || node.args[0].op !== "id") return undefined;
  const key = node.op === "." ? node.args[1] : node.args[1].op === "value" && node.args[1].args;
  return { owner: node.args[0].args, member: typeof key === "string" ? key : undefined };
}

function resolveMember(owner: string, member: string | undefined, scope: Scope): Term | undefined {
  const among = (names: readonly string[], what: string, name = member): string => {
    if (name !== undefined && names.includes(name)) return name;
    throw new InputError(`${owner} has no ${what} "${member ?? ""}". It has: ${listed(names)}`);
  };
  if (scope.samples.includes(owner)) return { kind: "field", sample: owner, name: among(scope.fields, "field") };
  if (owner === "regs")
    return { kind: "register", name: among(scope.model.registers, "register", member?.toLowerCase()) };
  if (owner === "params") return { kind: "param", value: scope.params[among(Object.keys(scope.params), "value")]! };
  if (owner !== "vars") return undefined;
  if (!member) throw new InputError('a variable is named outright, as in vars.N or vars["K$"]');
  return { kind: "variable", name: member };
}

function resolveTerm(node: ASTNode, scope: Scope): Term | undefined {
  const access = memberOf(node);
  if (access) return resolveMember(access.owner, access.member, scope);
  if (node.op !== "id") return undefined;
  if (scope.fields.includes(node.args)) return { kind: "field", name: node.args };
  return Object.hasOwn(scope.params, node.args) ? { kind: "param", value: scope.params[node.args]! } : undefined;
}

function celType(term: Term): string {
  if (term.kind === "variable") return "dyn";
  if (term.kind !== "param") return "int";
  return { bigint: "int", number: "double", boolean: "bool" }[typeof toCel(term.value) as string] ?? "string";
}

const STRING_LITERAL = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g;

/** The source on each side of a comparison. The library's `serialize` would drop brackets that matter. */
function sidesOf(comparison: ASTNode): [string, string] {
  const { input, op } = comparison;
  const at = input.indexOf(op, childrenOf(comparison)[0]!.end);
  const left = input.slice(0, at);
  const code = left.replace(STRING_LITERAL, "");
  const open = code.split("(").length - code.split(")").length;
  return [left + ")".repeat(open), "(".repeat(open) + input.slice(at + op.length)];
}

const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="];

/** A variable's type is not known to CEL, to which a number simply differs from every string. */
function refuseMixedComparison(node: ASTNode, scope: Scope): void {
  if (node.op !== "==" && node.op !== "!=") return;
  const isText = (side: ASTNode): boolean | undefined => {
    if (side.op === "value") return typeof side.args === "string";
    const term = resolveTerm(side, scope);
    return term?.kind === "variable" ? term.name.includes("$") : undefined;
  };
  const [left, right] = node.args.map(isText);
  if (left !== undefined && right === !left) throw new InputError("it compares text with a number");
}

/** What was probably meant, by someone used to BASIC. */
function hintFor(source: string, summary: string, { fields, samples, params }: Scope): string {
  const code = source.replace(STRING_LITERAL, "");
  const [, unknown] = /^Unknown variable: (.*)/.exec(summary) ?? [];
  if (unknown) {
    const names = `Fields: ${listed(fields)}. Samples so far: ${listed(samples)}. Params: ${listed(Object.keys(params))}`;
    return `. ${names}. A variable of the program is vars.${unknown}`;
  }
  if (code.includes("$")) return '. Write a string variable as vars["K$"], and hex as 0x1F';
  return /\b(and|or|not)\b|<>|[^=!<>]=[^=]/i.test(code) ? ". The operators are == != && || and !" : "";
}

/**
 * Each name is replaced by a typed CEL variable. That lets a sample and a field share a name, and lets a failure list
 * every value that went into it.
 */
class Expression {
  protected readonly terms = new Map<string, { readonly alias: string; readonly term: Term }>();
  protected readonly environment: Environment;
  protected readonly compiled: ParseResult;
  protected peeks = false;

  constructor(
    readonly source: string,
    private readonly scope: Scope,
    resultType: "bool" | "int",
  ) {
    shared ??= createEnvironment();
    this.environment = shared.clone();
    let rewritten = "";
    let copied = 0;
    const rewrite = (node: ASTNode): void => {
      const term = resolveTerm(node, scope);
      this.peeks ||= node.op === "call" && node.args[0] === "peek";
      if (!term) {
        refuseMixedComparison(node, scope);
        childrenOf(node).forEach(rewrite);
        return;
      }
      const text = serialize(node);
      if (!this.terms.has(text)) {
        const alias = `_term${this.terms.size}`;
        this.terms.set(text, { alias, term });
        this.environment.registerVariable(alias, celType(term));
      }
      rewritten += source.slice(copied, node.start) + this.terms.get(text)!.alias;
      copied = node.end;
    };

    try {
      rewrite(parse(source).ast);
      this.compiled = this.environment.parse(rewritten + source.slice(copied));
      const { error, type } = this.compiled.check();
      if (error) throw error;
      if (type !== resultType && type !== "dyn") {
        throw new InputError(
          `it gives ${type}, where ${resultType === "bool" ? "true or false" : "a whole number"} is needed`,
        );
      }
    } catch (error) {
      const summary = summaryOf(error);
      throw new InputError(`in \`${source}\`: ${summary}${hintFor(source, summary, scope)}`);
    }
  }

  /** Works out `expression`, noting each value from outside it in `seen`. */
  protected evaluate(expression: ParseResult, lookup: Lookup, seen?: Map<string, unknown>): unknown {
    const context: Record<string, unknown> = {};
    for (const [text, { alias, term }] of this.terms) {
      // A name is read only if the evaluation reaches it.
      const get = (): unknown => {
        const value = term.kind === "param" ? term.value : lookup(term);
        if (value === undefined) throw new Unanswerable(`${text} does not exist`, true);
        const converted = toCel(value);
        seen?.set(text, converted);
        return converted;
      };
      Object.defineProperty(context, alias, { get, enumerable: true });
    }
    peekInHand = (address) => {
      if (address < 0 || address >= this.scope.model.addressSpace)
        throw new Unanswerable(`peek(${address}) is outside memory`);
      const byte = BigInt(lookup({ kind: "peek", address: Number(address) }) as number);
      seen?.set(`peek(${address})`, byte);
      return byte;
    };
    try {
      return expression(context);
    } catch (error) {
      throw error instanceof InputError || error instanceof Unanswerable ? error : new Unanswerable(summaryOf(error));
    }
  }
}

/** A whole number worked out from `params` alone. */
export class Constant extends Expression {
  constructor(source: string, { model, params }: Scope) {
    super(source, { model, params, fields: [], samples: [] }, "int");
  }

  value(): number {
    const noGuest = (): never => {
      throw new InputError(`\`${this.source}\` can use only params`);
    };
    try {
      return Number(this.evaluate(this.compiled, noGuest));
    } catch (error) {
      throw new InputError((error as Error).message);
    }
  }
}

export interface Explanation {
  readonly expected: string;
  readonly observed: string;
  readonly values: readonly string[];
}

export class Condition extends Expression {
  constructor(source: string, scope: Scope) {
    super(source, scope, "bool");
  }

  get readsGuest(): boolean {
    return this.peeks || [...this.terms.values()].some(({ term }) => term.kind !== "param");
  }

  get readsLatestObservation(): boolean {
    return [...this.terms.values()].some(({ term }) => term.kind === "field" && term.sample === undefined);
  }

  holds(lookup: Lookup): boolean {
    const result = this.evaluate(this.compiled, lookup);
    if (typeof result !== "boolean") throw new Unanswerable(`it gave ${show(result)}, where true or false is needed`);
    return result;
  }

  /** Why the condition is false. A comparison gives the value of each side. */
  explain(lookup: Lookup): Explanation {
    const seen = new Map<string, unknown>();
    this.evaluate(this.compiled, lookup, seen);
    const values = [...seen].map(([text, value]) => `${text} = ${show(value)}`);
    const { ast } = this.compiled;
    if (!COMPARISONS.includes(ast.op)) return { expected: "true", observed: "false", values };
    const [left, right] = sidesOf(ast).map((side) => show(this.evaluate(this.environment.parse(side), lookup)));
    return { expected: ast.op === "==" ? right! : `${ast.op} ${right}`, observed: left!, values };
  }

  /** For evidence: the source without the spaces that make no difference. */
  toJSON(): string {
    const spaces = new RegExp(`(${STRING_LITERAL.source})|(\\b\\s+\\b)|\\s+`, "g");
    return this.source.replace(spaces, (_, text, betweenWords) => text ?? (betweenWords ? " " : ""));
  }
}

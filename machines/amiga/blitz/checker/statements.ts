/** Checks statements, and carries out those that only instruct the compiler. */

import type { SourceLine } from "../../../machine.ts";
import { notSupported, unknownCommand } from "../errors.ts";
import type { Block, CommandUse, Expression, Reference, Statement } from "../parser/syntax.ts";
import { Refusals } from "../refusals.ts";
import { bytesIn, describeType, isPrimitive, type Primitive, QUICK_ONE } from "../types.ts";
import type { Checked, Label, Operation, Place, Procedure, Site, Step, Steps, Value } from "./checked.ts";
import { constantValue } from "./constants.ts";
import { Expressions, literal } from "./expressions.ts";
import { Labels, type Region } from "./labels.ts";
import { keyOf, Names } from "./names.ts";

type Of<Kind> = Statement & { readonly kind: Kind };

const MOST_PARAMETERS = 6;
const VERTICAL_BLANK = 5;

function blocksIn(statement: Statement): Block[] {
  return [
    ...("body" in statement ? [statement.body] : []),
    ...("cases" in statement ? statement.cases.map(({ body }) => body) : []),
    ...("otherwise" in statement ? [statement.otherwise] : []),
  ];
}

class Checker {
  private readonly names: Names;
  private readonly expressions: Expressions;
  private readonly labels = new Labels();
  private readonly checkedBlocks = new Set<Block>();
  private readonly data: Value[] = [];
  private readonly sites: SourceLine[] = [];
  private region: Region = { isInterrupt: false };
  private hasInterrupts = false;

  constructor(private readonly refusals: Refusals) {
    this.names = new Names(refusals);
    this.expressions = new Expressions(this.names);
  }

  program(body: Block): Checked {
    const { names, data, sites } = this;
    const main = this.block(body);
    this.labels.check(this.refusals);
    names.check();
    const { globals } = names;
    names.source = sites.at(-1) ?? names.source;
    const globalBytes = names.allot(globals.values(), false);
    const procedures = [...names.procedures.values()];
    return { main, procedures, data, globals, globalBytes, sites, hasInterrupts: this.hasInterrupts };
  }

  /** Moves on to this line. */
  private site(source: SourceLine): Site {
    this.names.source = source;
    return this.sites.push(source) - 1;
  }

  private block(statements: Block): Steps {
    const { expressions, names } = this;
    const outer = { usedSystem: expressions.usedSystem, source: names.source };
    this.checkedBlocks.add(statements);
    const steps = statements.flatMap((statement): Step[] => {
      const site = this.site(statement.source);
      expressions.usedSystem = false;
      const operations = this.refusals.attempt(
        () => [this.statement(statement) ?? []].flat(),
        () => this.checkInside(statement),
      );
      const system = expressions.usedSystem;
      if (system && this.region.isInterrupt)
        this.refusals.survive(() => names.refuse("an interrupt cannot use strings or the operating system"));
      return operations.map((operation) => ({ ...operation, site, system }));
    });
    expressions.usedSystem = outer.usedSystem;
    names.source = outer.source;
    return steps;
  }

  /** The blocks of a statement that was refused may have refusals of their own. */
  private checkInside(statement: Statement): Operation[] {
    if (statement.kind === "procedure") this.names.locals = undefined;
    else for (const block of blocksIn(statement)) if (!this.checkedBlocks.has(block)) this.block(block);
    return [];
  }

  /** A constant that was refused is 1, so that what uses it can be checked. */
  private constant(expression: Expression): number {
    return this.refusals.attempt(
      () => constantValue(expression, this.names),
      () => 1,
    );
  }

  private inRegion(region: Region, body: Block): Steps {
    const outer = this.region;
    if (outer.procedure || outer.isInterrupt) this.names.refuse("this cannot be inside a procedure or a SetInt");
    this.region = region;
    const steps = this.block(body);
    this.region = outer;
    return steps;
  }

  private label(name: string, by: "goto" | "gosub" | "restore"): Label {
    return this.labels.use(name, { by, source: this.names.source, region: this.region });
  }

  private statement(statement: Statement): Operation | Operation[] | undefined {
    const { names, expressions } = this;
    switch (statement.kind) {
      case "label": {
        const label = this.labels.set(statement.name, { ...statement, region: this.region }, this.data.length);
        return { kind: "label", label };
      }
      case "constant":
      case "deftype":
      case "newtype":
      case "shared":
      case "data":
      case "procedure":
        this.declare(statement);
        return undefined;
      case "assign":
        return this.assignment(statement);
      case "exchange":
        return this.exchange(statement.variables);
      case "dim":
        return statement.variables.map((reference) => this.dimension(reference));
      case "read":
        return statement.variables.map((reference) => {
          const place = expressions.place(reference, "write");
          return { kind: "read", place, type: expressions.held(place.type) };
        });
      case "restore":
        return { kind: "restore", label: statement.label ? this.label(statement.label, "restore") : undefined };
      case "if": {
        const condition = expressions.free(statement.condition);
        return { kind: "if", condition, body: this.block(statement.body), otherwise: this.block(statement.otherwise) };
      }
      case "while":
        return { kind: "while", condition: expressions.free(statement.condition), body: this.block(statement.body) };
      case "repeat": {
        const body = this.block(statement.body);
        const end = this.site(statement.end);
        return { kind: "repeat", body, end, until: statement.until && expressions.free(statement.until) };
      }
      case "for":
        return this.forLoop(statement);
      case "select":
        return this.selection(statement);
      case "goto":
      case "gosub": {
        const { kind, choice, labels } = statement;
        return {
          kind,
          choice: choice && expressions.as(choice, "w"),
          labels: labels.map((name) => this.label(name, kind)),
        };
      }
      case "return":
        return { kind: "return" };
      case "pop": {
        // If, While and Repeat keep nothing on the stack.
        const { block } = statement;
        return block === "gosub" || block === "for" || block === "select" ? { kind: "pop", block } : undefined;
      }
      case "leave":
        return this.leave(statement.value);
      case "setint": {
        this.checkInterruptType("SetInt", statement.type);
        this.hasInterrupts = true;
        const body = this.inRegion({ isInterrupt: true }, statement.body);
        expressions.usedSystem = true;
        return { kind: "setint", body };
      }
      case "command":
        return this.command(statement);
      case "call": {
        const call = expressions.call(statement);
        if (call.procedure.result) names.refuse(`${statement.name}{} is a Function, so its value must be used`);
        return call;
      }
    }
  }

  private declare(statement: Of<"constant" | "deftype" | "newtype" | "shared" | "data" | "procedure">): void {
    const { names } = this;
    if (statement.kind === "constant") names.constants.set(statement.name, this.constant(statement.value));
    else if (statement.kind === "procedure") this.procedure(statement);
    else if (statement.kind === "newtype") {
      names.defineType(statement.name, statement.fields, ({ count }) => this.constant(count!));
    } else if (statement.kind === "data") {
      const type = this.primitive(statement.suffix, "Data");
      for (const value of statement.values) this.data.push(this.datum(value, type));
    } else if (statement.kind === "deftype") {
      const { suffix, variables } = statement;
      if (variables.length === 0) names.defaultType = names.typeNamed(suffix);
      for (const each of variables) names.variable({ ...each, suffix: each.suffix ?? suffix }, "declare");
    } else {
      const locals = names.locals ?? names.refuse("Shared belongs inside a Statement or a Function");
      for (const each of statement.variables) {
        if (locals.get(keyOf(each))?.local) names.refuse(`${each.name} is already a local variable here`);
        locals.set(keyOf(each), names.variable(each, "declare", names.globals));
      }
    }
  }

  private primitive(suffix: string | undefined, what: string): Primitive {
    const type = this.names.typeNamed(suffix);
    return isPrimitive(type) ? type : this.names.refuse(`${what} cannot have the type ${describeType(type)}`);
  }

  private datum(item: Expression, type: Primitive): Value {
    const { names } = this;
    if (type === "s") {
      if (item.kind !== "string") return notSupported(names.source, "an item of Data$ without quotes");
      return { kind: "string", type, text: item.text };
    }
    if (item.kind === "string") names.refuse("strings belong in Data$");
    const [sign, digits] = item.kind === "negate" ? [-1, item.operand] : [1, item];
    const isFraction = type === "q" && digits.kind === "number";
    const number = isFraction ? (sign * Math.trunc(digits.value * QUICK_ONE)) / QUICK_ONE : constantValue(item, names);
    // A byte or a word may be written signed or unsigned.
    const range = type === "q" ? 0x8000 : 2 ** (8 * bytesIn(type));
    if (number < -range || number >= range) names.refuse(`${number} does not fit in Data.${type}`);
    return { kind: "number", type, number };
  }

  private procedure({ name, isFunction, suffix, parameters, body }: Of<"procedure">): void {
    const { names } = this;
    if (names.procedures.has(name)) names.refuse(`there is already a procedure ${name}{}`);
    if (parameters.length > MOST_PARAMETERS) names.refuse(`a procedure has at most ${MOST_PARAMETERS} parameters`);
    const result = isFunction ? this.primitive(suffix, "a Function") : undefined;
    const procedure: Procedure = {
      id: names.procedures.size,
      result,
      parameters: [],
      variables: [],
      frameBytes: 0,
      body: [],
    };
    names.procedures.set(name, procedure);
    const locals = new Map();
    names.locals = locals;
    for (const parameter of parameters) {
      if (parameter.indexes || parameter.fields.length > 0 || names.has(parameter)) {
        names.refuse(`${parameter.name} cannot be a parameter: each is a plain variable with a name of its own`);
      }
      const variable = names.variable(parameter, "declare");
      this.expressions.held(variable.type);
      procedure.parameters.push(variable);
    }
    procedure.body = this.inRegion({ procedure, isInterrupt: false }, body);
    procedure.variables = [...locals.values()].filter(({ local }) => local);
    procedure.frameBytes = names.allot(procedure.variables, true);
    names.locals = undefined;
  }

  private leave(value: Expression | undefined): Operation {
    const { procedure } = this.region;
    const word = value ? "Function" : "Statement";
    if (!procedure || !value !== !procedure.result) return this.names.refuse(`${word} Return belongs inside a ${word}`);
    return { kind: "leave", procedure, value: value && this.expressions.as(value, procedure.result!) };
  }

  private assignment({ target, values, doubtful, source }: Of<"assign">): Operation {
    const { names, expressions } = this;
    if (doubtful && !names.has(target)) unknownCommand(source, target.name);
    const place = expressions.place(target, "write");
    const following = this.fieldsFrom(place, target, values.length);
    return {
      kind: "assign",
      place,
      values: values.map((value, n) => {
        const { type, offset } = following[n]!;
        return { offset, value: expressions.as(value, expressions.held(type)) };
      }),
    };
  }

  /** Where each of a list of values goes, from the first. */
  private fieldsFrom(place: Place, target: Reference, count: number): { type: Place["type"]; offset: number }[] {
    if (count === 1) return [{ type: place.type, offset: 0 }];
    const owner = place.kind === "field" ? place.of.type : "l";
    const all = typeof owner !== "string" && owner.kind === "newtype" ? owner.fields : [];
    const start = all.findIndex(({ name }) => name === target.fields.at(-1)!.name.replace("$", ""));
    const fields = all.slice(start, start + count);
    if (fields.length < count || fields.slice(1).some((field) => field.count !== undefined)) {
      this.names.refuse(`${count} values need as many plain fields of a NEWTYPE, one after another`);
    }
    return fields.map(({ type, offset }) => ({ type, offset: offset - fields[0]!.offset }));
  }

  private exchange(variables: readonly Reference[]): Operation {
    const [first, second, third] = variables.map((reference) => this.expressions.place(reference, "write"));
    if (!second || third || this.expressions.held(first!.type) !== this.expressions.held(second.type)) {
      return this.names.refuse("Exchange takes two variables of one type");
    }
    return { kind: "exchange", places: [first!, second] };
  }

  private dimension(reference: Reference): Operation {
    const place = this.expressions.place(reference, "declare");
    if (place.kind !== "element") return this.names.refuse(`Dim needs a size in brackets after ${reference.name}`);
    this.expressions.usedSystem = true;
    return { kind: "dim", variable: place.variable, bounds: place.indexes };
  }

  private forLoop({ counter: reference, from, to, step, body, end }: Of<"for">): Operation {
    const { expressions } = this;
    const counter = expressions.place(reference, "write");
    const type = expressions.held(counter.type);
    if (type === "s") this.names.refuse("For counts with a number, not a string");
    return {
      kind: "for",
      counter,
      from: expressions.as(from, type),
      to: expressions.as(to, type),
      step: step ? expressions.as(step, type) : literal(1, false, type),
      body: this.block(body),
      end: this.site(end),
    };
  }

  private selection(statement: Of<"select">): Operation {
    const value = this.expressions.free(statement.value);
    const cases = statement.cases.map((each) => ({
      site: this.site(each.source),
      value: this.expressions.as(each.value, value.type),
      body: this.block(each.body),
    }));
    return { kind: "select", value, cases, otherwise: this.block(statement.otherwise), end: this.site(statement.end) };
  }

  private checkInterruptType(word: string, type: Expression): void {
    const number = constantValue(type, this.names);
    if (number !== VERTICAL_BLANK) notSupported(this.names.source, `${word} ${number}, only 5, the vertical blank`);
  }

  private command(use: CommandUse): Operation {
    const invocation = this.expressions.command(use);
    const { name, gives } = invocation.command;
    if (gives) this.names.refuse(`${name} is a function, so its value must be used`);
    if (name === "ClrInt") this.checkInterruptType(name, use.args[0]!);
    return invocation;
  }
}

export const check = (program: Block, refusals = new Refusals()): Checked => new Checker(refusals).program(program);

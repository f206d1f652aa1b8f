/** What names mean at the statement that is being checked. Blitz reads from top to bottom, and so does this. */

import type { SourceLine } from "../../../machine.ts";
import { isLackingCommand } from "../commands.ts";
import { lacking, notSupported, refuse } from "../errors.ts";
import { ArrayHeader, DIMENSION_BYTES, FRAME_OWNER, MOST_VARIABLE_BYTES } from "../layout.ts";
import type { Declaration, FieldDeclaration, Reference } from "../parser/syntax.ts";
import { AlreadyRefused, type Refusals } from "../refusals.ts";
import { bytesIn, describeType, type Field, isPrimitive, type NewType, type Type } from "../types.ts";
import type { Procedure, Variable } from "./checked.ts";

/** A scalar is made by any use of its name. An array is made only where it is declared. */
export type Use = "read" | "write" | "declare";

const MOST_FIELDS = 2000;

const even = (bytes: number): number => bytes + (bytes & 1);

/** `a`, `a$`, `*a` and `a()` are four variables. */
export const keyOf = ({ pointer, name, indexes }: Reference): string =>
  `${pointer ? "*" : ""}${name}${indexes ? "()" : ""}`;

const storageOf = ({ isArray, rank = 0, type }: Variable): number =>
  even(isArray ? ArrayHeader.dimensions + rank * DIMENSION_BYTES : bytesIn(type));

/** Stands for a type that was refused. Nothing is known of its fields. */
const REFUSED_TYPE: NewType = { kind: "newtype", name: "", fields: [], bytes: 0 };

export class Names {
  source: SourceLine = { file: "", line: 0 };
  defaultType: Type = "q";
  readonly constants = new Map<string, number>();
  readonly procedures = new Map<string, Procedure>();
  readonly globals = new Map<string, Variable>();
  /** Inside a procedure: its own variables, and the globals that it shares. */
  locals?: Map<string, Variable>;
  /** Variables that nothing has set so far, and that have the name of a function which we lack. */
  private readonly suspects = new Map<Variable, { readonly name: string; readonly source: SourceLine }>();
  private readonly types = new Map<string, NewType>();

  constructor(private readonly refusals: Refusals) {}

  refuse(cause: string): never {
    refuse(this.source, cause);
  }

  typeNamed(suffix: string | undefined): Type {
    if (suffix === undefined) return this.defaultType;
    const type = this.types.get(suffix) ?? suffix.toLowerCase();
    if (typeof type !== "string" || isPrimitive(type)) return type;
    if (type === "f")
      return this.refusals.attempt<Type>(
        () => notSupported(this.source, `floating point (.${suffix})`),
        () => "q",
      );
    const cause = `there is no type .${suffix} above this line, and the system's own types are not built in`;
    return this.refusals.attempt(
      () => lacking(this.source, cause),
      () => REFUSED_TYPE,
    );
  }

  /** A field with no suffix has the type of the one before. Everything but a byte is at an even offset. */
  defineType(name: string, fields: readonly FieldDeclaration[], countOf: (field: FieldDeclaration) => number): void {
    if (this.types.has(name) || /^[bwlqsf]$/.test(name)) this.refuse(`there is already a type .${name}`);
    const defined: NewType = { kind: "newtype", name, fields: [], bytes: 0 };
    this.types.set(name, defined);
    let base = this.defaultType;
    for (const field of fields) {
      this.source = field.source;
      if (field.suffix !== undefined) base = this.typeNamed(field.suffix);
      const type: Type = field.pointer ? { kind: "pointer", to: base } : base;
      if (type === defined) this.refuse(`a .${name} cannot hold another, only a pointer to one`);
      const bare = field.name.replace("$", "");
      if (defined.fields.length === MOST_FIELDS) this.refuse(`.${name} is past the limit of ${MOST_FIELDS} fields`);
      if (defined.fields.some((other) => other.name === bare)) this.refuse(`.${name} already has a field ${bare}`);
      const count = field.count && countOf(field);
      const offset = type === "b" ? defined.bytes : even(defined.bytes);
      defined.fields.push({ name: bare, type, offset, count });
      defined.bytes = offset + bytesIn(type) * (count ?? 1);
      if ((count ?? 0) < 0 || defined.bytes > MOST_VARIABLE_BYTES) {
        this.refuse(`a NEWTYPE must take from 0 to ${MOST_VARIABLE_BYTES} bytes`);
      }
    }
    defined.bytes = even(defined.bytes);
  }

  fieldOf(type: Type, name: string): Field {
    if (type === REFUSED_TYPE) throw new AlreadyRefused();
    const fields = typeof type !== "string" && type.kind === "newtype" ? type.fields : [];
    const field = fields.find((each) => each.name === name.replace("$", ""));
    return field ?? this.refuse(`the type ${describeType(type)} has no field ${name}`);
  }

  has(reference: Reference): boolean {
    return (this.locals ?? this.globals).has(keyOf(reference));
  }

  variable(reference: Reference, use: Use, scope = this.locals ?? this.globals): Variable {
    const { name, suffix, indexes } = reference;
    const key = keyOf(reference);
    const known = scope.get(key);
    if (known) {
      if (use !== "read") this.suspects.delete(known);
      const [was, is] = [known.type, suffix === undefined ? known.type : this.typeNamed(suffix)].map(describeType);
      if (was !== is) this.refuse(`${name} is already a ${was}, so it cannot be a ${is}`);
      return known;
    }
    if (indexes && use !== "declare") {
      if (this.globals.has(key)) this.refuse(`${name}() is a global array, so this procedure needs Shared ${name}()`);
      lacking(
        this.source,
        `${name} is not an array with a Dim above, or a function that Peekproof's Blitz compiler has`,
      );
    }
    const variable = { type: this.typeOf(reference), local: scope !== this.globals, isArray: !!indexes, offset: 0 };
    const twin = name.endsWith("$") ? key.replace("$", "") : keyOf({ ...reference, name: `${name}$` });
    if (variable.type === "s" && scope.get(twin)?.type === "s") {
      this.refuse(`${key} and ${twin} are two different strings to Blitz. Write the name one way`);
    }
    if (use === "read" && isLackingCommand(name)) this.suspects.set(variable, { name, source: this.source });
    scope.set(key, variable);
    return variable;
  }

  /** Once the whole program has been read. */
  check(): void {
    for (const { name, source } of this.suspects.values()) this.refusals.survive(() => notSupported(source, name));
  }

  private typeOf({ pointer, suffix }: Declaration): Type {
    const type = this.typeNamed(suffix);
    return pointer ? { kind: "pointer", to: type } : type;
  }

  /** Gives each variable its offset, and returns the bytes that they take in all. */
  allot(variables: Iterable<Variable>, inFrame: boolean): number {
    let bytes = inFrame ? -FRAME_OWNER : 0;
    for (const variable of variables) {
      variable.offset = inFrame ? -bytes - storageOf(variable) : bytes;
      bytes += storageOf(variable);
    }
    if (bytes > MOST_VARIABLE_BYTES) {
      this.refuse(`the variables take more than the limit of ${MOST_VARIABLE_BYTES} bytes. Arrays do not count`);
    }
    return bytes;
  }
}

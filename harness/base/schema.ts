/** The parts that the schemas of cases and steps are made from. Every scalar arrives as text. */

import * as z from "zod";
import { nearest } from "./nearest.ts";
import { parseInteger } from "./numbers.ts";

/** The other ways in which a value can be written, which its schema alone does not show. */
export interface Spelling {
  /** A single value or a list stands for a map that has only this key. */
  readonly shortKey?: string;
  /** One item stands for a list of one. */
  readonly takesOneItem?: boolean;
  /** The text is a whole number in this range. */
  readonly wholeNumber?: { readonly minimum: number; readonly maximum: number };
}

export const spellings = z.registry<Spelling>();

function spelt<Schema extends z.ZodType>(schema: Schema, spelling: Spelling): Schema {
  spellings.add(schema, spelling);
  return schema;
}

/** A map that takes no other keys, and says which it does take. */
export function keys<Shape extends z.ZodRawShape>(shape: Shape, advice = ""): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  return z.strictObject(shape, {
    error(issue) {
      if (issue.code !== "unrecognized_keys") return undefined;
      const meant = nearest(issue.keys[0]!, known);
      const guess = meant ? ` Did you mean "${meant}"?` : "";
      return `unknown key "${issue.keys[0]}".${guess} The keys here are: ${known.join(", ")}${advice}`;
    },
  });
}

const isText = (value: unknown): boolean => typeof value === "string";
export const isTextOrList = (value: unknown): boolean => isText(value) || Array.isArray(value);

/** Lets a value for which `isShort` holds stand for a map that has only `shortKey`. */
export const shorthand = <Schema extends z.ZodType>(shortKey: string, schema: Schema, isShort = isText) =>
  spelt(
    z.preprocess((value) => (isShort(value) ? { [shortKey]: value } : value), schema),
    { shortKey },
  );

/** Lets a value for which `isItem` holds stand for a list of one. */
export const listOrItem = <Schema extends z.ZodType>(list: Schema, isItem: (value: unknown) => boolean) =>
  spelt(
    z.preprocess((value) => (isItem(value) ? [value] : value), list),
    { takesOneItem: true },
  );

export const oneOrMore = <Schema extends z.ZodType>(schema: Schema) =>
  listOrItem(z.array(schema).min(1, "is empty"), (value) => value !== undefined && !Array.isArray(value));

export function integer(minimum = 0, maximum = Number.MAX_SAFE_INTEGER) {
  const from = minimum < 0 ? "" : ` from ${minimum} up`;
  const range = maximum === Number.MAX_SAFE_INTEGER ? from : ` from ${minimum} to ${maximum}`;
  const schema = z.string().transform((source, context) => {
    const number = parseInteger(source);
    if (number !== undefined && number >= minimum && number <= maximum) return number;
    context.addIssue(`must be a whole number${range}, not "${source}"`);
    return z.NEVER;
  });
  return spelt(schema, { wholeNumber: { minimum, maximum } });
}

// A pattern here has no flags, since those of JSON Schema have none.

export const text = z.string().min(1, "is empty");
export const flag = z
  .string()
  .regex(/^([Tt]rue|TRUE|[Ff]alse|FALSE)$/, "must be true or false")
  .transform((word) => /true/i.test(word));
export const byte = integer(0, 0xff);
/** Frames, seconds such as `4s`, or an expression over `params`. */
export const duration = text;
/** A name that becomes a file's. */
export const fileName = z
  .string()
  .regex(
    /^[A-Za-z\d]([\w .-]{0,62}[\w-])?$/,
    "must be a name of up to 64 letters, digits, spaces, dots, dashes and underscores",
  );
export const identifier = z
  .string()
  .regex(/^[A-Za-z]\w*$/, "must be a name of letters, digits and underscores, starting with a letter");

const SHAPES: Readonly<Record<string, string>> = { string: "a single value", array: "a list" };

function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_key") return describeIssue(issue.issues[0]!);
  if (issue.code !== "invalid_type" || issue.message.startsWith("must")) return issue.message;
  if (issue.input === undefined) return "is missing";
  const shape = SHAPES[issue.expected] ?? "a map of keys and values";
  return `must be ${shape}${issue.expected === "string" ? ". If it is text, put it in quotes" : ""}`;
}

export type Path = readonly PropertyKey[];

/** Checks the value that stands at `path`. `errorAt` makes the error that is thrown for its first fault. */
export function parseAt<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  path: Path,
  errorAt: (path: Path, message: string) => Error,
): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  // A misspelt key also leaves the right one missing, and is the better clue.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
  const at = [...path, ...issue.path];
  if (issue.code === "unrecognized_keys") throw errorAt([...at, issue.keys[0]!], issue.message);
  const subject = String(at.findLast((part) => typeof part === "string") ?? "the file");
  throw errorAt(at, `${subject} ${describeIssue(issue)}`);
}

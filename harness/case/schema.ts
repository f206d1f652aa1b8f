/** The shape of a case file. Every scalar arrives as text. */

import * as z from "zod";
import { LIMITS } from "../limits.ts";
import { INTEGER, parseInteger } from "../numbers.ts";
import type { Location } from "../observe/location.ts";
import type { Address } from "./monitor-steps.ts";
import { nearest } from "./nearest.ts";

/** A map that takes no other keys, and says which it does take. */
function keys<Shape extends z.ZodRawShape>(shape: Shape, advice = ""): z.ZodObject<Shape, z.core.$strict> {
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

/** Lets a single value stand for a map that has only `key`. */
const shorthand = <Schema extends z.ZodType>(key: string, schema: Schema) =>
  z.preprocess((value) => (typeof value === "string" ? { [key]: value } : value), schema);

/** Lets one item stand for a list of one. */
const oneOrMore = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess(
    (value) => (value === undefined || Array.isArray(value) ? value : [value]),
    z.array(schema).min(1, "is empty"),
  );

function integer(least = 0, most = Number.MAX_SAFE_INTEGER) {
  const range = most === Number.MAX_SAFE_INTEGER ? (least < 0 ? "" : ` from ${least} up`) : ` from ${least} to ${most}`;
  return z
    .string()
    .transform((source, context) => {
      const number = parseInteger(source);
      if (number !== undefined && number >= least && number <= most) return number;
      context.addIssue(`must be a whole number${range}, not "${source}"`);
      return z.NEVER;
    })
    .meta({ wholeNumber: { minimum: least, maximum: most } });
}

const text = z.string().min(1, "is empty");
const flag = z
  .string()
  .regex(/^(true|false)$/i, "must be true or false")
  .transform((word) => /true/i.test(word));
const byte = integer(0, 0xff);
/** Frames, seconds such as `4s`, or an expression over `params`. */
const duration = text;
/** These become file names. */
const name = z
  .string()
  .regex(
    /^[a-z\d]([\w .-]{0,62}[\w-])?$/i,
    "must be a name of up to 64 letters, digits, spaces, dots, dashes and underscores",
  );
const identifier = z
  .string()
  .regex(/^[a-z]\w*$/i, "must be a name of letters, digits and underscores, starting with a letter");

export const FIELD_TYPE = /^([iu])(8|16|32)(le|be)?$/;
const fieldType = z
  .string()
  .regex(FIELD_TYPE, "must be u8, i8, u16, i16, u32 or i32, with le or be after it if wanted");
const anyInteger = integer(Number.MIN_SAFE_INTEGER);

/** Bytes, or one typed number, by offset. */
const marks = z.record(
  z.string().regex(INTEGER, "must be an offset in the block"),
  z.preprocess(
    (value) => (typeof value === "string" || Array.isArray(value) ? { bytes: value } : value),
    z.object({ bytes: oneOrMore(byte).optional() }).catchall(anyInteger),
  ),
);

const block = {
  guards: marks.optional(),
  fields: z.record(identifier, keys({ offset: integer(), type: fieldType })),
  records: keys({ count: integer(1), stride: integer(1) }).optional(),
};

const A_LOCATION = "must be an address, scan, { symbol: NAME } or { bank: N }";

/** Text is an address or `scan`. A union would hide what is wrong inside a map. */
const location = shorthand(
  "address",
  keys({ address: z.string().optional(), symbol: text.optional(), bank: integer().optional() }),
).transform(({ address, symbol, bank }, context): Location => {
  if ([address, symbol, bank].filter((each) => each !== undefined).length === 1) {
    if (symbol !== undefined) return { symbol };
    if (bank !== undefined) return { bank };
    if (address === "scan") return address;
    if (parseInteger(address!)! >= 0) return parseInteger(address!)!;
  }
  context.addIssue(A_LOCATION);
  return z.NEVER;
});

/** A number, or a symbol with or without its map. */
const address = shorthand("address", keys({ address: text.optional(), symbol: text.optional() })).transform(
  ({ address, symbol }, context): Address => {
    const number = parseInteger(address ?? "");
    if ((address === undefined) !== (symbol === undefined) && !(number! < 0))
      return number ?? { symbol: symbol ?? address!.replace(/^symbols\./, "") };
    context.addIssue("must be an address, or the name of a symbol");
    return z.NEVER;
  },
);

const routine = { tstates: text.optional(), within: duration.optional() };
const call = shorthand("at", keys({ at: address, interrupts: flag.optional(), ...routine }));
const gosub = shorthand("line", keys({ line: text, ...routine }));
const operand = shorthand(
  "in",
  keys({ in: text.optional(), at: address.optional(), offset: integer().optional(), type: fieldType.optional() }),
);

const [place, extent] = [integer().optional(), integer(1).optional()];
const region = shorthand(
  "area",
  keys({
    area: text.optional(),
    x: place,
    y: place,
    width: extent,
    height: extent,
    row: place,
    column: place,
    rows: extent,
    columns: extent,
  }),
);
const reference = z.preprocess(
  (value) => (typeof value === "string" || Array.isArray(value) ? { program: value } : value),
  keys({ program: oneOrMore(text), wait: duration.optional(), within: duration.optional() }),
);

const A_COMMAND = "must be a list of words, such as [pasmo, game.asm, game.bin], or a list of those. No shell reads it";
const command = z.array(z.string(), A_COMMAND).refine(([tool]) => tool, "has no program to run");
const build = z.preprocess(
  (value) => (Array.isArray(value) && !Array.isArray(value[0]) ? [value] : value),
  z.array(command, A_COMMAND),
);

const observer = keys({ at: location, ...block, complete: marks, once: flag.optional() });
const input = keys({ at: location, ...block, ready: marks });

export const rowsSchema = z.array(z.record(identifier, anyInteger)).min(1, "is empty");

const generate = keys({
  count: integer(1, LIMITS.tableRows).optional(),
  seed: integer(0, 2 ** 31 - 1).optional(),
  ranges: z.record(identifier, keys({ min: anyInteger.optional(), max: anyInteger.optional() })).optional(),
  related: z.record(identifier, text).optional(),
  where: text.optional(),
});

const table = keys({
  input: input.optional(),
  call: call.optional(),
  gosub: gosub.optional(),
  given: z.record(identifier, operand).optional(),
  results: z.record(identifier, operand).optional(),
  expect: text,
  rows: z.unknown().optional(),
  generate: generate.optional(),
  within: duration.optional(),
});

const report = {
  code: text.transform((code) => code.toUpperCase()),
  line: integer().optional(),
  statement: integer().optional(),
};

const exit = { code: integer(-(2 ** 31), 2 ** 31 - 1).transform(String) };
const mouseCounts = integer(-32768, 32767);

const STEP_SCHEMAS = {
  sample: shorthand("name", keys({ name, within: duration.optional() })),
  wait: duration,
  press: shorthand(
    "key",
    keys({
      key: text,
      hold: duration.optional(),
      gap: duration.optional(),
      until: text.optional(),
      within: duration.optional(),
    }),
  ),
  down: text,
  up: text,
  type: text,
  poke: keys({ at: location, offset: integer().optional(), bytes: oneOrMore(byte), within: duration.optional() }),
  mouse: keys({ right: mouseCounts.optional(), down: mouseCounts.optional() }),
  expect: text,
  until: shorthand("that", keys({ that: text, after: duration.optional(), within: duration.optional() })),
  always: keys({ that: text, for: duration }),
  screen: shorthand(
    "shows",
    keys({
      shows: text.optional(),
      hides: text.optional(),
      row: integer().optional(),
      within: duration.optional(),
      for: duration.optional(),
    }),
  ),
  screenshot: shorthand(
    "name",
    keys({
      name,
      oracle: text.optional(),
      reference: reference.optional(),
      region: region.optional(),
      mask: oneOrMore(region).optional(),
    }),
  ),
  check: text,
  report: shorthand("code", keys({ ...report, within: duration.optional() })),
  exits: shorthand("code", keys({ ...exit, within: duration.optional() })),
  serial: shorthand("shows", keys({ shows: text, within: duration.optional() })),
  reach: shorthand("at", keys({ at: address, within: duration.optional() })),
  call,
  gosub,
  set: z.record(z.string(), z.union([z.string(), z.record(z.string(), z.string())], "must be one value")),
  protect: keys({ at: address, offset: integer().optional(), length: extent, before: address.optional() }),
  table: z.literal("here", 'must be "here": it marks where the table runs among the steps'),
};

const step = keys(
  { ...z.object(STEP_SCHEMAS).partial().shape, id: text.optional() },
  ". A step's options go inside it, as in `screen: { shows: HI, within: 50 }`",
);

const change = {
  edit: oneOrMore(keys({ file: text.optional(), from: text, to: z.string() })).optional(),
  replace: z.record(z.string(), text).optional(),
};
const params = z.record(identifier, z.string()).optional();

const computer = {
  machine: shorthand("name", z.record(z.string(), text)).optional(),
  firmware: oneOrMore(text).optional(),
  load: z
    .union(
      [text, keys({ at: text, start: text.optional() })],
      "must be instant, tape or { at: ADDRESS, start: ADDRESS }",
    )
    .optional(),
};

const fails = keys({
  step: text.optional(),
  rows: oneOrMore(integer(1)).optional(),
  generated: flag.optional(),
  report: shorthand("code", keys(report)).optional(),
  exits: shorthand("code", keys(exit)).optional(),
  crash: flag.optional(),
  guard: flag.optional(),
  timeout: flag.optional(),
});

export const caseSchema = keys({
  name: text.optional(),
  ...computer,
  program: oneOrMore(text),
  build: build.optional(),
  sources: oneOrMore(text).optional(),
  symbols: oneOrMore(text).optional(),
  dialect: text.optional(),
  autostart: text.optional(),
  oracle: text.optional(),
  params,
  observer: observer.optional(),
  table: table.optional(),
  steps: z.array(step).optional(),
  variants: z.record(name, keys({ ...change, params, ...computer })).optional(),
  controls: z.record(name, keys({ ...change, fails })).optional(),
});

export type WrittenCase = z.output<typeof caseSchema>;
export type WrittenStep = z.output<typeof step>;
export type Written<Kind extends keyof WrittenStep> = NonNullable<WrittenStep[Kind]>;
export type WrittenTable = z.output<typeof table>;
export type WrittenMarks = z.output<typeof marks>;
export type WrittenBlock = z.output<typeof observer> | z.output<typeof input>;
export type WrittenOperand = z.output<typeof operand>;
export type WrittenRegion = z.output<typeof region>;
export type WrittenGenerate = z.output<typeof generate>;
export type WrittenChange = z.output<z.ZodObject<typeof change>>;
export type WrittenFails = z.output<typeof fails>;

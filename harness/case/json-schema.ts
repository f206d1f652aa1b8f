/**
 * The JSON Schema of a case, for editors, from the definition that the loader uses. The loader sees every scalar as
 * text, and an editor sees what YAML makes of it, so wherever text is taken a number or a boolean is taken too.
 */

import * as z from "zod";
import { INTEGER } from "../numbers.ts";
import { caseSchema } from "./schema.ts";

type Json = Record<string, unknown> & { properties?: Record<string, Json>; items?: Json; anyOf?: Json[] };

/** How YAML might spell a value of each type. */
const SPELLINGS = { number: "1", boolean: "true", null: "null" };
const PROBES = ["word", ["word"]];

/** JSON Schema's patterns have no flags, so each letter is given in both cases. */
function patternOf({ source, ignoreCase }: RegExp): string {
  if (!ignoreCase) return source;
  const both = (letters: string): string => letters.toLowerCase() + letters.toUpperCase();
  return source.replace(/\\.|\[(?:\\.|[^\]])*\]|[a-z]/gi, (part) => {
    if (part.startsWith("["))
      return part.replace(/\\.|[a-z](-[a-z])?/gi, (each) => (each[0] === "\\" ? each : both(each)));
    return part.startsWith("\\") ? part : `[${both(part)}]`;
  });
}

function widenText(schema: z.ZodString, json: Json): void {
  const taken = Object.entries(SPELLINGS).filter(([, spelling]) => schema.safeParse(spelling).success);
  json.type = ["string", ...taken.map(([type]) => type)];
  const regex = schema.def.checks?.map(({ _zod }) => (_zod.def as { pattern?: RegExp }).pattern).find(Boolean);
  if (regex) json.pattern = patternOf(regex);
}

/** What a preprocessor makes of a lone value, or else of a plain list, shows which part of the long form it stands for. */
function addShortForm(preprocessor: z.ZodType, json: Json): void {
  const expanded = PROBES.map((probe) => preprocessor.parse(probe)).find((each, at) => each !== PROBES[at]) ?? {};
  const long = { ...json };
  const short = Array.isArray(expanded)
    ? long.items
    : (long.properties?.[Object.keys(expanded as object)[0]!] ?? long.additionalProperties);
  for (const key of Object.keys(json)) delete json[key];
  // A preprocessor that wraps nothing leaves no clue, so anything is taken.
  json.anyOf = [(short ?? {}) as Json, long];
}

function adapt(schema: z.core.$ZodType, json: Json): void {
  if (schema instanceof z.ZodString) widenText(schema, json);
  if (schema instanceof z.ZodPipe && schema.in instanceof z.ZodTransform) addShortForm(schema.in, json);
  const range = z.globalRegistry.get(schema)?.wholeNumber as Json | undefined;
  delete json.wholeNumber;
  if (range) Object.assign(json, range, { type: ["integer", "string"], pattern: patternOf(INTEGER) });
}

/** The manual's words for each key, from its tables of `key: example` and meaning. */
function describe(properties: Record<string, Json>, manual: string, heading: string): void {
  const table = manual.slice(manual.indexOf(`\n| ${heading} |`)).split("\n\n")[0]!;
  for (const [, examples, meaning] of table.matchAll(/^\| (`.*?) \| (.*) \|$/gm)) {
    for (const [, key] of examples!.matchAll(/`(\w+)/g)) {
      const property = properties[key!];
      if (property) properties[key!] = { description: meaning!.replace(/\[(.*?)\]\(.*?\)/g, "$1"), ...property };
    }
  }
}

/** `manual` is the text of docs/cases.md. */
export function caseJsonSchema(manual: string, machines: readonly string[]): object {
  const json = z.toJSONSchema(caseSchema, {
    target: "draft-7",
    io: "input",
    override: ({ zodSchema, jsonSchema }) => adapt(zodSchema, jsonSchema as Json),
  }) as Json;
  const properties = json.properties!;
  describe(properties, manual, "Key");
  describe(properties.steps!.items!.properties!, manual, "Step");
  properties.machine = { ...properties.machine, examples: machines };
  return { title: "A Peekproof case", ...json };
}

import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { nearest } from "../base/nearest.ts";
import { packagePath } from "../base/package.ts";
import { caseSchema } from "./schema.ts";

const schema = JSON.parse(readFileSync(packagePath("dist/case.schema.json"), "utf8"));
const validate = new Ajv({ strictTypes: false, code: { optimize: false } }).compile(schema);

/** An editor reads YAML's own types, where the loader reads text. */
const verdicts = (yaml) => ({
  editor: validate(parse(yaml)),
  loader: caseSchema.safeParse(parse(yaml, { schema: "failsafe" })).success,
});

test("an editor accepts every bundled case", () => {
  const paths = globSync("**/*.case.yaml", { cwd: packagePath("cases"), absolute: true });
  expect(paths.length).toBeGreaterThan(15);
  for (const path of paths) expect(validate(parse(readFileSync(path, "utf8"))) || [path, validate.errors]).toBe(true);
});

const observer = (rest) => `observer: { at: 0xC350, fields: { N_1: { offset: $10, type: u16be } }, ${rest} }`;

test.each([
  "steps: [press: 1, type: 007, wait: 1.5s, wait: 20, screen: 42, screen: true, report: 9, report: B, exits: -1]",
  "steps: [sample: 1, sample: Title Screen, { screen: { shows: HI, row: 0X10 }, id: 5 }, table: here]",
  "steps: [poke: { at: { bank: 0 }, bytes: 0b11 }, poke: { at: scan, bytes: [$FF, 0xff, 255] }]",
  observer("complete: { 18: 202 }, guards: { 0x10: [1, 2], $20: { u32: 0x1A2B3C4D } }, once: TRUE"),
  "build: [pasmo, -w, 1, a.asm]\nsteps: [gosub: 100, call: $8000, set: { A: 1, regs: { hl: 0x10 } }]",
  "build: [[make], [strip, a]]\nsteps: [screenshot: { name: a, reference: [a.bas, b.bas], mask: { x: 1, width: 2 } }]",
  "machine: { name: amiga-500, chip: 2M }\nparams: { a: 1.5, B: false, c: text }\nfirmware: [a.rom, b.rom]",
  "controls: { 1: { edit: { from: 1, to: }, fails: { rows: 4 } }, b: { edit: [{ from: a, to: b }], fails: { crash: true } } }",
])("an editor accepts what the loader does: %s", (yaml) => {
  expect(verdicts(`program: a.bas\n${yaml}`)).toEqual({ editor: true, loader: true });
});

test.each([
  "name: no program",
  "program: []",
  "program: a.bin\nbuild: make all",
  "program: a.bas\nstep: []",
  "program: a.bas\nsteps: [press: { hold: 5 }]",
  "program: a.bas\nsteps: [screen: { shows: A, row: top }]",
  "program: a.bas\nsteps: [poke: { at: 1, bytes: [256] }]",
  "program: a.bas\nsteps: [screenshot: ../up]",
  `program: a.bas\n${observer("complete: { 1: 1 }, once: 1")}`,
  "program: a.bas\ncontrols: { a: { edit: { from: a, to: b } } }",
])("an editor refuses what the loader does: %j", (yaml) => {
  expect(verdicts(yaml)).toEqual({ editor: false, loader: false });
});

test("keys and steps carry their descriptions", () => {
  expect(schema.properties.oracle.description).toContain("module of oracles");
  expect(schema.properties.steps.items.properties.wait.description).toBe("Lets time pass");
});

test.each([
  ["wiat", "wait"],
  ["Screen", "screen"],
  ["screenshoot", "screenshot"],
  ["expected", "expect"],
  ["samp", "sample"],
  ["B", undefined],
  ["colour", undefined],
])("the nearest key to %s is %s", (word, meant) => {
  expect(nearest(word, ["sample", "wait", "up", "expect", "screen", "screenshot", "id"])).toBe(meant);
});

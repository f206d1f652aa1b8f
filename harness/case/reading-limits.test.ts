import { expect, test } from "vitest";
import { LIMITS } from "../base/limits.ts";
import { generateRows } from "../generate/rows.ts";
import { YamlFile } from "./yaml.ts";

const read = (text) => new YamlFile("a.yaml", text);

test("tokens are words, punctuation and line ends, and spaces are none", () => {
  // What is within this limit goes on to the parser, which stops early at the nesting.
  const withTokens = (count) => `a :   ${"[".repeat(100)}b${"\n".repeat(count - 103)}`;
  expect(() => read(withTokens(LIMITS.yamlTokens))).toThrow("limit of 64 levels");
  expect(() => read(withTokens(LIMITS.yamlTokens + 1))).toThrow(
    "a.yaml:749898: this is past the limit of 750,000 YAML tokens",
  );
});

test("an alias counts as what it stands for", () => {
  const repeated = (count) => `[&a [${"x,".repeat(5000)}], ${"*a,".repeat(count)}]`;
  expect(read(repeated(70)).data).toHaveLength(71);
  expect(() => read(repeated(80))).toThrow("with its aliases written out, the file is past the limit");
});

test("a line is found through an alias, at the latest anchor of its name", () => {
  expect(read("a: &x { k: 1 }\nb: &x\n  j: 1\n  k: 2\nc: *x\nd: &x { k: 3 }").lineOf(["c", "k"])).toBe(4);
});

test("errors have their stacks again after a file is refused", () => {
  const { stackTraceLimit } = Error;
  expect(() => read("[".repeat(100))).toThrow("limit of 64 levels");
  expect(Error.stackTraceLimit).toBe(stackTraceLimit);
});

test("a `where` that a small table can afford is refused for a large one", () => {
  let draws = 0;
  const where = { holds: () => ++draws % 150 === 0 };
  const domain = { ranges: [{ name: "x", min: 0, max: 255 }], related: [], where };
  expect(generateRows(domain, 200, 1)).toHaveLength(200);
  expect(() => generateRows(domain, LIMITS.tableRows, 1)).toThrow("`where` let through only");
});

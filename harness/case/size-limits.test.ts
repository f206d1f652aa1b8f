import { expect, test } from "vitest";
import { projectWith } from "../../tests/support/project.ts";
import { loadCase } from "./load.ts";

const load = (yaml, files) => loadCase(projectWith("10 STOP", yaml, files).path("a.case.yaml")).plans[0];

test("a case has up to 10,000 steps", () => {
  const steps = (count) => `steps:\n${"- wait: 1\n".repeat(count)}`;
  expect(load(steps(10_000)).steps).toHaveLength(10_000);
  expect(() => load(steps(10_001))).toThrow("a.case.yaml:2: steps are past the limit of 10,000.");
});

test("the values in a table are its rows times its fields, given and answered", () => {
  const results = Array.from({ length: 499 }, (_, at) => `r${at}: { at: ${50000 + at}, type: u8 }`);
  const table = (rows) =>
    `oracle: o.js\ntable: { call: 40000, given: { x: regs.a }, results: { ${results} }, expect: e, ${rows} }`;
  const written = (count) => `rows: [${"{ x: 1 },".repeat(count)}]`;
  expect(load(table(written(1000))).table.rows).toHaveLength(1000);
  for (const rows of [written(1001), "generate: { count: 1001 }"])
    expect(() => load(table(rows))).toThrow("1,001 rows of 500 fields, given and answered, are past the limit");
});

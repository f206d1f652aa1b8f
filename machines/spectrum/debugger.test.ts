import { expect, test } from "vitest";
import { Project } from "../../tests/support/project.ts";
import { spectrum48k } from "./model.ts";

const LISTING = `10 CLS: LET x=1: PRINT AT 21,0;"LAST";AT 0,0;"FIRST": STOP
100 LET x=x+1: PRINT "X ";x: RETURN
200 RANDOMIZE 1/0`;

function outcomeOf(machine, program, steps) {
  const [run] = new Project({
    "a.bas": LISTING,
    "a.tap": spectrum48k.files.package([{ name: "a.bas", content: LISTING }], "a", ".tap"),
    "a.case.yaml": `machine: ${machine}\nprogram: ${program}\nsteps: [report: 9, ${steps}]`,
  }).test().runs;
  return run.finding?.message ?? run.outcome;
}

test.each([
  ["spectrum-48k", "a.bas"],
  ["spectrum-128k", "a.bas"],
  ["spectrum-128k", "a.tap"],
])("on the %s, a gosub after the end of %s keeps its screen, and ends as a command does", (machine, program) => {
  const steps = [
    "gosub: 100, screen: { shows: FIRST, hides: STOP, within: 0 }, screen: { shows: X 2, row: 1 }, screen: LAST",
    "report: { code: 0, line: 0 }, wait: 20, gosub: 100, expect: vars.x == 3",
    "gosub: 200, report: { code: 6, line: 200 }",
  ];
  expect(outcomeOf(machine, program, steps.join())).toBe("passed");
});

test("a gosub is not typed into the 128K's editor, where it could change a line", () => {
  expect(outcomeOf("spectrum-128k", "a.bas", "wait: 20, press: SPACE, gosub: 100")).toContain("Press no key");
});

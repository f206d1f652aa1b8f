import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { Project, projectWith } from "../../tests/support/project.ts";
import { coverageOf } from "./coverage.ts";

const OPENSE = "/usr/share/spectrum-roms/opense.rom";

const countsOf = ({ runs }, run = 0) => Object.fromEntries(runs[run].coverage.map(({ line, count }) => [line, count]));

const SINCLAIR = `10 LET N=0
20 REM NOT CODE
30 FOR I=1 TO 3
40 GOSUB 100
50 NEXT I
60 STOP
70 CLS
# A comment
80 CLS
100 LET N=N+1
110 RETURN`;
/** Reading a variable makes the machine look ahead, which must not count. */
const STEPS = "steps: [until: vars.N == 3, wait: 30]";

test.for([
  "machine: spectrum-48k\nload: instant",
  "machine: spectrum-128k\nload: instant",
  `firmware: ${OPENSE}`,
  "autostart: 10",
  "machine: spectrum-128k\nload: instant\nautostart: 10",
  "machine: zx81-16k",
  "machine: zx81-16k\nautostart: 10",
])("lines are counted with %s, and the record is the same", (machine, { skip }) => {
  skip(machine.includes(OPENSE) && !existsSync(OPENSE));
  const project = projectWith(SINCLAIR, `${machine}\n${STEPS}`);
  const result = project.test({ coverage: true, update: true });
  expect(countsOf(result)).toEqual({ 1: 1, 3: 1, 4: 3, 5: 3, 6: 1, 7: 0, 9: 0, 10: 3, 11: 3 });
  expect(project.verify({ replay: true }).status).toBe("passed");
});

test("a line is counted however hot the ROM's code becomes", () => {
  const project = projectWith(
    "10 FOR i=1 TO 5000\n20 NEXT i",
    "load: instant\nsteps: [report: { code: 0, within: 5000 }]",
  );
  expect(countsOf(project.test({ coverage: true }))).toEqual({ 1: 1, 2: 5000 });
});

test("Blitz's lines are counted, and the record is the same", () => {
  const listing = "#times=3\nFor i=1 To #times\n  n+1 : If n>5\n    n=0\n  EndIf\nNext\nEnd\nn=9";
  const project = new Project({ "a.bb2": listing, "a.case.yaml": "program: a.bb2\nsteps: [exits: 0]" });
  expect(countsOf(project.test({ coverage: true, update: true }))).toEqual({ 2: 1, 3: 3, 4: 0, 6: 3, 7: 1, 8: 0 });
  expect(project.verify({ replay: true }).status).toBe("passed");
});

test("variants add up, by the lines on disk and less those that they edit, but not controls", () => {
  const yaml = `machine: zx81-16k
${STEPS}
variants:
  rewritten: { edit: { from: "60 STOP\\n70 CLS", to: "60 REM\\n70 STOP" } }
  moved: { edit: { from: 20 REM, to: "15 CLS\\n20 REM" } }
controls:
  on: { edit: { from: 60 STOP, to: 60 REM }, fails: { report: 7 } }`;
  const project = projectWith(SINCLAIR, yaml);
  const { table, lcov } = coverageOf([project.test({ coverage: true })]);
  expect(table).toMatch(/a\.bas +7\/9 +77% +7-9\n/);
  expect(lcov).toMatch(/^TN:\nSF:.*a\.bas\nDA:1,3\nDA:3,3\nDA:4,9\n.*LF:9\nLH:7\nend_of_record\n$/s);
});

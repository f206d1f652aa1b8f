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
  expect(table).toMatch(/a\.bas +7\/9 +7\/9 +77% +7-9\n/);
  expect(lcov).toMatch(/^TN:\nSF:.*a\.bas\nBRF:0\nBRH:0\nDA:1,3\nDA:3,3\nDA:4,9\n.*LF:9\nLH:7\nend_of_record\n$/s);
});

/** By line of the file, and then by statement. */
const statementsOf = ({ runs }) =>
  Object.fromEntries(
    runs[0].coverage.map(({ line, statements }) => [
      line,
      statements.map((each) => `${each.number}:${each.count}`).join(" "),
    ]),
  );

const SPECTRUM = `10 LET n=0: DATA 1: : LET a$="THEN :"
20 FOR i=1 TO 3: GO SUB 100: NEXT i: IF n=9 THEN CLS : CLS
30 IF n=3 THEN IF n=4 THEN CLS
40 FOR i=1 TO 0: CLS
50 NEXT i
60 STOP : CLS : REM : CLS
100 LET n=n+1: IF n>1 THEN RETURN
110 RETURN`;

test.for([
  "machine: spectrum-48k",
  "machine: spectrum-128k",
  `firmware: ${OPENSE}`,
  "autostart: 10",
  "machine: spectrum-128k\nautostart: 10",
])("statements are counted with %s, and the record is the same", (machine, { skip }) => {
  skip(machine.includes(OPENSE) && !existsSync(OPENSE));
  const project = projectWith(SPECTRUM, `${machine}\nsteps: [until: vars.n == 3, report: { code: 9 }]`);
  const result = project.test({ coverage: true, update: true });
  expect(statementsOf(result)).toEqual({
    1: "1:1 4:1",
    2: "1:1 2:3 3:3 4:1 5:0 6:0",
    3: "1:1 2:1 3:0",
    4: "1:1 2:0",
    5: "1:0",
    6: "1:1 2:0",
    7: "1:3 2:3 3:2",
    8: "1:1",
  });
  expect(coverageOf([result]).table).toMatch(
    /7\/8 +14\/20 +70% +2 \(statements 5-6\), 3 \(statement 3\), 4 \(statement 2\), 5, 6 \(statement 2\)\n/,
  );
  expect(project.verify({ replay: true }).status).toBe("passed");
});

test("a 128K's statements are counted in its 48K interpreter too", () => {
  const yaml = `machine: spectrum-128k
steps: [report: { code: 0 }, wait: 60, type: "GO TO 20\\n", until: peek(50000) == 7]`;
  const result = projectWith("10 SPECTRUM\n15 STOP\n20 POKE 50000,7: IF 0 THEN CLS", yaml).test({ coverage: true });
  expect(result.status).toBe("passed");
  expect(statementsOf(result)[3]).toBe("1:1 2:1 3:0");
});

test.each(["", "autostart: 10"])("a ZX81's statements are counted, but not what is typed (%s)", (start) => {
  const listing = "10 IF 1 THEN INPUT N\n20 FOR I=1 TO 3\n30 IF I>1 THEN IF I>N THEN CLS\n40 NEXT I\n50 IF 0 THEN CLS";
  const steps = 'steps: [type: "7\\n", report: { code: 0 }, type: "IF 1 THEN CLS\\n", wait: 20]';
  const project = projectWith(listing, `machine: zx81-16k\n${start}\n${steps}`);
  const result = project.test({ coverage: true, update: true });
  expect(statementsOf(result)).toEqual({ 1: "1:1 2:1", 2: "1:1", 3: "1:3 2:2 3:0", 4: "1:3", 5: "1:1 2:0" });
  expect(project.verify({ replay: true }).status).toBe("passed");
});

test("Blitz's statements are counted, and are lcov's branches", () => {
  const listing = `For i=1 To 3 : If i>5 Then a=1 : a=2 Else b+1
Next : #k=2 : Select b : Case 3 : c=1 : Case 4 : c=2 : End Select
End
a=3 : a=4`;
  const project = new Project({ "a.bb2": listing, "a.case.yaml": "program: a.bb2\nsteps: [exits: 0]" });
  const result = project.test({ coverage: true });
  expect(statementsOf(result)).toEqual({
    1: "1:1 2:3 3:0 4:0 5:3",
    2: "1:3 3:1 4:1 5:1 6:0 7:0 8:1",
    3: "1:1",
    4: "1:0 2:0",
  });
  const { table, lcov } = coverageOf([result]);
  expect(table).toMatch(/3\/4 +9\/15 +60% +1 \(statements 3-4\), 2 \(statements 6-7\), 4\n/);
  expect(lcov).toContain("BRDA:1,0,0,1\nBRDA:1,0,1,3\nBRDA:1,0,2,0\nBRDA:1,0,3,0\nBRDA:1,0,4,3\nBRDA:2,0,0,3\n");
  expect(lcov).toContain("BRDA:2,0,6,1\nBRDA:4,0,0,-\nBRDA:4,0,1,-\nBRF:14\nBRH:8\nDA:1,3\n");
});

test("a variant's statements add up, unless it edits any row of their line", () => {
  const yaml = `load: instant
steps: [report: { code: 0 }]
variants:
  set: { edit: { from: a=0, to: a=1 } }
  second-row: { edit: { from: a=2, to: a=0 } }`;
  const listing = "10 LET a=0\n20 IF a=1 THEN CLS\n30 CLS : \\\nIF a=2 THEN CLS";
  expect(coverageOf([projectWith(listing, yaml).test({ coverage: true })]).table).toMatch(
    /3\/3 +5\/6 +83% +3 \(statement 3\)\n/,
  );
});

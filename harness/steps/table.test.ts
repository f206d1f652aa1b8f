import { describe, expect, test } from "vitest";
import { projectWith, verdict } from "../../tests/support/project.ts";

/** Doubles each of c bytes. */
const doubler = (count = 1) => `
10 CLEAR 49999: LET c=${count}: POKE 50020,165
20 POKE 50021,202
30 IF NOT PEEK 50120 THEN GO TO 30
40 POKE 50120,0
50 FOR i=0 TO c-1: LET x=PEEK (50100+i): POKE 50000+2*i,2*x-256*(x>127): POKE 50001+2*i,x>127: NEXT i
60 GO TO 20
`;
const ORACLE = { "o.ts": "export const double = ({ x }: { x: number }) => ({ y: 2 * x });" };

function table(xs, { count, input = true } = {}) {
  const records = (stride) => (count ? `, records: { count: ${count}, stride: ${stride} }` : "");
  return `
oracle: o.ts
observer: { at: 50000, guards: { 20: 165 }, complete: { 21: 202 }, fields: { y: { offset: 0, type: u16 } }${records(2)} }
table:
  ${input ? `input: { at: 50100, ready: { 20: 1 }, fields: { x: { offset: 0, type: u8 } }${records(1)} }` : ""}
  expect: double
  within: 100
  rows: [${xs.map((x) => `{ x: ${x} }`)}]
`;
}

test.each([
  [[1, 5], "row 2.x is 2, but the case now has 5"],
  [[1, 2, 3], 'row 3 is nothing, but the case now has {"x":3}'],
  [[1], 'row 2 is {"x":2}, but the case now has nothing'],
])("verify blames rows that have become %j, and not the program", (xs, message) => {
  const project = projectWith(doubler(), table([1, 2]), ORACLE);
  project.test({ update: true });
  project.write("a.case.yaml", `program: a.bas\n${table(xs)}`);
  expect(project.verify().runs[0].finding.message).toContain(message);
});

describe("the handshake", () => {
  test("passes for a guest that answers every row", () => {
    expect(verdict(doubler(), table([0, 1, 200, 255]), ORACLE)).toBe("passed");
  });

  test("fills the output with junk, so that the last row's answer or a zero in memory is not taken for this one's", () => {
    const lazy = doubler().replace("50 FOR", "50 IF PEEK 50100=3 THEN FOR");
    expect(verdict(lazy, table([0, 3]), ORACLE)).toMatchObject({
      rows: [1],
      details: [expect.stringContaining("did not write y")],
    });
    const once = `${doubler()}55 LET c=0`;
    expect(verdict(once, table([3, 3]), ORACLE).rows).toEqual([2]);
  });

  test("chooses junk that is not the answer, in any byte", () => {
    const oracle = { "o.ts": "export const double = () => ({ y: 0xa5a5 });" };
    expect(verdict(doubler(0), table([1]), oracle).rows).toEqual([1]);
    expect(verdict(`${doubler(0)}55 POKE 50000,165`, table([1]), oracle).rows).toEqual([1]);
  });

  test("waits for the guest to be ready before the first row", () => {
    expect(verdict(`5 PAUSE 50: POKE 50100,0: POKE 50120,0${doubler()}`, table([7]), ORACLE)).toBe("passed");
  });

  test("clears the marker, so that a guest which hangs on a row has not completed it", () => {
    const finding = verdict(`${doubler()}55 IF x=2 THEN GO TO 55`, table([1, 2]), ORACLE);
    expect(finding).toMatchObject({ kind: "timeout", message: expect.stringContaining("row 2 never completed") });
  });

  test("needs the guest to take the row", () => {
    const finding = verdict(doubler().replace("40 POKE 50120,0", ""), table([1]), ORACLE);
    expect(finding).toMatchObject({ kind: "timeout", details: ["the guest never cleared `ready`"] });
  });

  test("checks the guards after every row", () => {
    expect(verdict(`${doubler()}55 POKE 50020,165-(x=2)`, table([1, 2, 3]), ORACLE).kind).toBe("guard");
  });

  test("sends records in batches, and repeats the last row to fill a short one", () => {
    const yaml = `${table([1, 2, 3, 4, 9], { count: 3 })}steps: [table: here, expect: peek(50102) == 9]`;
    expect(verdict(doubler(3), yaml, ORACLE)).toBe("passed");
    expect(verdict(doubler(2), yaml, ORACLE).rows).toEqual([3]);
  });
});

test("with no input, the guest's own records are read once", () => {
  const listing = (last) =>
    `10 POKE 50000,2: POKE 50002,4: POKE 50004,${last}: POKE 50020,165: POKE 50021,202: PAUSE 0`;
  const yaml = `${table([1, 2, 3], { count: 3, input: false })}steps: [wait: 50]`;
  expect(verdict(listing(6), yaml, ORACLE)).toBe("passed");
  expect(verdict(listing(7), yaml, ORACLE)).toMatchObject({
    rows: [3],
    details: ["row 3 (x 3): y: expected 6, observed 7"],
  });
});

test.each([
  ["() => ({})", "for row 1, returned no fields"],
  ["({ x }) => (x > 1 ? { z: 1 } : { y: 2 })", 'for row 2, returned the unknown field "z"'],
  ["() => ({ y: NaN })", "not a whole number"],
])("an oracle %s is an error", (oracle, message) => {
  const finding = verdict(doubler(), table([1, 2]), { "o.ts": `export const double = ${oracle};` });
  expect(finding).toMatchObject({ kind: "error", message: expect.stringContaining(message) });
});

test.each([
  ["IF x>1 THEN POKE 50000,0", [2, 3], "caught"],
  ["IF x>1 THEN POKE 50000,0", [2], "misplaced"],
  ["IF x=2 THEN POKE 50000,0", [2, 3], "misplaced"],
  ["POKE 50000,2: IF x=3 THEN STOP", [2], "misplaced"],
  ["POKE 50000,2: IF x=3 THEN STOP", [2, 3], "misplaced"],
])("the control %s, which must fail rows %j, is %s", (line, rows, outcome) => {
  const control = `controls: { c: { edit: { from: REM, to: "${line}" }, fails: { rows: [${rows}] } } }`;
  expect(projectWith(`${doubler()}55 REM`, table([1, 2, 3]) + control, ORACLE).test().runs[1].outcome).toBe(outcome);
});

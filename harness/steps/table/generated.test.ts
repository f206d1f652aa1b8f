import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { projectWith, verdict } from "../../../tests/support/project.ts";
import { caseFolder } from "../../evidence/folders.ts";
import { digestOfRows } from "../../generate/domain.ts";
import { generateRows } from "../../generate/rows.ts";
import { shrink } from "../../generate/shrink.ts";

const WORDS = { ranges: ["previous", "now", "duration"].map((name) => ({ name, min: 0, max: 65535 })), related: [] };
const expiresExactly = ({ previous, now, duration }) => duration > 0 && ((now - previous) & 0xffff) === duration;

describe("the generator", () => {
  test("gives the rows that stored evidence has a digest of", () => {
    expect(digestOfRows(generateRows(WORDS, 2000, 1))).toBe(
      "6d0a739552226f128943e203222c7e40026c86cffe7a4c1ff648e55158d5498a",
    );
  });

  test.each([2, 3, 4])("relates fields unasked, and a failure shrinks along the relation (seed %i)", (seed) => {
    const exact = generateRows(WORDS, 300, seed).filter(expiresExactly);
    expect(exact.some(({ previous, now }) => now < previous)).toBe(true);
    for (const row of exact)
      expect(shrink(WORDS, row, (rows) => rows.find(expiresExactly))).toEqual({ previous: 0, now: 1, duration: 1 });
  });

  test("keeps to a range, and comes to its ends", () => {
    const values = generateRows({ ranges: [{ name: "x", min: -1000, max: -300 }], related: [] }, 200, 1).map(
      (r) => r.x,
    );
    expect([Math.min(...values), Math.max(...values)]).toEqual([-1000, -300]);
  });
});

/** Gives the larger of each of c pairs of bytes. `fault` may change z. */
const larger = (fault = "REM", count = 1) => `
10 CLEAR 49999: LET n=0: POKE 50020,165
20 POKE 50021,202
30 IF NOT PEEK 50120 THEN GO TO 30
40 POKE 50120,0: FOR i=0 TO ${count - 1}
50 LET x=PEEK (50100+2*i): LET y=PEEK (50101+2*i): LET z=x: LET n=n+1: IF y>x THEN LET z=y
60 ${fault}
70 POKE 50000+i,z: NEXT i: GO TO 20
`;
const ORACLE = { "o.ts": "export const larger = ({ x, y }) => ({ z: Math.max(x, y) });" };

const table = (generate = "count: 30", count = 1) => `
load: instant
oracle: o.ts
observer:
  { at: 50000, guards: { 20: 165 }, complete: { 21: 202 }, fields: { z: { offset: 0, type: u8 } }, records: { count: ${count}, stride: 1 } }
table:
  input:
    at: 50100
    ready: { 20: 1 }
    records: { count: ${count}, stride: 2 }
    fields: { x: { offset: 0, type: u8 }, y: { offset: 1, type: u8 } }
  expect: larger
  within: 50
  generate: { ${generate} }
`;

describe("a failing row", () => {
  test.each([
    ["IF x>99 AND y>6 THEN LET z=0", 1, "mismatch"],
    ["IF x>99 AND y>6 THEN LET z=0", 4, "mismatch"],
    ["IF x>99 AND y>6 THEN LET z=1/0", 4, "report"],
    ["IF x>99 AND y>6 THEN GO TO 60", 1, "timeout"],
  ])("of %s, in batches of %i, shrinks to the least", (fault, count, kind) => {
    const finding = verdict(larger(fault, count), table("count: 30", count), ORACLE);
    expect(finding.kind).toBe(kind);
    expect(finding.details.at(-1)).toBe("- { x: 100, y: 7 }");
  });

  test("is found by `related`, and shrinks within `where`", () => {
    const generate = 'count: 30, related: { y: "3 * x + 5" }, where: x >= 20, ranges: { x: { max: 80 } }';
    const finding = verdict(larger("IF y=3*x+5 THEN LET z=0"), table(generate), ORACLE);
    expect(finding.details.at(-1)).toBe("- { x: 20, y: 65 }");
  });

  test("is not shrunk if it needs the rows before it", () => {
    const finding = verdict(larger("IF n=5 THEN LET z=ABS (z-1)"), table(), ORACLE);
    expect(finding.details).toEqual([expect.stringMatching(/^row 5 /), expect.stringContaining("not been shrunk")]);
  });
});

test("evidence keeps a summary, which verify checks against the seed and the oracle", () => {
  const control = (name, to) => `  ${name}: { edit: { from: REM, to: "${to}" }, fails: { generated: true } }\n`;
  const controls = control("shrunk", "IF x=y THEN LET z=1") + control("late", "IF n=5 THEN LET z=ABS (z-1)");
  const project = projectWith(larger(), `${table()}controls:\n${controls}`, ORACLE);
  expect(project.test({ update: true }).status).toBe("passed");
  expect(project.verify({ replay: true }).status).toBe("passed");
  const complaintAfter = (file, from, to) => {
    const original = project.read(file);
    project.edit(file, from, to);
    const { runs } = project.verify();
    project.write(file, original);
    return runs.find(({ outcome }) => outcome === "rejected").finding.message;
  };
  const evidence = (run) =>
    relative(
      project.folder,
      join(caseFolder(project.path("evidence"), project.path("a.case.yaml")), run, "record.json"),
    );
  expect(JSON.parse(project.read(evidence("base"))).steps[0].samples).toHaveLength(1);
  expect(complaintAfter("a.case.yaml", "count: 30", "count: 30, seed: 2")).toContain("generate.seed");
  expect(complaintAfter("a.case.yaml", "count: 30", "count: 30, where: x > 9")).toContain("generate.rows");
  expect(complaintAfter("o.ts", "Math.max", "Math.min")).toContain("generated.answers");
  expect(complaintAfter(evidence("base"), '"held": 30', '"held": 31')).toContain("generated.held");
  expect(complaintAfter(evidence("base"), '"held": 30', '"held": 29')).toContain("never completed");
  expect(complaintAfter(evidence("control-shrunk"), '"shrunk": {"x": 0', '"shrunk": {"x": 1')).toContain("held when");
});

test.each([
  ["count: 100001", "from 1 to 100000"],
  ["ranges: { q: { max: 1 } }", 'the input has no field "q"'],
  ["ranges: { x: { max: 256 } }", "0 to 256 is not a range within 0 to 255"],
  ["where: x > 255", "let through only 0 of"],
  ["where: peek(1) > x", "can use only the row and params"],
  ["related: { x: 5 / y }", "for the row { x:"],
])("generate: { %s } is refused", (generate, message) => {
  expect(verdict(larger(), table(generate), ORACLE)).toContain(message);
});

/** Oracles that read the guest, and that judge its screen, variables, memory and pixels. */

import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { COUNTER, OBSERVER, projectWith, verdict } from "../../tests/support/project.ts";

const LISTING = `10 LET s=7: LET k$="hi": DIM a(2,2): LET a(2,1)=9: POKE 40000,200: POKE 40001,3
20 PRINT "SCORE 7": PLOT 0,0: PAUSE 0`;
const oracle = (body) => ({ "o.ts": `let kept: any; export function rule({ guest, width, height }: any) { ${body} }` });
const withStep = (step, more = "") => `oracle: o.ts\nsteps: [{ wait: 20 }, { ${step} }]\n${more}`;
const explained = ({ kind, message, details }) => `${kind}: ${[message, ...details].join("\n")}`;

describe("a check", () => {
  const checked = (body) => verdict(LISTING, withStep("check: rule"), oracle(body));

  test.each([
    'return guest.variable("S") === 7 && guest.variable("a")[1][0] === 9 && guest.variable("k$") === "hi";',
    'return guest.peek(40000) === 200 && guest.read(40000, 2).join() === "200,3" && guest.text()[0] === "SCORE 7";',
    'return { screen: ["SCORE 7  ", ""], vars: { a: [[0, 0], [9, 0]] }, memory: [{ at: 40000, bytes: Uint8Array.of(200, 3) }] };',
    'guest.variable("a")[1][0] = 1; guest.read(40000, 1)[0] = 1; return { vars: { a: [[0, 0], [9, 0]] } };',
    'return { faults: guest.peek(40000) ? [] : ["no"] };',
  ])("holds, and holds again from its record: %s", (body) => {
    const project = projectWith(LISTING, withStep("check: rule"), oracle(body));
    expect([project.test({ update: true }).status, project.verify().status]).toEqual(["passed", "passed"]);
  });

  test.each([
    ['return { screen: { 0: "SCORE 8" } };', /^mismatch.*row 0, from column 6:.*"SCORE 8".*"SCORE 7"/s],
    ['return { screen: ["SCORE"] };', /^mismatch.*from column 6/s],
    ["return { vars: { a: [[0, 0], [8, 0]] } };", /^mismatch.*vars.a\[1\]\[0\]: expected 8, observed 9/s],
    ["return { vars: { a: [[0, 0]] } };", /^mismatch.*expected 1 elements, observed 2/s],
    ['return { vars: { s: "7" } };', /^mismatch.*expected "7", observed 7/s],
    ["return { vars: { z: 1 } };", /^mismatch.*does not exist/s],
    ["return { memory: [{ at: 40000, bytes: [200, 4] }] };", /^mismatch.*address 40001.*expected 4, observed 3/s],
    ['guest.text(); return { faults: ["rooms overlap"] };', /^mismatch.*rooms overlap/s],
    ["return true;", /^error.*checks nothing/],
    ["return false;", /^error.*checks nothing/],
    ["return { faults: [] };", /^error.*checks nothing/],
    ["return { screen: [] };", /^error.*must give rows/],
    ["return { screen: { 24: '' } };", /^error.*rows are 0 to 23/],
    ["return { screen: [undefined] };", /^error.*not text/],
    ["return { vars: {} };", /^error.*values by name/],
    ["return { vars: { z: undefined } };", /^error.*not a number/],
    ["return { memory: [{ at: 40000, bytes: [] }] };", /^error.*0 bytes/],
    ["return { memory: [{ at: 40000, bytes: [456] }] };", /^error.*0 to 255/],
    ["guest.text(); return { faults: undefined };", /^error.*list of sentences/],
    ['return guest.variable("z") !== 1;', /^error.*variable z, which does not exist/],
    ["try { guest.peek(65536); } catch {} return guest.peek(0) > 0;", /^error.*memory is 0 to 65535/],
    ['return guest.symbol("x") > 0;', /^error.*the symbol x, which does not exist/],
  ])("fails for %s", (body, expected) => {
    expect(explained(checked(body))).toMatch(expected);
  });

  test("cannot use the guest of an earlier step", () => {
    const yaml = "oracle: o.ts\nsteps: [{ check: rule }, { wait: 1 }, { check: rule }]";
    const finding = verdict(LISTING, yaml, oracle("kept ??= guest; guest.text(); return kept.peek(0) > 0;"));
    expect(finding.message).toContain("an earlier step");
  });

  test("takes the name of a sample as that sample", () => {
    const yaml = `oracle: o.ts${OBSERVER}steps: [{ sample: screen }, { check: rule }]`;
    expect(verdict(COUNTER, yaml, oracle("return { screen: { n: 0 } };"))).toBe("passed");
  });
});

describe("a screenshot's oracle", () => {
  const STEP = "screenshot: { name: dot, oracle: rule }";
  const DOT = "return (x, y) => (y !== 223 ? undefined : x === 48 && guest.peek(40000) ? 0 : 0xd7d7d7);";

  test("catches a control, and its evidence verifies", () => {
    const control = "controls: { c: { edit: { from: 'PLOT 0', to: 'PLOT 1' }, fails: { step: dot } } }";
    const project = projectWith(LISTING, withStep(STEP, control), oracle(DOT));
    expect(project.test({ update: true }).runs).toMatchObject([
      { outcome: "passed" },
      { outcome: "caught", finding: { expected: "#000000", observed: "#d7d7d7" } },
    ]);
    expect(project.verify({ replay: true }).status).toBe("passed");
    project.edit("a.bas", "SCORE", "SCORN");
    expect(project.test().runs[0].finding.message).toMatch(/^the picture "dot" differs/);
  });

  test("is not overruled by --update, and its difference is drawn", () => {
    const project = projectWith(LISTING, withStep(STEP), oracle(DOT.replace("48", "49")));
    const { finding } = project.test({ update: true }).runs[0];
    expect(finding.message).toContain("differs in 2 pixels, the first at (48, 223)");
    expect([finding.images.filter(existsSync).length, existsSync(project.path("evidence"))]).toEqual([3, false]);
  });

  test.each([
    ["return () => undefined;", "checks nothing"],
    ["return true;", "must give a function"],
    ["return () => null;", "neither 0xRRGGBB nor undefined"],
    ["return () => -1;", "neither 0xRRGGBB nor undefined"],
    ["return () => { throw new Error('oops'); };", "threw: oops"],
  ])("is an error for %s", (body, message) => {
    expect(verdict(LISTING, withStep(STEP), oracle(body))).toMatchObject({
      kind: "error",
      message: expect.stringContaining(message),
    });
  });
});

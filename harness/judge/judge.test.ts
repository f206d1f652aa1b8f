/** Each test here is a guest or a case that would pass, wrongly, without the rule that it names. */

import { existsSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { COUNTER, OBSERVER, projectWith, verdict } from "../../tests/support/project.ts";

const steps = (...lines) => `steps:\n${lines.map((line) => `  - ${line}\n`).join("")}`;
const observing = (listing, ...lines) => verdict(listing, OBSERVER + steps(...lines));
const failure = (kind, message = "") => ({ kind, message: expect.stringContaining(message) });

/** Completes a few observations, and then hangs with its marker set. */
const HANGS = `${COUNTER}110 IF p=4 THEN GO TO 110`;

describe("frames", () => {
  test("count from the start of the program, not from power-on or the tape", () => {
    const listing = "10 POKE 23672,0: POKE 40000,1\n20 GO TO 20";
    expect(verdict(listing, steps("expect: peek(40000) == 0", "wait: 3", "expect: peek(40000) == 1"))).toBe("passed");
  });

  test("seconds are emulated seconds, and frames pass while the CPU is halted or has interrupts off", () => {
    const [run] = projectWith("10 BEEP 1,0: PAUSE 0", steps("wait: 60s", "expect: regs.pc < 16384")).test().runs;
    expect(run).toMatchObject({ outcome: "passed", frames: 3005 });
  });

  test.each(["sample: s", "until: n == 9", "screen: nowhere", "report: 9", "press: { key: A, until: n == 9 }"])(
    "%s has a default within",
    (step) => {
      const silent = step.startsWith("sample") ? "10 GO TO 10" : COUNTER;
      expect(observing(silent, step, "expect: peek(0) == 243").frame).toBeOneOf([1000, 1001, 1002, 1003, 1004, 1005]);
    },
  );
});

describe("a fresh observation", () => {
  test("passes for a live guest", () => {
    const all = [
      "sample: a",
      "press: { key: SPACE, hold: 10, gap: 10 }",
      "until: n == 1",
      "always: { that: n == 1, for: 50 }",
      "sample: b",
    ];
    expect(observing(COUNTER, ...all, "expect: b.n == a.n + 1 && b.passes > a.passes")).toBe("passed");
  });

  test.each([
    "sample: s",
    "until: n == 0",
    "always: { that: n == 0, for: 20 }",
    "always: { that: vars.n == 0, for: 20 }",
  ])("is not a marker left set by a hung guest: %s", (step) => {
    expect(observing(HANGS, "wait: 100", "expect: peek(50004) == 202", step)).toMatchObject({
      ...failure("timeout", "never completed"),
      line: 11,
    });
  });

  test("is not a marker left set by a stopped guest, and the failure says where it stopped", () => {
    const finding = observing(`${COUNTER}125 STOP`, "wait: 50", "sample: s", "expect: n == 0");
    expect(finding).toMatchObject(failure("timeout"));
    expect(finding.details.join()).toMatch(/9 STOP statement, 125:1 \(.*a\.bas:7\)/);
  });

  test("is needed to the end of an always", () => {
    expect(observing(HANGS, "always: { that: n == 0, for: 200 }")).toMatchObject(failure("timeout"));
  });

  test("is taken only at a frame boundary, so a marker that is set and cleared within a frame is not one", () => {
    const listing = "10 POKE 50002,165: POKE 50003,90\n20 PAUSE 1: POKE 50004,202: POKE 50004,0: GO TO 20";
    expect(observing(listing, "sample: s", "expect: n == 0")).toMatchObject(failure("timeout"));
  });

  test("needs every byte of the marker", () => {
    const yaml = OBSERVER.replace("4: [202]", "4: [202, 1]") + steps("sample: s", "expect: n == 0");
    expect(verdict(COUNTER, yaml)).toMatchObject(failure("timeout"));
  });

  test("is not asked of a block that is written once, but its marker still is", () => {
    const yaml = `${OBSERVER}  once: true\n${steps("report: 9", "sample: s", "expect: passes == 1", "always: { that: n == 0, for: 5 }")}`;
    expect(verdict(`${COUNTER}125 STOP`, yaml)).toBe("passed");
    expect(verdict(`${COUNTER}110 STOP`, yaml)).toMatchObject(failure("timeout"));
  });

  test.each(["sample: s", "until: n == 0", "always: { that: n == 0, for: 20 }"])(
    "has its guards checked by %s",
    (step) => {
      expect(observing(`${COUNTER}110 POKE 50003,91`, step, "expect: n == 0")).toMatchObject({
        ...failure("guard", "address 50002"),
        expected: "165, 90",
        observed: "165, 91",
      });
    },
  );

  test("has typed fields and guards, in either byte order", () => {
    const yaml = `
observer:
  at: $C350
  guards: { 0: { u32be: 0x01FF0280 } }
  complete: { 8: { u16: 258 } }
  once: true
  fields: { a: { offset: 4, type: i8 }, b: { offset: 4, type: u16 }, c: { offset: 4, type: i16be }, d: { offset: 4, type: i32 }, e: { offset: 4, type: u32 } }
`;
    const listing = "10 FOR a=50000 TO 50009: READ b: POKE a,b: NEXT a: DATA 1,255,2,128,254,1,0,128,2,1";
    expect(
      verdict(
        listing,
        yaml + steps("sample: s", "expect: '[a, b, c, d, e] == [-2, 510, -511, -2147483138, 2147484158]'"),
      ),
    ).toBe("passed");
  });

  describe("found by scan", () => {
    const yaml =
      OBSERVER.replace("50000", "scan") + steps("press: { key: SPACE, hold: 30 }", "sample: s", "expect: n == 1");

    test("is not a copy of the guards without the marker", () => {
      expect(verdict(`${COUNTER}5 POKE 30002,165: POKE 30003,90`, yaml)).toBe("passed");
    });

    test("is refused when there are several, or none", () => {
      const twice = `${COUNTER}5 POKE 30002,165: POKE 30003,90: POKE 30004,202`.replace("POKE 50004,0: ", "");
      expect(verdict(twice, yaml)).toMatchObject(failure("error", "2 places: 30000, 50000"));
      expect(verdict("10 GO TO 10", yaml).details).toEqual([expect.stringContaining("scan found no place")]);
    });
  });
});

describe("until and always", () => {
  const RISES = `${COUNTER}110 IF p=40 THEN LET n=1`;

  test("until fails when its condition comes early, or late", () => {
    expect(observing(RISES, "until: { that: n == 1, after: 50, within: 150 }")).toBe("passed");
    expect(observing(RISES, "until: { that: n == 1, after: 150, within: 300 }")).toMatchObject(
      failure("mismatch", "too early"),
    );
    expect(observing(RISES, "until: { that: n == 1, within: 50 }")).toMatchObject(failure("unmet", "still false"));
  });

  test("until does not take an observation that completes after its deadline", () => {
    expect(
      observing(`${COUNTER}110 IF p=2 THEN PAUSE 100: LET n=1`, "until: { that: n == 1, within: 50 }"),
    ).toMatchObject(failure("unmet", "too late"));
  });

  test("always sees a value that is wrong for one observation only", () => {
    expect(observing(`${COUNTER}110 LET n=p=9`, "always: { that: n == 0, for: 100 }")).toMatchObject(
      failure("mismatch"),
    );
  });

  test("with no observer they look at every frame, and until waits for a variable to exist", () => {
    const listing = "10 PAUSE 20: LET a=1: PAUSE 20: POKE 40000,1: PAUSE 1: POKE 40000,0: PAUSE 0";
    expect(verdict(listing, steps("until: vars.a == 1", "always: { that: peek(40000) == 0, for: 50 }"))).toMatchObject(
      failure("mismatch"),
    );
    expect(verdict(listing, steps("until: vars.b == 1"))).toMatchObject(failure("unmet", "vars.b does not exist"));
  });
});

describe("keys", () => {
  test("the default press is registered exactly once, each time", () => {
    const yaml = steps(
      "wait: 10",
      "press: 1",
      "press: 1",
      "press: 1",
      "press: SYMBOL+K",
      "press: ENTER",
      "until: vars['a$'] == '111+'",
    );
    expect(verdict("10 INPUT a$: PAUSE 0", yaml)).toBe("passed");
  });

  test("a press can be held until a slow loop has seen it", () => {
    const slow = `${COUNTER}110 FOR i=1 TO 100: NEXT i`;
    expect(
      observing(slow, "sample: s", "wait: 5", "press: { key: SPACE, hold: 4 }", "until: { that: n == 1, within: 100 }"),
    ).toMatchObject(failure("unmet"));
    expect(observing(slow, "sample: s", "wait: 5", "press: { key: SPACE, until: n == 1 }")).toBe("passed");
  });

  test("a key stays down from down to up, across other presses", () => {
    const yaml = steps(
      "wait: 10",
      "down: CAPS",
      "press: { key: A, hold: 10 }",
      "up: CAPS",
      "press: { key: A, hold: 10 }",
      "screen: Aa",
    );
    expect(verdict("10 PAUSE 0: PRINT CHR$ PEEK 23560;: GO TO 10", yaml)).toBe("passed");
  });

  test("keys and typed text are read as their source text", () => {
    const yaml = steps(
      "type: 007",
      "type: 1e3",
      "type: null",
      "type: 1.50",
      "press: ENTER",
      `until: vars["a$"] == "0071e3null1.50"`,
    );
    expect(verdict("10 INPUT a$: PAUSE 0", yaml)).toBe("passed");
  });
});

describe("expressions", () => {
  const listing = '10 LET i=7: LET f=2.5: LET k$="hi": DIM a(3): LET a(2)=9: POKE 40000,200: PAUSE 0';
  const check = (expression) =>
    verdict(listing, `params: { limit: 3, label: "007" }\n${steps("wait: 20", `expect: |-\n      ${expression}`)}`);

  test.each([
    "vars.I / 2 == 3 && vars.f * 2 == 5 && vars.f > 2 && vars.f + vars.i == 9.5",
    'vars["K$"] == "hi" && vars["a(2)"] == 9 && vars.a == [0, 9, 0] && vars.a.all(x, x < 10)',
    "vars.i * 1.5 == 10.5 && vars.i / 7.0 == 1 && 1 == peek(40000) / 200.0 && peek(40000) / 3.0 != 66",
    "(vars.i == 7 || vars.missing == 1) && (vars.missing == 1 || vars.i == 7)",
    "mod(3 - vars.i, 10) == 6 && abs(3 - vars.i) == 4",
    "bitAnd(peek(40000), 0x0f) == 8 && bitOr(vars.i, 8) == 15 && bitXor(vars.i, 1) == 6 && bit(peek(40000), 7) == 1",
    "shiftLeft(vars.i, 2) == 28 && shiftRight(peek(40000), 3) == 25",
    'regs.IY == 23610 && (limit) == (params.limit) && label == "007"',
  ])("%s", (expression) => {
    expect(check(expression)).toBe("passed");
    expect(check(`!(${expression})`)).toMatchObject(failure("mismatch"));
  });

  test.each([
    ["vars.i", "gave 7, where true or false is needed"],
    ["vars.missing != 1", "vars.missing does not exist"],
    ["peek(65536) != 1", "outside memory"],
    ["peek(0) / (vars.i - 7) != 1", "division by zero"],
  ])("%s is an error, never a pass", (expression, message) => {
    expect(check(expression)).toMatchObject(failure("error", message));
  });

  test("a failure gives the place, both sides, the values, the frame and the screen", () => {
    expect(
      observing(COUNTER, "sample: n", "wait: 9", "expect: ((n + 1) * 2 == n.passes - (3 - peek(50002)))"),
    ).toMatchObject({
      file: expect.stringContaining("a.case.yaml"),
      line: 11,
      frame: expect.any(Number),
      expected: "163",
      observed: "2",
      details: ["n = 0", "n.passes = 1", "peek(50002) = 165"],
      screen: expect.arrayContaining(["N 0"]),
    });
  });
});

describe("the screen", () => {
  const shows = (printed, step) =>
    verdict(`10 PRINT "${printed}": PAUSE 0`, steps("wait: 10", `screen: { ${step}, within: 5 }`));

  test.each([
    ["TURN 10", "TURN 1"],
    ["RETURN 1", "TURN 1"],
    ["TURN 1.5", "TURN 1"],
    ["X -5", "5"],
    ["SCORE-5", "5"],
    ["0.5", "5"],
    ["turn", "TURN"],
    ["abc", "a.c"],
  ])("%s does not show %s", (printed, words) => {
    expect(shows(printed, `shows: "${words}"`)).toMatchObject(failure("unmet"));
    expect(shows(printed, `hides: "${words}"`)).toBe("passed");
  });

  test.each([
    ["SCORE:10.", "10"],
    ["3-5", "5"],
    ["(a+b)", "a+b"],
    [`${" ".repeat(26)}GAME OVER`, "GAME OVER"],
  ])("%s shows %s", (printed, words) => {
    expect(shows(printed, `shows: "${words}"`)).toBe("passed");
    expect(shows(printed, `hides: "${words}"`)).toMatchObject(failure("unmet", "still showed"));
  });

  test("part of a number that runs on to the next row is not shown", () => {
    const wrapped = `${" ".repeat(25)}SCORE 100`;
    expect(["SCORE 1", "00", "SCORE 100"].map((words) => shows(wrapped, `shows: ${words}`).kind)).toEqual([
      "unmet",
      "unmet",
      undefined,
    ]);
  });

  test("row looks at that row alone", () => {
    expect([shows("HI", "shows: HI, row: 0"), shows("HI", "shows: HI, row: 1").kind]).toEqual(["passed", "unmet"]);
  });
});

describe("pictures", () => {
  const listing = '10 PRINT BRIGHT 0;INK 1;"."\n20 PAUSE 0';
  const yaml = steps("wait: 10", "screenshot: dot");

  test("a missing PNG fails, and nothing but --update writes one", () => {
    const project = projectWith(listing, yaml);
    expect(project.test().runs[0].finding).toMatchObject(failure("error", "--update"));
    expect(existsSync(project.path("evidence"))).toBe(false);
    expect([project.test({ update: true }).status, project.test().status]).toEqual(["passed", "passed"]);
    project.write("evidence/a.case/base/dot.png", "rubbish");
    expect(project.test().runs[0].finding).toMatchObject(failure("error", "cannot be read as a picture"));
  });

  test("BRIGHT alone is a difference, and is drawn", () => {
    const project = projectWith(listing, yaml);
    project.test({ update: true });
    project.edit("a.bas", "BRIGHT 0", "BRIGHT 1");
    const { finding } = project.test().runs[0];
    expect(finding).toMatchObject(failure("mismatch", "differs in 64 pixels, the first at (48, 48)"));
    expect(finding.images.filter(existsSync).map((path) => path.split(".").at(-2))).toEqual([
      "actual",
      "expected",
      "difference",
    ]);
  });

  test("a variant has its own, and a control is compared with the base's, under --update too", () => {
    const edit = "edit: { from: INK 1, to: INK 2 }";
    const project = projectWith(
      listing,
      `${yaml}variants: { red: { ${edit} } }\ncontrols: { red: { ${edit}, fails: { step: dot } } }`,
    );
    for (const update of [true, false])
      expect(project.test({ update }).runs.map(({ outcome }) => outcome)).toEqual(["passed", "passed", "caught"]);
    rmSync(project.path("evidence/a.case/variant-red/dot.png"));
    expect(project.test().runs[1].outcome).toBe("failed");
  });
});

describe("reports and crashes", () => {
  const FAILS_ON_A_KEY = '10 PRINT "ready"\n# waits\n2070 PAUSE 0: POKE 1,999';

  test("an error that the case did not expect fails it, traced to its source", () => {
    expect(verdict(FAILS_ON_A_KEY, steps("screen: ready", "press: A", "screen: ready"))).toMatchObject({
      ...failure("report", "B Integer out of range, 2070:2"),
      source: { file: expect.stringContaining("a.bas"), line: 3 },
    });
  });

  test("a report step expects one, even if it came during the step before", () => {
    const ending = (report) => verdict(FAILS_ON_A_KEY, steps("screen: ready", "press: A", `report: ${report}`));
    expect(ending("{ code: b, line: 2070, statement: 2 }")).toBe("passed");
    for (const other of ["9", "{ code: B, line: 10 }", "{ code: B, statement: 1 }"])
      expect(ending(other)).toMatchObject(failure("report"));
  });

  test("a report from before a key was pressed is not that key's doing", () => {
    expect(verdict("10 STOP", steps("wait: 20", "press: Q", "report: 9"))).toMatchObject(failure("report"));
    expect(verdict("10 POKE 1,999", steps("wait: 20", "press: Q", "report: B"))).toMatchObject(failure("report"));
  });

  test("one report satisfies one step, and another ending does not satisfy it", () => {
    expect(verdict("10 STOP", steps("report: 9", "report: 9"))).toMatchObject(failure("timeout"));
    expect(verdict("10 CLS", steps("report: 9"))).toMatchObject({ kind: "mismatch", observed: "0 OK, 10:1" });
  });

  test.each([
    ["RANDOMIZE USR 0", "the machine reset"],
    ["POKE 40000,243: POKE 40001,118: RANDOMIZE USR 40000", "halted at address 40001"],
  ])("%s fails a case whose checks would hold", (crash, message) => {
    expect(verdict(`10 ${crash}`, steps("wait: 20", "screen: { hides: ERROR }"))).toMatchObject(
      failure("crash", message),
    );
  });
});

describe("check", () => {
  const checked = (body) =>
    verdict(
      COUNTER,
      `oracle: o.ts\nparams: { p: 2 }\n${OBSERVER}${steps("press: { key: SPACE, hold: 30 }", "sample: s", "check: rule")}`,
      {
        "o.ts": `export function rule({ samples, frames, inputs, params }: any): unknown { ${body} }`,
      },
    );

  test("an oracle can import other files, and Node's own modules", () => {
    const files = {
      "o.ts":
        'import assert from "node:assert";\nimport zero from "./zero.cjs";\nexport const rule = () => ({ s: { n: assert(1) ?? BigInt(zero) } });',
      "zero.cjs": "module.exports = 0;",
    };
    expect(verdict(COUNTER, `oracle: o.ts${OBSERVER}${steps("sample: s", "check: rule")}`, files)).toBe("passed");
  });

  test("gives the oracle the samples, the inputs and the params", () => {
    expect(
      checked(
        "return { s: { n: inputs.filter((i: any) => i.keys.length && i.frame < frames.s).length * params.p - samples.s.n } };",
      ),
    ).toBe("passed");
  });

  test.each([
    ["return { s: { n: 2 } };", "mismatch", "disagrees"],
    ["samples.s.n = 2; return { s: { n: 2 } };", "mismatch", "disagrees"],
    ["return false;", "mismatch", "returned false"],
    ["", "error", "returned no fields"],
    ["return {};", "error", "returned no fields"],
    ["return 1;", "error", "returned no fields"],
    ["return { s: {} };", "error", "returned no fields"],
    ["return { s: { m: 1 } };", "error", 'unknown field "m"'],
    ["return { t: { n: 1 } };", "error", 'unknown sample "t"'],
    ["return { s: { n: undefined } };", "error", "not a whole number"],
    ["return Promise.reject(1);", "error", "returned a promise"],
    ["throw new Error('oops');", "error", "threw: oops"],
  ])("fails for an oracle that says %j", (body, kind, message) => {
    expect(checked(body)).toMatchObject(failure(kind, message));
  });
});

describe("controls", () => {
  const PRESS = [
    "{ press: { key: SPACE, until: n == 1, within: 100 }, id: counts }",
    "wait: 20",
    "sample: s",
    "{ expect: n == 1, id: stays }",
  ];
  const outcome = (line, fails, yaml = OBSERVER + steps(...PRESS)) =>
    projectWith(
      `${COUNTER}110 REM spare`,
      `${yaml}controls: { c: { edit: { from: REM spare, to: '${line}' }, fails: ${fails} } }`,
    ).test();

  test.each([
    ["LET n=0", "{ step: counts }", "caught"],
    ["IF n AND NOT k THEN LET n=2", "{ step: stays }", "caught"],
    ["REM harmless", "{ step: counts }", "survived"],
    ["LET n=0", "{ step: stays }", "misplaced"],
    ["IF n AND NOT k THEN LET n=2", "{ step: counts }", "misplaced"],
    ["LET n", "{ step: counts }", "unbuildable"],
    ["LET n=0: IF p=3 THEN GO TO 110", "{ step: counts }", "misplaced"],
    ["LET n=0: IF p=3 THEN GO TO 110", "{ step: counts, timeout: true }", "caught"],
    ["POKE 50002,0", "{ step: counts }", "misplaced"],
    ["POKE 50002,0", "{ guard: true }", "caught"],
    ["POKE 50002,0", "{ timeout: true }", "misplaced"],
    ["POKE 1,999", "{ step: counts }", "misplaced"],
    ["POKE 1,999", "{ report: { code: B, line: 110 } }", "caught"],
    ["POKE 1,999", "{ report: 2 }", "misplaced"],
    ["RANDOMIZE USR 0", "{ step: counts }", "misplaced"],
    ["RANDOMIZE USR 0", "{ crash: true }", "caught"],
  ])("%s, which must fail %s, is %s", (line, fails, expected) => {
    const { status, runs } = outcome(line, fails);
    expect([status, runs[0].outcome, runs[1].outcome]).toEqual([
      expected === "caught" ? "passed" : "failed",
      "passed",
      expected,
    ]);
  });

  test("an error report catches nothing, even where a later step would have expected it", () => {
    const yaml = `${steps("{ screen: DONE, id: done }", "report: 2")}controls: { c: { edit: { from: '"GO"', to: go }, fails: { step: done } } }`;
    const { runs } = projectWith('10 PRINT "GO": PRINT "DONE": PRINT zz', yaml).test();
    expect(runs).toMatchObject([{ outcome: "passed" }, { outcome: "misplaced", finding: { kind: "report" } }]);
  });

  test("an error in an oracle catches nothing", () => {
    const project = projectWith(
      COUNTER,
      `oracle: o.ts\n${OBSERVER}${steps("sample: s", "check: rule")}controls: { c: { edit: { from: "n=0", to: "n=1" }, fails: { step: rule } } }`,
      {
        "o.ts": "export const rule = ({ samples }) => { if (samples.s.n) throw new Error('no'); return true; };",
      },
    );
    expect(project.test().runs[1]).toMatchObject({ outcome: "misplaced", finding: { kind: "error" } });
  });

  test("none is counted as caught when the unbroken program fails too", () => {
    const { runs } = outcome(
      "LET n=0",
      "{ step: never }",
      OBSERVER + steps("{ until: { that: n == 9, within: 20 }, id: never }"),
    );
    expect(runs.map((run) => run.outcome)).toEqual(["failed", "skipped"]);
  });

  test.each([
    ["variants: { v: { edit: { from: absent, to: x } } }", "matches no place"],
    ["variants: { v: { edit: { from: POKE 5000, to: POKE 5001 } } }", "matches several places"],
    ["variants: { v: { replace: { b.bas: a.bas } } }", "b.bas is not one file of the program"],
    ["controls: { c: { replace: { a.bas: gone.bas }, fails: { step: stays } } }", "there is no such file"],
  ])("%s fails its case", (change, message) => {
    const { status, runs } = projectWith(COUNTER, OBSERVER + steps(...PRESS) + change).test();
    expect([status, runs[1].finding.message]).toEqual(["failed", expect.stringContaining(message)]);
  });
});

test("a case that checks nothing fails", () => {
  expect(projectWith(COUNTER, OBSERVER + steps("sample: s", "press: A", "wait: 5")).test()).toMatchObject({
    status: "failed",
    problems: [expect.stringContaining("checks nothing")],
  });
});

test.each([
  ['vars["k$"] != five', "compares text with a number"],
  ["vars.n != thousand", "compares a number with text"],
  ['vars["k$"] != 1 + 1', "compares text with a number"],
  ["vars.a != 0", "a whole array"],
  ["0.5 != vars.a", "a whole array"],
])("%s does not hold merely because its sides are of two kinds", (expression, complaint) => {
  const yaml = `params: { five: 5, thousand: 1e3 }\nsteps: [wait: 5, expect: '${expression}']`;
  const found = verdict('10 LET k$="5": LET n=1000: DIM a(2)', yaml);
  expect(found.message ?? found).toContain(complaint);
});

/** `budget`, `repeat`, `always` at a place, and what `call` demands, on each CPU and in BASIC. */

import { describe, expect, test } from "vitest";
import { GAMES, M68000_GAME } from "../../tests/support/machine-code.ts";
import { caseOf, outcomeOf, outcomesOf } from "../../tests/support/verdicts.ts";
import { start } from "../library/index.ts";

/** The base run's outcome or its failure in words. A case that holds must also verify and replay. */
function outcomeIn(project) {
  const { status, runs, problems } = project.test({ update: true });
  if (status === "passed") expect(project.verify({ replay: true }).status).toBe("passed");
  const { outcome, finding } = runs[0] ?? {};
  return problems[0] ?? (finding ? [finding.message, finding.observed, ...finding.details].join("\n") : outcome);
}

describe.each(GAMES)("on the $cpu", ({ cpu, project, count }) => {
  const isZ80 = cpu === "Z80";
  const slow = isZ80 ? "ld b,100\n djnz $" : "moveq #99,d1\n dbf d1,*";
  const budget = (cycles, frames = 30) => `budget: { from: update, to: done, cycles: ${cycles}, for: ${frames} }`;

  test("a budget holds for every pass, and reports the worst", () => {
    expect(outcomeIn(project(budget(500, 15), slow))).toBe("passed");
    expect(outcomeIn(project(budget(500), slow))).toMatch(
      /ran past its budget\n1,\d{3}\nThat was the worst of (29|30)/,
    );
  });

  test.runIf(isZ80)("a budget is exact", () => {
    // CALL, LD A, CP, JR not taken, INC, LD and RET.
    const tstates = 17 + 13 + 7 + 7 + 4 + 13 + 10;
    const outcomes = [tstates, tstates - 1].map((cycles) => outcomeIn(project(`reach: done, ${budget(cycles, 10)}`)));
    expect(outcomes).toEqual(["passed", expect.stringContaining(`\n${tstates}\n`)]);
  });

  test("a budget fails with no pass, and with one that never ends", () => {
    expect(outcomeIn(project("budget: { from: unused, to: done, cycles: 99, for: 5 }"))).toContain("made no pass");
    const spin = isZ80 ? "in a,(254)\n jr fault" : "btst #6,$bfe001\n bra fault";
    expect(outcomeIn(project(budget(500), spin))).toContain("it had not ended");
  });

  test("always sees what is true for only a part of each frame", () => {
    const register = isZ80 ? "regs.a" : "regs.d0 % 256";
    const always = (at, frames) => `always: { at: ${at}, that: "${register} < 20", for: ${frames} }`;
    expect(outcomeIn(project(always("done", 10)))).toBe("passed");
    expect(outcomeIn(project(always("done", 30)))).toContain("was false after");
    expect(outcomeIn(project(always("unused", 10)))).toContain("did not come to address");
  });

  test("a call gives its result and its time, and the program goes on", () => {
    const [name, cycles] = isZ80 ? ["a", 14] : ["d0", 20];
    const steps = `wait: 3, set: { regs.${name}: 21 }, call: twice, expect: "regs.${name} == 42 && cycles >= ${cycles}"`;
    expect(outcomeIn(project(`${steps}, until: ${count} == 20`))).toBe("passed");
  });

  test("a call must preserve what it says, even a register that was clear", () => {
    const [fault, cleared, other] = isZ80 ? ["ld b,0", "bc", "de"] : ["moveq #0,d4", "d4", "d5-d7/a2"];
    expect(outcomeIn(project(`call: { at: fault, preserves: ${other} }`, fault))).toBe("passed");
    expect(outcomeIn(project(`call: { at: fault, preserves: ${cleared} }`, fault))).toContain(
      `did not preserve ${cleared}`,
    );
  });

  test("a call that comes back with the stack moved fails", () => {
    const fault = isZ80 ? "pop hl\n push de\n jp (hl)" : "move.l (sp)+,a0\n clr.w -(sp)\n jmp (a0)";
    expect(outcomeIn(project("call: { at: fault, cycles: 999 }", fault))).toContain(
      "stack out of balance, with 2 bytes too many",
    );
  });
});

test("an Amiga is stopped at a line of source, where the beam and the chips can be read", () => {
  const checks = 'expect: "regs.pc == symbols.step && beam.vpos < 3 && custom.intenar < 0x4000"';
  expect(outcomeIn(M68000_GAME.project(`wait: 2, reach: "g.s:7", ${checks}`))).toBe("passed");
  expect(outcomeIn(M68000_GAME.project('reach: "g.s:99"'))).toContain("no code that is known to be from g.s:99");
  expect(outcomeIn(M68000_GAME.project("gosub: 10"))).toContain("has no interpreter");
});

test("a row that does not preserve a register is a wrong row", () => {
  const table = `oracle: o.ts
table: { call: { at: twice, preserves: d0 }, given: { x: { in: regs.d0, type: i16 } }, expect: f,
  results: { y: { in: regs.d0, type: i16 } }, rows: [{ x: 0 }, { x: -3 }] }`;
  const project = M68000_GAME.project("wait: 1", "nop", table);
  project.write("o.ts", "export const f = ({ x }) => ({ y: 2 * x });");
  const { rows, details } = project.test().runs[0].finding;
  expect([rows, details[0]]).toEqual([[2], expect.stringMatching(/^row 2 \(x -3\): did not preserve d0/)]);
});

describe.each([{ machine: "spectrum-48k", load: "instant" }, { machine: "zx81-16k" }])("BASIC on %j", (machine) => {
  const content = "10 LET N=0\n20 LET N=N+1\n30 LET A=0\n40 IF N=6 THEN LET A=SIN 1+SIN 2\n50 LET A=0\n60 GOTO 20";
  const game = { ...machine, name: "a.bas", content };

  test.each(["20", "line 20", "{ line: 20 }", '"a.bas:2"'])("a place can be a line, as %s", (line) => {
    expect(outcomeOf(game, `until: vars.N == 2, reach: { at: ${line} }, expect: vars.N < 5`)).toBe("passed");
  });

  test("always at a line sees the variables before that line, and a budget the one slow pass", () => {
    expect(outcomeOf(game, "always: { at: 50, that: vars.A == 0, for: 150 }")).toContain("was false");
    expect(outcomeOf(game, "always: { at: 60, that: vars.A == 0, for: 150 }")).toBe("passed");
    const cycles = machine.load ? 100_000 : 500_000;
    expect(outcomeOf(game, `budget: { from: 20, to: 40, cycles: ${cycles}, for: 150 }`)).toBe("passed");
    expect(outcomeOf(game, `budget: { from: 20, to: 50, cycles: ${cycles}, for: 150 }`)).toContain("ran past");
  });
});

describe("repeat", () => {
  const content = "10 LET n=0\n20 PAUSE 0: LET n=n+1: GO TO 20";
  const counter = { name: "a.bas", load: "instant", content };
  const presses =
    "wait: 5, repeat: { times: 2, steps: [repeat: { times: 2, steps: [press: A, { expect: vars.n < 5, id: few }] }] }";

  test("runs its steps so many times, and a control is caught in any pass", () => {
    const control = "controls: { twice: { edit: { from: n+1, to: n+2 }, fails: { step: few } } }";
    expect(outcomesOf(counter, `${presses}, expect: vars.n == 4`, control)).toEqual(["passed", "caught"]);
    expect(caseOf(counter, presses, control).test().runs[1].finding.step).toBe("step 2.1.2 (few, pass 2.1)");
  });

  test.each([
    ["repeat: { times: 0, steps: [wait: 1] }", "at least once"],
    ["repeat: { times: 9999, steps: [repeat: { times: 9999, steps: [wait: 1] }] }", "past the limit of 10,000"],
    ["repeat: { times: 2, steps: [pres: A] }", 'unknown key "pres"'],
    ["repeat: { times: 2, steps: [screenshot: s] }", "already a screenshot"],
  ])("%s is refused", (steps, words) => expect(outcomeOf(counter, steps)).toContain(words));

  test("is in the library too", async () => {
    const computer = await start({ name: "a.bas", content }, { load: "instant" });
    expect(
      computer
        .wait(5)
        .repeat(3, { steps: [{ press: "A" }] })
        .variable("n"),
    ).toBe(3);
  });
});

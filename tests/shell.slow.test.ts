/** An Amiga's program as a shell command: in a case, and under `peekproof exec`. */

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { start } from "../harness/library/index.ts";
import { buffer, callsSource, OLD, result, writing } from "./support/dos-calls.ts";
import { Project } from "./support/project.ts";

/** Prints its name, its arguments, its input and a file, and writes another. */
const ECHO = callsSource([
  ["GetProgramName", buffer(), 99],
  ["PutStr", buffer(-1)],
  ["GetArgStr"],
  ["PutStr", result(-1)],
  ["Input"],
  ["Read", result(-1), buffer(), 99],
  ["PutStr", buffer(-1)],
  ["Open", "PROGDIR:level", OLD],
  ["Read", result(-1), buffer(), 99],
  ["PutStr", buffer(-1)],
  ["Lock", "options", -2],
  ...writing("out/score", "10"),
]);
/** Writes to the handle in `pr_CES`, as libnix and vbcc's library do for stderr. */
const COMPLAINS = callsSource([["Write", 0, "error", 5]]).replace(
  " move.l #0,d1",
  " move.l 4.w,a0\n move.l 276(a0),a0\n move.l 224(a0),d1",
);
const source = (code) => code.replace(/ *; */g, "\n ");
const withCase = (listing, yaml, files = {}) =>
  new Project({ "a.s": listing, "a.case.yaml": `program: a.s\nlookahead: 0\n${yaml}`, ...files });
const findingOf = (project) => {
  const { runs, problems } = project.test();
  return runs[0]?.finding ?? runs[0]?.outcome ?? problems[0];
};

describe("a case", () => {
  const given = 'arguments: [x, "y z"]\nstdin: "in\\n"\nfolders: data\noracle: a.mjs\n';
  const files = {
    "data/level": "é one\n",
    "data/out/keep": "",
    "a.mjs":
      'export const saved = ({ guest }) => String(guest.file("out/score")) === "49,48" && !guest.file("no") && guest.output().endsWith("one\\n");',
  };

  test("gives arguments, input and folders, and its evidence binds them", () => {
    const project = withCase(
      ECHO,
      `${given}steps: [output: "ax \\"y z\\"\\nin\\nÃ© one\\n", check: saved, exits: 0]`,
      files,
    );
    expect(project.test({ update: true }).runs).toMatchObject([{ outcome: "passed" }]);
    const complaint = (options) => project.verify(options).runs[0].finding?.message;
    expect([complaint({ replay: true }), existsSync(project.path("data/out/score"))]).toEqual([undefined, false]);
    project.write("data/unread", "");
    expect(complaint()).toBeUndefined();
    project.write("data/Options", "");
    expect(complaint()).toMatch(/invocation\.files\.SYS:options is "absent", but the case now has/);
    project.write("data/level", "two");
    expect(complaint()).toMatch(/invocation\.files\.SYS:level is/);
    project.edit("a.case.yaml", '"in', '"on');
    expect(complaint()).toMatch(/invocation\.stdin is/);
  });

  test.each([
    ['output: "one\\ntwo\\n"', { message: "the output differs at line 2", observed: '"FAIL 2\\n"' }],
    ['output: "one\\n"', { expected: "the end of the output" }],
    ["output: { shows: FAIL 22 }", { message: 'the output does not have "FAIL 22"' }],
    ["output: { hides: FAIL }", { message: 'the output has "FAIL" at line 2' }],
    ["output: { shows: one, within: 1 }", { message: expect.stringContaining("did not exit within 1 frames") }],
    ["output: { file: expected.txt }, screen: { shows: FAIL 2, within: 0 }", "passed"],
  ])("%s", (steps, expected) => {
    const project = withCase(callsSource([["PutStr", "one\nFAIL 2\n"]]), `steps: [${steps}]`, {
      "expected.txt": "one\r\nFAIL 2\r\n",
    });
    expect([findingOf(project)]).toMatchObject([expected]);
  });

  test.each(["true", "false"])("with `console: %s`, the output has what is written to `*` too", (shown) => {
    const steps = `[output: "error", screen: { shows: error, within: 5 }]`;
    const { runs } = withCase(callsSource(writing("*", "error")), `console: ${shown}\nsteps: ${steps}`).test();
    expect(runs[0].finding?.step).toEqual(shown === "true" ? undefined : expect.stringContaining("screen"));
  });

  test.each(["true", "false"])("with `console: %s`, the output has the error stream too", (shown) =>
    expect(findingOf(withCase(COMPLAINS, `console: ${shown}\nsteps: [output: error]`))).toBe("passed"),
  );

  test("the library takes the same keys", async () => {
    const project = new Project({ "data/a.s": ECHO, ...files });
    const amiga = await start(project.path("data/a.s"), { arguments: "1", stdin: "", folders: project.path("data") });
    expect([amiga.exits(0).output(), [...amiga.file("SYS:OUT/SCORE")]]).toEqual(["a1\nÃ© one\n", [49, 48]]);
    expect(() => amiga.output("other")).toThrow("the output differs at line 1");
  });

  test("sets the stack, or says that it does not fit", () => {
    const size = source(
      " move.l 4.w,a6; move.l 276(a6),a0; move.l 62(a0),d0; sub.l 58(a0),d0; divu #1000,d0; ext.l d0; rts",
    );
    expect(findingOf(withCase(size, "stack: 100000\nsteps: [exits: 100]"))).toBe("passed");
    expect(findingOf(withCase(size, "stack: 9000000\nsteps: [exits: 0]"))).toContain("not enough memory for its stack");
  });

  test("reads the files that its build has made", () => {
    const script =
      "const fs = require('fs'); fs.writeFileSync('b.s', fs.readFileSync('a.s')); fs.mkdirSync('data'); fs.writeFileSync('data/level', 'made')";
    const build = JSON.stringify([process.execPath, "-e", script]);
    const project = new Project({
      "a.s": ECHO,
      "a.case.yaml": `build: ${build}\nprogram: b.s\nfolders: data\nstdin: ""\nlookahead: 0\nsteps: [output: "b\\nmade"]`,
    });
    expect(findingOf(project)).toBe("passed");
  });

  test("that fails names what could not be opened", () => {
    const code = ` move.l 4.w,a6; lea l(pc),a1; moveq #3,d0; jsr -552(a6); lea d(pc),a0; lea io(pc),a1; moveq #0,d0; moveq #0,d1; jsr -444(a6); bra go
io ds.b 64\nl dc.b "req.library",0\nd dc.b "ahi.device",0; even\ngo`;
    const { details } = findingOf(
      withCase(`${source(code)}\n${callsSource([["Open", "level", OLD]], 20)}`, "steps: [exits: 0]"),
    );
    expect(details).toContain(
      "The program could not open req.library (version 3), ahi.device (unit 0), SYS:level (not found).",
    );
  });

  test.each([
    ["folders: nowhere", "nowhere: there is no such folder"],
    ["folders: { RAM: . }", 'a folder cannot be called "RAM"'],
    ['arguments: "€"', "the Amiga has no character €"],
  ])("refuses %s", (keys, message) =>
    expect(findingOf(withCase(" rts", `${keys}\nsteps: [exits: 0]`))).toContain(message),
  );
});

describe("a clean exit", () => {
  const DATA = '\nname dc.b "graphics.library",0; even\nserver ds.b 14; dc.l 0,quiet\nquiet moveq #0,d0; rts';
  const detailsOf = (code) =>
    findingOf(
      withCase(source(`\nstart move.l 4.w,a6; ${code}; moveq #0,d0; rts${DATA}`), "steps: [exits: { clean: true }]"),
    );
  const memory = "moveq #64,d0; moveq #0,d1; jsr -198(a6)";
  const library = "lea name(pc),a1; moveq #0,d0; jsr -552(a6)";

  test("holds where all is given back", () => {
    const server = (vector) => `moveq #5,d0; lea server(pc),a1; jsr ${vector}(a6)`;
    const code = `${memory}; move.l d0,a1; moveq #64,d0; jsr -210(a6); ${library}; move.l d0,a1; jsr -414(a6); jsr -132(a6); jsr -138(a6)
 ${server(-168)}; ${server(-174)}; move.w #$20,$dff096; move.w #$8020,$dff096; move.w #$4000,$dff09a; move.w #$c000,$dff09a`;
    expect(detailsOf(code)).toBe("passed");
  });

  test("counts the bytes that FreeMem gives back", () => {
    const free = (offset, bytes) => `lea ${offset}(a2),a1; moveq #${bytes},d0; jsr -210(a6)`;
    const freeing = (...frees) => detailsOf([`${memory}; move.l d0,a2`, ...frees].join("; "));
    expect(freeing(free(0, 16)).details[0]).toMatch(/^48 bytes of AllocMem\(64\)/);
    expect([freeing(free(0, 60)), freeing(free(0, 16), free(16, 48)), freeing(free(16, 48), free(0, 16))]).toEqual([
      "passed",
      "passed",
      "passed",
    ]);
  });

  test("names each call that is not undone", () => {
    const code = `moveq #1,d7\nloop ${memory}\nafter dbf d7,loop; ${library}; moveq #5,d0; lea server(pc),a1; jsr -168(a6); jsr -132(a6)\nforbidden
 moveq #7,d0; lea server(pc),a1; jsr -162(a6); move.l #quiet,$74\nsprites move.w #$20,$dff096\naudio move.w #$8100,$dff09a`;
    expect(detailsOf(code).details.slice(0, -1)).toEqual([
      "AllocMem(64), called before after, 2 times",
      'OpenLibrary("graphics.library"), called before after+$E',
      "AddIntServer(5), called before after+$18",
      "SetIntVector(7), called before forbidden+$A",
      "Forbid(), called before forbidden",
      expect.stringMatching(/^DMACON, which was \$\w+ and is \$\w+, written at sprites$/),
      expect.stringMatching(/^INTENA, .* written at audio$/),
      "the vector of level 5 interrupts, which leads to quiet",
    ]);
  });
});

describe("a disk", () => {
  test("is built with a folder's files, which its program reads", async () => {
    const calls = [
      ["Open", "Levels/Été", OLD],
      ["Read", result(0), buffer(), 9],
      ["PutStr", buffer(1)],
    ];
    const project = new Project({ "game.s": callsSource(calls), "data/levels/Été": "MAZE\n", "data/S/other": "" });
    expect(await project.command(["build", "game.s", "--data", "data", "-o", "a.adf"])).toMatchObject({ exitCode: 0 });
    project.write("a.case.yaml", "program: a.adf\nlookahead: 0\nsteps: [screen: { shows: MAZE, within: 300 }]");
    expect(project.test({ update: true }).runs).toMatchObject([{ outcome: "passed" }]);
    // The boot alone is longer than that `within`.
    expect(project.verify({ replay: true }).runs).toMatchObject([
      { outcome: "passed", frames: expect.toSatisfy((frames) => frames > 1400) },
    ]);
  });
});

describe("exec", () => {
  const exec = (project, ...words) => project.command(["exec", "--machine", "amiga-500", ...words], {}, "work");

  test("passes arguments, input, output and the code, and its writes are real", async () => {
    const project = new Project({
      "tools/echo.s": ECHO.replace("#0,d0\n rts", "#256,d0\n rts"),
      "tools/level": "L",
      "work/out/score": "old",
    });
    const running = exec(project, "--assign", "Tools=../tools", "../tools/echo.s", "--help", 'a "*b');
    running.stdin.end("typed\n");
    expect(await running).toMatchObject({ stdout: 'echo--help "a *"**b"\ntyped\nL', exitCode: 255 });
    expect([project.read("work/out/score"), readdirSync(project.path("work"), { recursive: true }).length]).toEqual([
      "10",
      2,
    ]);
  });

  test.each([
    ["its error stream", COMPLAINS],
    ["`*`", callsSource(writing("*", "error"))],
  ])("sends %s to stderr", async (_, listing) =>
    expect(await exec(new Project({ "work/a.s": listing }), "a.s")).toMatchObject({ stdout: "", stderr: "error" }),
  );

  test.each([
    [[], "illegal", /crashed: it took an exception \(illegal instruction\)/],
    [[["Open", "Data:level", OLD]], "rts", /a requester, which nobody will answer.*Please insert volume.*Data/s],
    [[], "tst.b 0\n bra *-4", /had not ended after 300 frames/],
  ])("explains a command that does not end, and keeps none of its files: %#", async (calls, end, message) => {
    const listing = callsSource([...writing("half", "1"), ...calls]).replace(" rts", ` ${end}`);
    const project = new Project({ "work/a.s": listing });
    expect(await exec(project, "--max-frames", "300", "a.s")).toMatchObject({
      stderr: expect.stringMatching(message),
      exitCode: 2,
    });
    expect(readdirSync(project.path("work"))).toEqual(["a.s"]);
  });
});

/** A checkout of AOZ-Studio/AMOS-Professional-Official. */
const { PEEKPROOF_AMOS } = process.env;

test.skipIf(!PEEKPROOF_AMOS)(
  "AMOS Professional's compiler builds a case's program, and its control",
  { timeout: 120_000 },
  () => {
    const amos = join(PEEKPROOF_AMOS, "AMOS");
    const project = new Project({
      "game.amos": 'Do\nLocate 0,0\nPrint "X IS";X\nIf Jright(1) Then X=5\nWait Vbl\nLoop\n',
      "a.case.yaml": `
build: [peekproof, exec, --assign, "LIBS=${amos}/APSystem", --assign, "S=${amos}", "LIBS:APCmp", FROM, game.amos, TO, game, TYPE=1, INCLIB, "LIBS=LIBS:"]
program: game
steps: [screen: { shows: X IS 0, within: 3000 }, press: JOY_RIGHT, { screen: { shows: X IS 5, within: 50 }, id: moves }]
controls: { wrong: { edit: { from: X=5, to: X=6 }, fails: { step: moves } } }`,
    });
    expect(
      project.test().runs.map(({ outcome, finding }) => (outcome === "caught" ? outcome : (finding ?? outcome))),
    ).toEqual(["passed", "caught"]);
  },
);

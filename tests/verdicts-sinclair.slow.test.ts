/** The rules of a verdict on the Spectrums and the ZX81: each fails what is wrong, and passes what is right. */

import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { hasWords } from "../harness/driver/words.ts";
import { spectrum48k } from "../machines/spectrum/model.ts";
import { caseOf, outcomeOf, outcomesOf } from "./support/verdicts.ts";

const OPENSE = "/usr/share/spectrum-roms/opense.rom";
const SPECTRUM = { machine: "spectrum-48k", load: "instant" };
const SPECTRUMS = [
  SPECTRUM,
  { machine: "spectrum-128k", load: "instant" },
  ...(existsSync(OPENSE) ? [{ ...SPECTRUM, firmware: OPENSE }] : []),
];
const ZX81 = { machine: "zx81-16k" };

/** Lines are given without numbers, and are numbered in tens. `"a"` is the key A. */
function basicFor(machine, lines) {
  const listing = lines.map((line, at) => `${10 * (at + 1)} ${line}`).join("\n");
  return { ...machine, name: "a.bas", content: machine === ZX81 ? listing.toUpperCase() : listing };
}

describe.each([...SPECTRUMS, ZX81])("BASIC on %j", (machine) => {
  const basic = (...lines) => basicFor(machine, lines);
  const delay = machine === ZX81 ? 8 : 60;
  const busy = [`FOR i=1 TO ${delay}`, "NEXT i"];

  describe("rule 1", () => {
    const endsOnA = basic('PRINT "READY"', "LET n=3", 'IF INKEY$<>"a" THEN GOTO 30', 'PRINT "OVER"');

    test.each([
      "press: B",
      "press: { key: B, hold: 5 }",
      "down: B",
      "type: B",
      "always: { that: vars.n == 3, for: 5 }",
    ])("%s fails once the program has ended, unless that was expected", (step) => {
      const ended = "screen: READY, press: A, screen: OVER, wait: 30";
      expect(outcomeOf(endsOnA, `${ended}, ${step}`)).toMatch(/had ended before this step.*\nRule 1.*`report: 0`/);
      expect(outcomeOf(endsOnA, `${ended}, report: 0, ${step}`)).toBe("passed");
    });

    test("a control that has ended is not caught by a later check, unless the unbroken program ends there too", () => {
      const control = (to, fails = "step: total") =>
        `controls: { c: { edit: { from: "=1+2", to: "${to}" }, fails: { ${fails} } } }`;
      const steps = "wait: 50, { screen: { shows: '3', within: 50 }, id: total }";
      const runsOn = basic("LET n=1+2", "PRINT n", "GOTO 30");
      expect(outcomesOf(runsOn, steps, control("=4"))).toEqual(["passed", "caught"]);
      const [, dead] = caseOf(runsOn, steps, control("=3\\n15 GOTO 99")).test().runs;
      expect([dead.outcome, dead.finding.details.at(-1)]).toEqual(["misplaced", expect.stringContaining("report: 0")]);
      const watched = `always: { that: peek(16400) != 77, for: 50 }, ${steps}`;
      expect(outcomesOf(runsOn, watched, control("=3\\n15 GOTO 99", "report: 0"))).toEqual(["passed", "caught"]);
      expect(outcomesOf(basic("LET n=1+2", "PRINT n"), steps, control("=4"))).toEqual(["passed", "caught"]);
    });

    test("nor is one that runs off its last line just after the check has begun", () => {
      const game = basic('IF INKEY$="" THEN GOTO 10', ...busy, 'PRINT "HIT"', "GOTO 50");
      const control = 'controls: { c: { edit: { from: NEXT i, to: "NEXT i\\n35 GOTO 99" }, fails: { step: hit } } }';
      const edit = machine === ZX81 ? control.replaceAll("NEXT i", "NEXT I") : control;
      expect(outcomesOf(game, "press: A, { screen: HIT, id: hit }", edit)).toEqual(["passed", "misplaced"]);
    });

    test("nor one that stops, though later keys stop the unbroken program too", () => {
      const game = basic(
        'IF INKEY$<>"a" THEN GOTO 10',
        "LET n=1",
        'PRINT "HIT"',
        'IF INKEY$<>"b" THEN GOTO 40',
        "STOP",
      );
      const control = "controls: { c: { edit: { from: LET N=1, to: STOP }, fails: { step: hit } } }";
      const edit = machine === ZX81 ? control : control.replace("N=1", "n=1");
      const steps = "press: A, { screen: HIT, id: hit }, press: B, report: 9";
      expect(outcomesOf(game, steps, edit)).toEqual(["passed", "misplaced"]);
    });

    test("a program is not alive while NEW clears the RAM", () => {
      for (const frames of [50, 70]) {
        const always = `wait: 1, always: { that: peek(0) != 1, for: ${frames} }`;
        expect(outcomeOf(basic("PAUSE 20", "NEW"), always)).toMatch(/stuck.*\nRule 1/);
      }
    });

    test("always fails when the program ends during it, and the final state can be read", () => {
      const brief = basic("LET n=3", ...busy);
      expect(outcomeOf(brief, "until: vars.n == 3, always: { that: vars.n == 3, for: 200 }")).toContain("ended within");
      expect(outcomeOf(brief, "wait: 200, expect: vars.n == 3, until: vars.n == 3")).toBe("passed");
    });

    test("words cannot be said to stay off for long by a program that ends meanwhile", () => {
      const stays = "screen: READY, screen: { hides: OVER, for: 200 }";
      expect(outcomeOf(basic('PRINT "READY"', ...busy), stays)).toContain("had ended within the 200 frames");
      expect(outcomeOf(basic('PRINT "READY"', "GOTO 20"), stays)).toBe("passed");
      expect(outcomeOf(basic('PRINT "READY"'), "report: 0, screen: { hides: OVER, for: 200 }")).toBe("passed");
    });

    test("typing stops at the key that would go to the editor", () => {
      expect(outcomeOf(endsOnA, "type: abc, screen: OVER")).toContain("before a key was typed");
    });

    test("a control can be caught by its early ending", () => {
      const game = basic('PRINT "READY"', "GOTO 20");
      const control = "controls: { ends: { edit: { from: GOTO 20, to: GOTO 99 }, fails: { report: 0 } } }";
      expect(outcomesOf(game, "screen: READY, always: { that: peek(0) != 1, for: 30 }", control)).toEqual([
        "passed",
        "caught",
      ]);
    });
  });

  describe("rule 2", () => {
    test("a program that waits for any key, works, and then asks which, gets the key once", () => {
      const work = [`FOR i=1 TO ${machine === ZX81 ? 8 : 40}`, "NEXT i"];
      const asks = basic("LET n=0", 'IF INKEY$="" THEN GOTO 20', ...work, 'IF INKEY$="y" THEN LET n=n+1', "GOTO 20");
      expect(outcomeOf(asks, "wait: 20, press: Y, wait: 100, expect: vars.n == 1")).toBe("passed");
    });

    test("a line that waits for old keys to be let go does not take the press, however soon it comes", () => {
      for (const words of ["GO", "PRESS R TO ROLL", "PRESS THE KEY R WHEN YOU WANT TO"]) {
        const waits = basic(
          `PRINT "${words}"`,
          'IF INKEY$<>"" THEN GOTO 20',
          'IF INKEY$<>"r" THEN GOTO 30',
          'PRINT "ROLLED"',
          "GOTO 50",
        );
        expect(outcomeOf(waits, `screen: ${words}, press: R, screen: ROLLED`)).toBe("passed");
      }
    });

    test("the statement after INPUT has run when `type` is over", () => {
      const asks = basic("LET n=0", "INPUT a", "LET n=n+a", "GOTO 20");
      expect(outcomeOf(asks, 'type: "10\\n", expect: vars.n == 10')).toBe("passed");
    });

    test("a slow loop sees each press once, at whichever of its reads cares, whenever the press comes", () => {
      const game = basic(
        "LET x=0",
        'IF INKEY$="o" THEN LET x=x-1',
        'IF INKEY$="p" THEN LET x=x+10',
        ...busy,
        'IF INKEY$="q" THEN LET x=x+100',
        "GOTO 20",
      );
      for (let wait = 1; wait < 30; wait += 4) {
        const steps = `wait: ${wait}, press: P, press: O, press: Q, press: P, wait: 60, expect: vars.x == 119`;
        expect(caseOf(game, steps, "lookahead: 0").test().runs[0].finding?.observed, `${wait}`).toBeUndefined();
      }
    });

    test("a loop that counts new presses sees the key go up between two", () => {
      const game = basic("LET n=0", "LET h=0", 'LET k=INKEY$="a"', "LET n=n+(k>h)", "LET h=k", ...busy, "GOTO 30");
      expect(outcomeOf(game, "press: A, press: A, press: A, wait: 60, expect: vars.n == 3")).toBe("passed");
    });

    test("a key waits for a busy program, and does not run on into its next question", () => {
      const ask = (line) => [`IF INKEY$="" THEN GOTO ${line}`, "LET k$=k$+INKEY$"];
      const game = basic(
        'LET k$=""',
        ...busy,
        ...busy,
        ...ask(60),
        ...busy,
        ...ask(100),
        "PRINT LEN k$;k$",
        "GOTO 130",
      );
      expect(outcomeOf(game, "press: 1, press: 5, screen: '215'")).toBe("passed");
    });

    test("PAUSE and then INKEY$, and INPUT, take a key once", () => {
      const pause = machine === ZX81 ? "PAUSE 4E4" : "PAUSE 0";
      const game = basic(...busy, ...busy, ...busy, pause, "LET k$=INKEY$", ...busy, "INPUT n", 'PRINT k$;"=";n');
      expect(outcomeOf(game, "press: 7, press: 4, press: 4, press: ENTER, screen: 7=44")).toBe("passed");
    });

    test("the ROM's own record of the last key is a read", () => {
      const isA = machine === ZX81 ? "PEEK 16421=253" : "PEEK 23560=97";
      const game = basic(...busy, `IF NOT ${isA} THEN GOTO 10`, 'PRINT "TAKEN"', "GOTO 50");
      expect(outcomeOf(game, "wait: 3, press: A, screen: TAKEN")).toBe("passed");
    });

    test("a key that is never read fails, but an exact hold asks for no read, and BREAK is always read", () => {
      const deaf = basic('PRINT "READY"', "GOTO 20");
      expect(outcomeOf(deaf, "screen: READY, press: M")).toMatch(/did not read M in 1000 frames\nRule 2.*hold: 4/);
      expect(outcomeOf(deaf, "screen: READY, press: { key: M, hold: 4 }")).toBe("passed");
      const [key, code] = machine === ZX81 ? ["SPACE", "D"] : ["CAPS+SPACE", "L"];
      expect(outcomeOf(deaf, `screen: READY, press: ${key}, report: ${code}`)).toBe("passed");
    });

    test("the editor's read, once the program has ended, is not the program's", () => {
      const ends = basic('PRINT "READY"', ...busy, ...busy, 'PRINT "BYE"');
      for (const wait of [0, 1, 2, 3])
        expect(outcomeOf(ends, `screen: READY, wait: ${wait}, press: A, screen: BYE, report: 0`)).toMatch(
          /had ended before.*\nRule 1/,
        );
    });

    test("nor is its read after NEW", () => {
      const erases = basic('PRINT "READY"', ...busy, ...busy, "NEW");
      expect(outcomeOf(erases, "screen: READY, press: A")).toMatch(/before it read the key.*\nRule 1/);
    });

    test("a check that fails straight after a press with a hold says that it may be early", () => {
      const slow = basic("LET n=0", 'IF INKEY$="" THEN GOTO 20', ...busy, ...busy, ...busy, "LET n=1", "GOTO 100");
      const pressed = "wait: 9, press: { key: A, hold: 6 }";
      expect(outcomeOf(slow, `${pressed}, expect: vars.n == 1`)).toContain("use `until`");
      expect(outcomeOf(slow, `${pressed}, wait: 1, expect: vars.n == 1`)).not.toContain("use `until`");
    });

    test("a press does not wait out what it has brought about", () => {
      const game = basic('IF INKEY$="" THEN GOTO 10', 'PRINT "OUCH"', ...busy, ...busy, "CLS", "GOTO 10");
      expect(outcomeOf(game, "press: A, screen: OUCH")).toBe("passed");
    });

    test("so does typing that is never read", () => {
      expect(outcomeOf(basic('PRINT "NAME"', "GOTO 20"), "screen: NAME, type: BOB")).toMatch(
        /did not read what was typed.*\nRule 2/,
      );
    });

    test("typing into a program's own loop gives a doubled key twice, and each is shown before the next", () => {
      const ask = ['IF INKEY$<>"" THEN GOTO 20', 'IF INKEY$="" THEN GOTO 30', "LET a$=a$+INKEY$", 'PRINT AT 0,0;"GOT"'];
      const game = basic('LET a$=""', ...ask, ...busy, ...busy, 'PRINT AT 0,0;"   "', "GOTO 20");
      const steps = `wait: 30, type: "1", screen: { shows: GOT, within: 20 }, type: "22", press: 2, type: "21", wait: 50`;
      expect(outcomeOf(game, `${steps}, expect: 'vars["a$"] == "122221"'`, "lookahead: 0")).toBe("passed");
    });

    test("a key that goes down in the middle of the ROM's scan is read once, and with its shift", () => {
      const [chord, codes, times] = machine === ZX81 ? ["SHIFT+B", 23 + 28, 12] : ["CAPS+B", 66 + 48, 60];
      const count = [
        "LET k=CODE INKEY$",
        "IF k=0 THEN GOTO 20",
        "LET n=n+k",
        "LET a=SIN n+RND",
        "LET a=SIN a",
        "GOTO 20",
      ];
      const steps = `${`press: ${chord}, press: 0, `.repeat(times)}expect: vars.n == ${times * codes}`;
      expect(caseOf(basic("LET n=0", ...count), steps, "lookahead: 0").test({ update: true }).status).toBe("passed");
    });

    test("a key is not lost to the short PAUSEs of an animation, and what follows that is the key's answer", () => {
      const spin = ["FOR i=1 TO 9", "PRINT AT 5,5;i", "PAUSE 3", "NEXT i"];
      const wait = 'IF INKEY$="" THEN GOTO 30';
      const game = basic("LET n=9", 'PRINT AT 0,0;"N ";n', wait, ...spin, "LET n=n-1", "GOTO 20");
      expect(outcomeOf(game, "screen: N 9, press: A, press: A, press: A, screen: N 6")).toBe("passed");
      expect(outcomeOf(game, "screen: N 9, press: A, expect: vars.n == 9")).toContain("is false");
      expect(outcomeOf(game, "screen: N 9, press: A, screen: N 9")).toContain("left from before");
    });

    test("a line that only waits for the last key to go up does not take the next", () => {
      const once = basic('IF INKEY$="" THEN GOTO 10', ...busy, ...busy, ...busy, 'IF INKEY$<>"" THEN GOTO 80');
      expect(outcomeOf(once, "press: A, press: A, survives: 5")).toMatch(/had ended.*\nRule 1/);
    });

    test("a longer PAUSE takes the key, and so does a short one that is all that reads", () => {
      const intro = basic(
        "LET n=0",
        "PAUSE 200",
        ...busy,
        'PRINT "MENU"',
        'IF INKEY$="" THEN GOTO 60',
        "LET n=1",
        "GOTO 80",
      );
      expect(
        outcomeOf(intro, "wait: 9, press: A, screen: { shows: MENU, within: 50 }, wait: 20, expect: vars.n == 0"),
      ).toBe("passed");
      expect(outcomeOf(basic("PAUSE 9", "GOTO 10"), "wait: 9, press: A, survives: 9")).toBe("passed");
    });

    test("a key waits for a program that throws earlier keys away", () => {
      const flushes = basic(...busy, ...busy, 'IF INKEY$<>"" THEN GOTO 50', 'IF INKEY$="" THEN GOTO 60', 'PRINT "GO"');
      expect(outcomeOf(flushes, "press: Y, screen: GO")).toBe("passed");
      const asks = basic(...busy, "INPUT n", 'PRINT "N=";n');
      expect(outcomeOf(asks, "press: 4, press: 2, press: ENTER, screen: N=42")).toBe("passed");
    });

    test("a key that ends a PAUSE in the main loop is also seen by its INKEY$", () => {
      const game = basic("LET x=0", "PRINT AT 0,0;x", 'IF INKEY$="p" THEN LET x=x+1', "PAUSE 20", "GOTO 20");
      for (const wait of [30, 37, 44])
        expect(outcomeOf(game, `wait: ${wait}, press: P, wait: 60, expect: vars.x == 1`), `${wait}`).toBe("passed");
    });

    test("a loop that is a little quicker than a press sees it once, whenever it comes", () => {
      const work = machine === ZX81 ? ["LET z=x", "LET z=y", "LET z=x"] : ["FOR i=1 TO 9: NEXT i"];
      const game = basic("LET x=0", 'LET x=x+(INKEY$="p")+(INKEY$="?")', "LET y=x", ...work, "GOTO 20");
      for (let wait = 10; wait < 16; wait++)
        expect(outcomeOf(game, `wait: ${wait}, press: P, wait: 20, expect: vars.x == 1`), `${wait}`).toBe("passed");
    });

    test("a control that no longer reads is caught by a timeout", () => {
      const game = basic('IF INKEY$="" THEN GOTO 10', 'PRINT "HIT"', "GOTO 30");
      const control = `controls: { deaf: { edit: { from: 'INKEY$=""', to: 1=1 }, fails: { timeout: true } } }`;
      expect(outcomesOf(game, "press: A, screen: HIT", control)).toEqual(["passed", "caught"]);
    });
  });

  test("rule 3: an error soon after the last step fails the case, or catches a control", () => {
    const game = (divisor) =>
      basic('IF INKEY$="" THEN GOTO 10', 'PRINT "OVER"', ...busy, ...busy, ...busy, `LET a=1/${divisor}`, "GOTO 100");
    expect(outcomeOf(game(0), "press: A, screen: OVER")).toMatch(/stopped with 6.*\n.*after the last step.\nRule 3/);
    expect(outcomeOf(game(0), "press: A, screen: OVER", "lookahead: 2")).toBe("passed");
    const control = "controls: { late: { edit: { from: 1/2, to: 1/0 }, fails: { report: 6 } } }";
    for (const steps of ["press: A, screen: OVER", "until: peek(0) != 1, press: A"])
      expect(outcomesOf(game(2), steps, control)).toEqual(["passed", "caught"]);
  });

  test("rule 3: a file of subroutines has no program to go on with", () => {
    expect(outcomeOf(basic("LET y=2*x", "RETURN"), "set: { vars.x: 2 }, gosub: 10, expect: vars.y == 4")).toBe(
      "passed",
    );
  });

  describe("rule 4", () => {
    test.each([
      ["at once", []],
      ["after some work", busy],
      ["after a pause", ["PAUSE 100"]],
      ["after they have gone and come back", ["CLS", ...busy, 'PRINT "LEVEL ";x', ...busy]],
    ])("words from before a key do not match if its answer replaces them %s", (_, work) => {
      const ask = ['IF INKEY$="" THEN GOTO 30', 'IF INKEY$<>"" THEN GOTO 40'];
      const capped = (most) =>
        basic("LET x=1", 'PRINT AT 0,0;"LEVEL ";x', ...ask, ...work, `LET x=x+(x<${most})`, "GOTO 20");
      const steps = "screen: LEVEL 1, press: U, screen: LEVEL 2, press: U, screen: { shows: LEVEL 2, within: 300 }";
      expect(outcomeOf(capped(2), steps, "lookahead: 0")).toBe("passed");
      expect(outcomeOf(capped(3), steps, "lookahead: 0")).toContain('did not show "LEVEL 2"');
    });

    test.each([
      ['IF INKEY$="" THEN GOTO 20', "press: A"],
      ["INPUT a$", 'type: "A\\n"'],
    ])("a variable is read once the program has acted on the key, after %s", (ask, key) => {
      const game = basic("LET n=3", ask, ...busy, ...busy, ...busy, "LET n=n-1", "GOTO 20");
      expect(outcomeOf(game, `wait: 9, ${key}, expect: vars.n == 2`)).toBe("passed");
      expect(outcomeOf(game, `wait: 9, ${key}, expect: vars.n == 3`)).toContain("is false");
      expect(outcomeOf(game, `wait: 9, ${key}, wait: 1, expect: vars.n == 3`)).toBe("passed");
    });

    test.each(["hides: WELCOME", "shows: NAME, hides: WELCOME"])(
      "%s lasts until the key has been answered",
      (check) => {
        const thinks = Array(machine === ZX81 ? 7 : 5)
          .fill(busy)
          .flat();
        const door = (reply) => basic('PRINT "NAME"', "INPUT a$", ...thinks, `PRINT "${reply}"`, "GOTO 20");
        const steps = `screen: NAME, type: "A\\n", { screen: { ${check} }, id: shut }`;
        expect(outcomeOf(door("DENIED"), steps)).toBe("passed");
        expect(outcomeOf(door("WELCOME"), steps)).toContain('showed "WELCOME"');
        const control = "controls: { c: { edit: { from: DENIED, to: WELCOME }, fails: { step: shut } } }";
        expect(outcomesOf(door("DENIED"), steps, control)).toEqual(["passed", "caught"]);
      },
    );

    test("words that were seen before must be in the new lines of a program that only adds lines", () => {
      const quiz = basic(
        'PRINT "QUIZ"',
        "FOR i=1 TO 9",
        "INPUT a",
        'IF a=i THEN PRINT "RIGHT"',
        'PRINT "NEXT ";i',
        "NEXT i",
      );
      const second = (answer, check) => outcomeOf(quiz, `type: "1\\n", screen: RIGHT, type: "${answer}\\n", ${check}`);
      expect(second(2, "screen: RIGHT, screen: NEXT 2, wait: 1, screen: NEXT 1, screen: QUIZ")).toBe("passed");
      expect(second(2, "screen: RIGHT, screen: NEXT 1")).toMatch(/Rule 4.*in an old line/);
      expect(second(2, "screen: RIGHT, screen: QUIZ")).toMatch(/Rule 4.*in an old line/);
      expect(second(7, "screen: RIGHT")).toMatch(/Rule 4.*in an old line/);
      expect(second(7, "screen: NEXT 2, screen: RIGHT")).toMatch(/Rule 4.*in an old line/);
      expect(second(7, "wait: 30, screen: RIGHT")).toBe("passed");
    });

    test("so must words that are two inputs old, and those that a silent answer leaves", () => {
      const guess = basic(
        'PRINT "LOW"',
        "INPUT a",
        'IF a<4 THEN PRINT "LOW"',
        'IF a>5 THEN PRINT "HIGH ";a',
        "GOTO 20",
      );
      const guessed = (guesses, check) =>
        outcomeOf(guess, `${guesses.map((each) => `type: "${each}\\n"`).join(", ")}, screen: ${check}`);
      expect(guessed([7, 1], "LOW")).toBe("passed");
      expect(guessed([7, 8], "HIGH 7")).toBe("passed");
      expect(guessed([7, 8], "LOW")).toContain("in an old line");
      expect(guessed([7, 8, 4], "LOW")).toContain("in an old line");
    });

    test("a transcript may begin with a blank screen", () => {
      const bank = basic("INPUT a", 'IF a<4 THEN PRINT "PAID"', 'IF a>5 THEN PRINT "REFUSED"', "GOTO 10");
      const steps = 'type: "1\\n", screen: PAID, type: "7\\n", type: "4\\n", screen: PAID';
      expect(outcomeOf(bank, steps)).toContain("in an old line");
    });

    test("but not where its lines have their places", () => {
      const game = basic('PRINT "LIVES 3"', "INPUT a", 'PRINT AT 1,0;"MISS ";a', "GOTO 20");
      const steps = 'screen: LIVES 3, type: "1\\n", screen: LIVES 3, type: "2\\n", screen: LIVES 3';
      expect(outcomeOf(game, steps)).toBe("passed");
    });

    test("what a key has made true need not last", () => {
      const game = basic("LET n=0", 'IF INKEY$="" THEN GOTO 20', "LET n=1", ...busy, ...busy, ...busy, "GOTO 10");
      expect(outcomeOf(game, "wait: 9, press: A, expect: vars.n == 1")).toBe("passed");
    });

    test("words from before a key match in a game that will soon change them by itself", () => {
      const game = basic(
        'PRINT "SCORE 0"',
        "FOR i=1 TO 25",
        "LET k$=INKEY$",
        "PRINT AT 5,0;i",
        "NEXT i",
        'PRINT AT 0,6;"1"',
        "GOTO 70",
      );
      expect(outcomeOf(game, "screen: SCORE 0, press: U, screen: SCORE 0", "lookahead: 0")).toBe("passed");
    });

    test("words that a key brings are not waited out, unless the case has asked for them", () => {
      const answer = ['PRINT "RIGHT"', "LET a=SIN 1", 'PRINT "WRONG"', ...busy, "CLS", 'PRINT "NEXT"', "GOTO 100"];
      const quiz = basic('PRINT "ASK"', "INPUT a", ...answer);
      const answered = (steps, more = "") =>
        outcomesOf(quiz, `screen: ASK, type: "4\\n", ${steps}`, `lookahead: 0\n${more}`);
      expect(answered("screen: RIGHT, screen: { hides: WRONG }")[0]).toMatch(
        /showed "WRONG", which it did not.*\nRule 4/,
      );
      for (const steps of ["screen: WRONG, screen: { hides: WRONG }", "screen: { hides: WRONG, within: 500 }"])
        expect(answered(steps)).toEqual(["passed"]);
      const control = "controls: { oops: { edit: { from: RIGHT, to: OOPS }, fails: { step: fine } } }";
      expect(answered("{ screen: { hides: OOPS }, id: fine }", control)).toEqual(["passed", "caught"]);
    });

    test("a field is observed again after input, and read as it stands once the program has ended", () => {
      const game = basic(
        "LET n=3",
        "POKE 30000,n",
        "POKE 30002,202",
        "IF n=1 THEN STOP",
        'IF INKEY$="p" THEN LET n=0',
        'IF INKEY$="q" THEN LET n=1',
        "GOTO 20",
      );
      const observer = "observer: { at: 30000, complete: { 2: 202 }, fields: { n: { offset: 0, type: u8 } } }";
      expect(outcomeOf(game, "until: n == 3, press: P, wait: 20, expect: n == 3", observer)).toContain("is false");
      expect(outcomeOf(game, "expect: n == 3, press: P, expect: n == 0", observer)).toBe("passed");
      expect(outcomeOf(game, "until: n == 3, press: Q, wait: 20, expect: n == 1", observer)).toBe("passed");
    });

    test("a key that is held past the end brings up no text of the program's", () => {
      const game = basic('IF INKEY$="" THEN GOTO 10', ...busy, ...busy, ...busy, "STOP", 'PRINT "WIN"');
      expect(outcomeOf(game, "down: ENTER, screen: { shows: WIN, within: 300 }")).toContain('did not show "WIN"');
    });

    test("words of which a sprite has rubbed out a letter are not absent", () => {
      const rubs = (blanks) => basic('PRINT AT 9,0;"GAME OVER"', ...busy, `PRINT AT 9,${blanks}`, "GOTO 50");
      const steps = "screen: GAME OVER, screen: { hides: GAME OVER, within: 200 }";
      expect(outcomeOf(rubs('5;" "'), steps)).toMatch(/drawn over.*\nRule 4/);
      expect(outcomeOf(rubs('5;"    "'), steps)).toBe("passed");
    });

    test("words with something drawn over them are not absent", () => {
      const game = basic('PRINT AT 21,0;"PAUSED"', ...busy, "PLOT 3,0", "GOTO 50");
      expect(outcomeOf(game, "screen: PAUSED, screen: { hides: PAUSED, within: 99 }")).toMatch(/drawn over.*\nRule 4/);
    });
  });

  test("a failure gives the line, and takes nothing of the ROM's for the program's machine code", () => {
    const { finding } = caseOf(basic('PRINT "A"', "GOTO 20"), "screen: { shows: B, within: 20 }").test().runs[0];
    expect(finding.where).toEqual({ line: expect.objectContaining({ number: 20 }), stack: [], instructions: [] });
    const ended = caseOf(basic("PAUSE 25", 'PRINT "A"'), "screen: { shows: B, within: 99 }").test().runs[0];
    expect(ended.finding.where.line).toBeUndefined();
  });

  describe("rule 5", () => {
    test("no stage in printing a number matches, whichever frame it falls in", () => {
      for (let pad = 0; pad < 12; pad++) {
        const game = basic(`PRINT "${"-".repeat(pad)}"`, 'PRINT AT 2,0;"S ";1000', 'PRINT AT 2,0;"S ";2345', "GOTO 40");
        for (const stage of ["S 1", "S 10", "S 100", "S 2000", "S 2300", "S 2340"]) {
          const { outcome } = caseOf(game, `screen: { shows: ${stage}, within: 40 }`, "lookahead: 0").test().runs[0];
          expect(outcome, `${stage} after ${pad}`).toBe("failed");
        }
      }
    });

    test("nor does a number whose digits are printed over another's, some frames apart", () => {
      const digit = (column, value) => [
        `PRINT AT 0,${column};"${value}"`,
        machine === ZX81 ? "LET a=SIN 1" : "LET a=RND",
      ];
      const game = basic('PRINT "S 000"', ...busy, ...digit(2, 1), ...digit(3, 5), "GOTO 80");
      expect(outcomeOf(game, "screen: { shows: S 100, within: 99 }", "lookahead: 0")).toContain("did not show");
    });

    test("a counter that is shown for a few frames matches", () => {
      const counter = basic("FOR i=1 TO 30", 'PRINT AT 0,0;"N ";i', "LET a=SIN 1", "NEXT i", "GOTO 50");
      expect(outcomeOf(counter, "screen: N 1, screen: N 2, screen: N 9, screen: N 10, screen: N 20")).toBe("passed");
    });

    test("a screenshot waits for a drawing that takes many seconds", () => {
      const curve = basic('PRINT "CURVE"', "FOR x=0 TO 60", "PLOT x,20+9*SIN (x/9)", "NEXT x", "GOTO 50");
      const files = { "whole.bas": curve.content.replace("GOTO 50", "STOP") };
      const shot = "screenshot: { name: s, region: { row: 0, rows: 22 }, reference: whole.bas }";
      expect(outcomeOf(curve, `screen: CURVE, ${shot}`, "", files)).toBe("passed");
    });

    test("a screenshot waits out a pause in a drawing, but not a wait for a key, nor for another picture", () => {
      const first = (between) => {
        const parts = basic('PRINT "ONE"', ...between, 'PRINT AT 5,0;"TWO"', "PAUSE 999");
        const shot = "screenshot: { name: s, region: { row: 0, rows: 22 }, reference: one.bas }";
        return (after = "") =>
          outcomeOf(parts, `screen: ONE, ${shot}${after}`, "", { "one.bas": basic('PRINT "ONE"').content });
      };
      const thinks = Array(5).fill(busy).flat();
      expect(first(thinks)()).toContain("the reference disagrees");
      if (machine !== ZX81) expect(first(["BORDER 1", ...thinks])()).toContain("the reference disagrees");
      expect(first(thinks)(", screen: TWO")).toBe("passed");
      expect(first(["PAUSE 150"])()).toBe("passed");
      expect(first([...thinks, "CLS"])()).toBe("passed");
    });

    test.each(["down: A", "poke: { at: 30000, bytes: [1] }"])(
      "a screenshot does not follow a wait if %s comes between",
      (step) => {
        const game = basic('IF INKEY$="" AND PEEK 30000=0 THEN GOTO 10', 'PRINT "MOVED"', "GOTO 30");
        const control = "controls: { c: { edit: { from: MOVED, to: MOVES }, fails: { step: s } } }";
        expect(outcomesOf(game, `wait: 20, ${step}, screenshot: s`, control)).toEqual(["passed", "caught"]);
      },
    );

    test("a screenshot waits for a drawing that ends in an error, and so catches no control for that", () => {
      const line = (last) => basic('PRINT "LINE"', "FOR x=0 TO 60", "PLOT x,20", "NEXT x", last);
      const files = { "whole.bas": line("STOP").content };
      const shot = "screenshot: { name: s, region: { row: 0, rows: 22 }, reference: whole.bas }";
      expect(outcomeOf(line("PRINT q"), `screen: LINE, ${shot}, report: 2`, "", files)).toBe("passed");
      const control = "controls: { c: { edit: { from: GOTO 50, to: RETURN }, fails: { step: s } } }";
      expect(outcomesOf(line("GOTO 50"), `screen: LINE, ${shot}`, control, files)).toEqual(["passed", "misplaced"]);
    });

    test("a screenshot waits for a picture that is being drawn, but not after a wait, nor for one that never settles", () => {
      const frameOf = (program, steps) =>
        caseOf(program, `${steps}, screenshot: s`).test({ update: true }).runs[0].frames;
      const title = basic("FOR i=1 TO 10", 'PRINT "ROW ";i', "NEXT i", "GOTO 40");
      const files = { "whole.bas": title.content.replace("GOTO 40", "STOP") };
      const shot = "screenshot: { name: s, region: { row: 0, rows: 20 }, reference: whole.bas }";
      expect(outcomeOf(title, `screen: ROW 1, ${shot}`, "", files)).toBe("passed");
      expect(frameOf(title, "wait: 2")).toBe(2);
      const moving = basic("FOR i=1 TO 9999", "PRINT AT 0,0;i", "NEXT i");
      expect(frameOf(moving, "until: { that: peek(0) != 1 }, press: { key: A, hold: 20, gap: 0 }")).toBe(20);
    });
  });
});

/** Machine code that starts at frame 0 or soon after, from BASIC's USR. */
const CODE = {
  spectrum: (bytes) => ({ name: "a.bin", content: Uint8Array.from(bytes), load: 32768 }),
  zx81: (bytes) => ({
    name: "a.b81",
    content: `1 REM ${bytes.map((byte) => `\\${byte.toString(16).padStart(2, "0")}`).join("")}\n2 RAND USR 16514`,
  }),
};
const ALWAYS = "wait: 20, always: { that: peek(0) != 1, for: 20 }";

describe.each(Object.keys(CODE))("machine code on the %s", (machine) => {
  const code = CODE[machine];
  const [free, lastKey] =
    machine === "zx81"
      ? [
          [0x30, 0x75],
          [0x25, 0x40],
        ]
      : [
          [0x40, 0x9c],
          [0x08, 0x5c],
        ];
  const counter = free[0] + 256 * free[1];

  test.each([
    ["jr $", [0x18, 0xfe]],
    ["di; jr $", [0xf3, 0x18, 0xfe]],
    ["a wait for a byte that nothing writes", [0x3a, ...free, 0xb7, 0x28, 0xfa]],
    ["a jump into the editor", machine === "zx81" ? [0xc3, 0xc1, 0x04] : [0xc3, 0xa2, 0x12]],
  ])("%s is stuck", (_, bytes) => {
    expect(outcomeOf(code(bytes), ALWAYS.replace("20", "99"))).toMatch(/was stuck before this step.*\nRule 1/);
    expect(outcomeOf(code(bytes), "wait: 20, expect: peek(0) != 1")).toBe("passed");
  });

  test.each([
    ["counts in memory", [0x21, ...free, 0x34, 0x18, 0xfd]],
    ["waits for a key", [0xaf, 0xdb, 0xfe, 0x1f, 0x38, 0xfa, 0xc9]],
    ["waits for the ROM to store a key", [0x3a, ...lastKey, 0xfe, 0x21, 0x20, 0xf9, 0xc9]],
  ])("a loop that %s is alive", (_, bytes) => expect(outcomeOf(code(bytes), ALWAYS)).toBe("passed"));

  test("a delay that starts again for ever is stuck, but not one that ends, nor a loop that draws and erases", () => {
    const [setBc, countDown] = [
      [0x01, 0, 0],
      [0x0b, 0x78, 0xb1, 0x20, 0xfb],
    ];
    const again = (...bytes) => code([...bytes, 0x18, 254 - bytes.length]);
    expect(outcomeOf(again(0x06, 0, 0x10, 0xfe), ALWAYS)).toContain("was stuck");
    expect(outcomeOf(again(...setBc, ...countDown), ALWAYS)).toContain("was stuck");
    const store = (value) => [0x3e, value, 0x32, 0x00, 0x70];
    const blinks = again(...store(1), ...setBc, ...countDown, ...store(0), ...setBc, ...countDown);
    expect(outcomeOf(blinks, ALWAYS)).toBe("passed");
    const [setD, countD] = [
      [0x16, 20],
      [0x15, 0x20, 0xf8],
    ];
    expect(outcomeOf(code([...setD, ...countDown, ...countD, 0xc9]), ALWAYS)).toBe("passed");
  });

  test("a poke can set a stuck program going", () => {
    const waits = code([0x3a, ...free, 0xb7, 0x28, 0xfa, 0x21, ...free, 0x34, 0x18, 0xfd]);
    expect(outcomeOf(waits, `wait: 20, poke: { at: ${counter}, bytes: 1 }, ${ALWAYS}`)).toBe("passed");
  });

  test("a game that scans one half-row, and seldom, reads its keys and no others", () => {
    // Waits for about ten frames, and counts if A is down.
    const delay = [0x01, 0, machine === "zx81" ? 0x1a : 0x68, 0x0b, 0x78, 0xb1, 0x20, 0xfb];
    const game = code([...delay, 0x3e, 0xfd, 0xdb, 0xfe, 0x1f, 0x38, 0xf1, 0x21, ...free, 0x34, 0x18, 0xeb]);
    expect(outcomeOf(game, `press: A, press: A, wait: 30, expect: peek(${counter}) == 2`)).toBe("passed");
    expect(outcomeOf(game, "wait: 9, expect: peek(0) != 1, press: P")).toContain("did not read P");
  });

  test("rule 6: a routine cannot count on a register or a flag that it is not given", () => {
    const start = machine === "zx81" ? 16514 : 32768;
    const files = { "o.ts": "export const sum = ({ x, y }) => ({ sum: x + y });" };
    const sum = (bytes, steps = "wait: 20", rows = "generate: { count: 30 }") =>
      outcomeOf(
        code([0x18, 0xfe, ...bytes, 0xc9]),
        steps,
        `oracle: o.ts\ntable: { call: ${start + 2}, given: { x: regs.l, y: regs.e }, results: { sum: regs.hl }, ` +
          `expect: sum, ${rows} }`,
        files,
      );
    const [clearD, clearH, add, addWithCarry] = [[0x16, 0], [0x26, 0], [0x19], [0xed, 0x5a]];
    expect(sum([...clearD, ...clearH, ...add])).toBe("passed");
    expect(sum([...clearH, ...add])).toContain("Rule 6");
    expect(sum([...clearD, ...clearH, ...addWithCarry])).toContain("Rule 6");
    expect(sum([...clearH, ...add], "wait: 20, set: { regs.d: 0 }")).toBe("passed");
    // ld a,b; and 0xf8; jr nz,+1; inc l. It is wrong only while B is small, as in a loop whose count is never set.
    const needsLargeB = [0x78, 0xe6, 0xf8, 0x20, 0x01, 0x2c];
    expect(sum([...needsLargeB, ...clearD, ...clearH, ...add], "wait: 20", "generate: { count: 99 }")).toContain(
      "Rule 6",
    );
    const invertCarry = [0x3f];
    for (const x of [1, 2, 3, 4, 5, 6])
      for (const carry of [[], invertCarry])
        expect(
          sum([...clearD, ...clearH, ...carry, ...addWithCarry], "wait: 20", `rows: [{ x: ${x}, y: 1 }]`),
        ).toContain("Rule 6");
  });

  test("rule 6: nor on a flag that is also its result", () => {
    const at = (machine === "zx81" ? 16514 : 32768) + 2;
    const table = `{ call: ${at}, given: { x: regs.a }, results: { odd: regs.carry }, expect: odd, rows: [{ x: 1 }, { x: 2 }] }`;
    const files = { "o.ts": "export const odd = ({ x }) => ({ odd: x & 1 });" };
    const odd = (opcode) =>
      outcomeOf(code([0x18, 0xfe, opcode, 0xc9]), "wait: 20", `oracle: o.ts\ntable: ${table}`, files);
    const [rra, ccf, nop] = [0x1f, 0x3f, 0];
    expect([rra, ccf, nop].map(odd)).toEqual([
      "passed",
      expect.stringContaining("Rule 6"),
      expect.stringContaining("Rule 6"),
    ]);
  });
});

describe("machine code on the Spectrum", () => {
  const code = CODE.spectrum;

  test("jr $ under an interrupt of its own is alive, and that can read the keys", () => {
    const vector = [0x21, 0x10, 0x80, 0x22, 0xff, 0x90, 0x3e, 0x90, 0xed, 0x47, 0xed, 0x5e, 0xfb, 0x18, 0xfe, 0];
    const handler = [0x3e, 0xfd, 0xdb, 0xfe, 0x1f, 0x38, 0x03, 0x32, 0x40, 0x9c, 0xfb, 0xc9];
    expect(outcomeOf(code([...vector, ...handler]), `${ALWAYS}, press: A, expect: peek(40000) != 0`)).toBe("passed");
  });

  test("a screenshot is not of the loader's words, where `reach` stops the program before it has run", () => {
    const listing = { name: "a.bas", content: "10 POKE 32768,24: POKE 32769,254: RANDOMIZE USR 32768" };
    const tape = { name: "a.tap", content: spectrum48k.files.package([listing], "a", ".tap") };
    expect(outcomeOf(tape, "reach: 32768, screenshot: s")).toMatch(/has not run yet.*\nRule 4/);
  });

  test("a tune is alive until its last note, though it writes no memory", () => {
    // A delay, out (254),a, the same again 5 times, and then jr $.
    const tune = [0x16, 5, 0x0b, 0x78, 0xb1, 0x20, 0xfb, 0xd3, 0xfe, 0x15, 0x20, 0xf6, 0x18, 0xfe];
    expect(outcomeOf(code(tune), ALWAYS)).toBe("passed");
    expect(outcomeOf(code(tune), `wait: 150, ${ALWAYS}`)).toContain("was stuck");
  });

  test("a long call of the ROM is alive, but a stray return into it is not", () => {
    const beep = [0x21, 0x6a, 0x06, 0x11, 0x00, 0x10];
    expect(outcomeOf(code([...beep, 0xcd, 0xb5, 0x03, 0x18, 0xf5]), ALWAYS)).toBe("passed");
    expect(outcomeOf(code([0x01, 0x00, 0x10, 0xc5, 0xc9]), ALWAYS)).toMatch(/Rule 1|crashed|stopped/);
    expect(outcomeOf(code([0x01, 0x56, 0x05, 0xc5, 0xc9]), ALWAYS)).toContain("control has left it for the ROM");
  });

  test("a note of minutes is alive if the program asked for it, and lost if the ROM did", () => {
    const note = [0x21, 0x6a, 0x06, 0x11, 0xff, 0xff];
    expect(outcomeOf(code([...note, 0xcd, 0xb5, 0x03, 0x18, 0xf5]), ALWAYS)).toBe("passed");
    // The editor's own call of BEEPER, under a call of the ROM that the program has left on the stack.
    const stray = [0x01, 0x13, 0x80, 0xc5, ...note, 0xc3, 0x91, 0x10, 0, 0, 0, 0xcd, 0xaf, 0x0d];
    expect(outcomeOf(code(stray), ALWAYS)).toContain("control has left it for the ROM");
  });

  test("a key that cuts a loop's PAUSE short is still read by one pass", () => {
    const work = Array.from({ length: 4 }, (_, n) => `LET y=x*2+${n}`);
    const loop = ['IF INKEY$="o" THEN LET x=x-1', 'PAUSE 6: PRINT AT 20,x;" = "', ...work, "GO TO 20"];
    const game = basicFor(SPECTRUM, ["LET x=25", ...loop]);
    const presses = Array.from({ length: 10 }, (_, n) => `wait: ${n + 1}, press: O, expect: vars.x == ${24 - n}`);
    expect(outcomeOf(game, presses.join(", "))).toBe("passed");
  });

  test("a routine still finds its data through IX", () => {
    // ld ix,40000; jr $; and then add a,(ix+0); ret
    const program = code([0xdd, 0x21, 0x40, 0x9c, 0x18, 0xfe, 0xdd, 0x86, 0x00, 0xc9]);
    const table =
      "oracle: o.ts\ntable: { call: 32774, given: { x: regs.a }, results: { y: regs.a }, expect: plus, generate: {} }";
    const files = { "o.ts": "export const plus = ({ x }) => ({ y: (x + 7) & 255 });" };
    expect(outcomeOf(program, "wait: 1, poke: { at: 40000, bytes: 7 }", table, files)).toBe("passed");
  });

  test("a Kempston joystick is read from its port", () => {
    const game = { ...code([0xdb, 0x1f, 0xb7, 0x28, 0xfb, 0xc9]), machine: "{ joystick: kempston }" };
    expect(outcomeOf(game, "press: FIRE, report: 0")).toBe("passed");
  });
});

describe("rule 4 refuses a check", () => {
  const program = basicFor(SPECTRUM, ['LET k$="A": LET n=1: DIM a(2)', "GO TO 20", "RETURN"]);

  test.each([
    ["gosub: 30, always: { that: tstates < 99999, for: 9 }", "can change during this step"],
    ["gosub: 30, until: tstates < 99999", "can change during this step"],
    ["expect: peek(0) < 256", "true whatever the program does"],
    ["expect: regs.a != 300 && regs.carry >= 0", "true whatever the program does"],
    ["expect: vars.n == vars.n", "true whatever the program does"],
    [`expect: '!(vars["k$"] in [65, 66])'`, "compares text with a number"],
    [`expect: '!("A" in vars.a)'`, "compares text with a number"],
  ])("%s", (steps, message) => expect(outcomeOf(program, `wait: 9, ${steps}`)).toContain(message));

  test("but not one that has a part which can fail", () => {
    expect(outcomeOf(program, "wait: 9, expect: 'peek(0) >= 0 && vars.n in [1, 2] && 0 in vars.a'")).toBe("passed");
  });
});

test.each(["", "params: { n: 1 }", "machine: spectrum-48k", "load: instant"])(
  "a variant of {%s} changes nothing",
  (change) => {
    const more = `params: { n: 1 }\nvariants: { same: { ${change} } }`;
    expect(outcomeOf(basicFor(SPECTRUM, ['PRINT "HI"']), "screen: HI", more)).toContain("this variant changes nothing");
  },
);

test("a number at the end of a row is whole, unless the next row has nothing but more digits", () => {
  const showing = (text) =>
    outcomeOf(basicFor(SPECTRUM, [`PRINT AT 0,24;"${text}"`]), "wait: 9, screen: { shows: SCORE 10, within: 5 }");
  expect([showing("SCORE 103 LIVES"), showing("SCORE 100")]).toEqual([
    "passed",
    expect.stringContaining("did not show"),
  ]);
});

test("a check that fails after a very quick loop has read a press several times says so", () => {
  const game = basicFor(SPECTRUM, ["LET x=0", 'LET x=x+(INKEY$="p"): FOR i=1 TO 6: NEXT i', "GOTO 20"]);
  expect(outcomeOf(game, "wait: 9, press: P, expect: vars.x == 1")).toContain("more than one pass");
  const bat = basicFor(SPECTRUM, [
    "LET x=9",
    'PRINT AT 0,0;"X ";x;" ";AT 20,x;" = "',
    'IF INKEY$="p" THEN LET x=x+1',
    "GOTO 20",
  ]);
  for (const wait of [5, 6, 7, 8])
    expect(outcomeOf(bat, `wait: ${wait}, press: P, expect: vars.x == 10`)).toContain("more than one pass");
});

test.each(["press: 1, press: 2, press: 2", 'type: "122"'])("%s is not lost to a program that clears LAST K", (keys) => {
  const ask = ["POKE 23560,0", "IF PEEK 23560=0 THEN GO TO 30", "LET a$=a$+CHR$ PEEK 23560: BEEP .6,0: GO TO 20"];
  const game = basicFor(SPECTRUM, ['LET a$="": FOR i=1 TO 4: NEXT i', ...ask]);
  for (const wait of [0, 1, 2])
    expect(outcomeOf(game, `wait: ${wait}, ${keys}, expect: 'vars["a$"] == "122"'`, "lookahead: 0")).toBe("passed");
});

test.each(["INPUT a$", "PAUSE 0"])("typing for %s does not wait out the BEEP that it brings about", (ask) => {
  const game = basicFor(SPECTRUM, ["LET n=0", ask, 'LET n=n+1: PRINT "WRONG": BEEP 1,0: CLS: GO TO 20']);
  const steps = 'type: "\\n", screen: { shows: WRONG, within: 9 }, type: "\\n", press: ENTER, expect: vars.n == 3';
  expect(outcomeOf(game, steps, "lookahead: 0")).toBe("passed");
});

test("a screenshot waits half a minute for a drawing, and for one that begins by colouring the screen", () => {
  const frames = (...lines) => caseOf(basicFor(SPECTRUM, lines), "screenshot: s").test({ update: true }).runs[0].frames;
  expect(frames("FOR x=0 TO 255: PLOT x,80: PAUSE 6: NEXT x")).toBeGreaterThan(1500);
  expect(frames("PAPER 5: CLS", "FOR x=0 TO 255: PLOT x,80: PAUSE 1: NEXT x")).toBeGreaterThan(250);
});

test("a screenshot waits for a picture of solid cells that take long to work out", () => {
  const cells = basicFor(SPECTRUM, ['FOR x=0 TO 7: PRINT AT 2,x; PAPER 1;" ": BEEP .4,0: NEXT x', "PAUSE 0"]);
  expect(caseOf(cells, "screenshot: s").test({ update: true }).runs[0].frames).toBeGreaterThan(140);
});

test("a check that fails after several presses says that an earlier one was read twice", () => {
  const game = basicFor(SPECTRUM, [
    "LET x=0",
    'LET x=x+(INKEY$="p"): FOR i=1 TO 4: NEXT i: IF x<2 THEN GOTO 20',
    "PAUSE 0: GOTO 30",
  ]);
  expect(outcomeOf(game, "wait: 9, press: P, press: Q, expect: vars.x == 1")).toContain("P was down");
});

test("a screenshot waits longer for a program whose variables change", () => {
  const graph = basicFor(SPECTRUM, ["DRAW 255,0", "FOR i=1 TO 400: LET y=SIN i: NEXT i", "DRAW 0,99", "PAUSE 0"]);
  expect(caseOf(graph, "screenshot: s").test({ update: true }).runs[0].frames).toBeGreaterThan(800);
});

test("a screenshot waits for a drawing that looks for a key in each pause, unless a key is to come", () => {
  const row = 'PRINT "*": BEEP .3,0: IF INKEY$="q" THEN STOP';
  const rows = basicFor(SPECTRUM, ["FOR i=1 TO 9", row, "BEEP .3,0: NEXT i", "PAUSE 0"]);
  const control = "controls: { c: { edit: { from: TO 9, to: TO 8 }, fails: { step: s } } }";
  expect(outcomesOf(rows, 'screen: "*", screenshot: s', control)).toEqual(["passed", "caught"]);
  expect(outcomeOf(rows, 'screen: "*", screenshot: s, press: Q, report: 9, expect: vars.i == 1')).toBe("passed");
});

test.each([SPECTRUM, ZX81])("a screenshot waits for a board that is printed again in place, on %j", (machine) => {
  const cells = ["FOR c=1 TO 30", 'PRINT AT 2,c;".O"(1+(c=x))', "LET y=SIN c", "NEXT c"];
  const turn = ['IF INKEY$<>"p" THEN GOTO 70', "LET x=x+1", "GOTO 20"];
  const game = basicFor(machine, ["LET x=27", 'PRINT AT 0,0;"TURN ";x<>27', ...cells, ...turn]);
  const control = "controls: { c: { edit: { from: +1, to: -1 }, fails: { step: s } } }";
  const steps = "screen: TURN 0, press: P, screen: TURN 1, screenshot: s";
  expect(outcomesOf(game, steps, control)).toEqual(["passed", "caught"]);
  expect(outcomesOf(game, `${steps}, expect: vars.x > 0`, control)).toEqual(["passed", "caught"]);
});

test("a screenshot keeps a message that is only wiped after a delay loop", () => {
  const lines = ['PRINT "TITLE"\'"OH"', "FOR i=1 TO 200: NEXT i", 'PRINT AT 1,0;"  "', "PAUSE 0"];
  expect(caseOf(basicFor(SPECTRUM, lines), "screenshot: s").test({ update: true }).runs[0].frames).toBeLessThan(9);
});

test("a turn may take over 250 frames while its variables change", () => {
  const turn = ["FOR i=1 TO 200: LET y=SIN i: NEXT i", "LET g=g+1: GO TO 20"];
  const life = basicFor(SPECTRUM, ["LET g=0", 'PRINT AT 0,0;"GEN ";g', 'IF INKEY$="" THEN GO TO 30', ...turn]);
  const after = (check) => outcomeOf(life, `screen: GEN 0, press: N, ${check}`);
  expect(after("expect: vars.g == 1")).toBe("passed");
  expect(after("expect: vars.g == 0")).toContain("is false");
  expect(after("screen: GEN 0")).toContain("left from before the last key");
});

test("an `expect` that follows a `screen` still waits for the answer to the key, but for no more", () => {
  const bank = (then) =>
    basicFor(SPECTRUM, ["LET b=100", "INPUT a", `IF a>b THEN PRINT "NO": BEEP .9,0${then}`, "LET b=b-a: GO TO 20"]);
  const steps = (balance) => `type: "500\\n", screen: NO, expect: vars.b == ${balance}`;
  expect(outcomeOf(bank(": GO TO 20"), steps(100))).toBe("passed");
  expect(outcomeOf(bank(""), steps(100))).toContain("is false");
  expect(outcomeOf(bank(""), steps(-400))).toBe("passed");
  const play = ["LET s=0: PAUSE 0", "FOR s=1 TO 60: PRINT AT 0,0;s;INKEY$: NEXT s", 'PRINT "OVER": BEEP 1,0: GO TO 10'];
  expect(outcomeOf(basicFor(SPECTRUM, play), "press: A, screen: OVER, expect: vars.s == 0")).toContain("is false");
});

test("a failure says that a press only cut a PAUSE short", () => {
  const menu = (frames) =>
    basicFor(SPECTRUM, [`PRINT "HI": PAUSE ${frames}: BEEP 1,0`, 'IF INKEY$<>"q" THEN GO TO 20']);
  const steps = "screen: HI, press: Q, screen: { shows: BYE, within: 9 }";
  expect(outcomeOf(menu(150), steps)).toContain("cut a PAUSE short");
  expect(outcomeOf(menu(0), steps)).not.toContain("cut a PAUSE short");
});

test("a number that is printed a digit at a time is not whole before its comma", () => {
  const code = basicFor(SPECTRUM, ['FOR i=1 TO 6: PRINT "47,193"(i);: BEEP .25,0: NEXT i', "PAUSE 0"]);
  const shown = (words) => outcomeOf(code, `screen: { shows: "${words}", within: 200 }`);
  expect([shown("47"), shown("47,193")]).toEqual([expect.stringContaining("did not show"), "passed"]);
});

test("each line of one `type` is an input", () => {
  const rooms = (up) =>
    basicFor(SPECTRUM, ['PRINT "HALL"', "INPUT a", `PRINT "CELLAR" AND a=1;"${up}" AND a=2`, "GO TO 20"]);
  const steps = 'type: "1\\n2\\n", screen: { shows: HALL, within: 99 }';
  expect(outcomeOf(rooms("HALL"), steps)).toBe("passed");
  expect(outcomeOf(rooms("CELLAR"), steps)).toContain("in an old line");
});

test("a line that came wrongly with one answer does not stand for the next, which is silent", () => {
  const guess = (sign) =>
    basicFor(ZX81, [
      'PRINT "GUESS"',
      "INPUT g",
      'IF g<42 THEN PRINT "LOW"',
      `IF g${sign}42 THEN PRINT "HIGH"`,
      "GOTO 20",
    ]);
  const steps = 'type: "10\\n", screen: LOW, type: "50\\n", screen: { shows: HIGH, within: 99 }';
  expect(outcomeOf(guess(">"), steps)).toBe("passed");
  expect(outcomeOf(guess("<"), steps)).toContain("in an old line");
  expect(outcomeOf(guess(">"), 'type: "10\\n", screen: LOW, type: "42\\n", screen: LOW')).toContain("in an old line");
  expect(outcomeOf(guess(">"), 'type: "10\\n", type: "42\\n", screen: LOW')).toBe("passed");
});

test("an old line that no step saw satisfies no check of a later turn", () => {
  const lander = (burn) =>
    basicFor(SPECTRUM, [
      "LET f=50: LET t=0",
      'PRINT "TURN ";t;" FUEL ";f',
      "INPUT b",
      `LET f=f-${burn}: LET t=t+1: GO TO 20`,
    ]);
  const steps = 'type: "0\\n", screen: TURN 1, type: "5\\n", screen: TURN 2, screen: { shows: FUEL 45, within: 99 }';
  expect(outcomeOf(lander("b"), steps)).toBe("passed");
  expect(outcomeOf(lander("5"), steps)).toContain("in an old line");
});

test("a typed line that gets no answer leaves no line that was seen standing, unless the case waits", () => {
  const rooms = basicFor(SPECTRUM, ['PRINT "HALL"', "INPUT a", 'IF a=1 THEN PRINT "WHICH DOOR"', "GO TO 20"]);
  const then = (words, wait = "") =>
    outcomeOf(
      rooms,
      `screen: HALL, type: "1\\n", screen: WHICH DOOR, type: "2\\n", ${wait}screen: { shows: ${words}, within: 99 }`,
    );
  for (const words of ["WHICH DOOR", "HALL"]) {
    expect(then(words)).toContain("in an old line");
    expect(then(words, "wait: 9, ")).toBe("passed");
  }
});

test.each([SPECTRUM, ZX81])(
  "a message's PAUSE takes no key from the menu, and a poem's is waited out, on %j",
  (machine) => {
    const menu = basicFor(machine, [
      'PRINT "NO"',
      "PAUSE 100",
      "CLS",
      "LET y=SIN SIN 1",
      'IF INKEY$<>"q" THEN GOTO 50',
      'PRINT "BYE"',
    ]);
    expect(outcomeOf(menu, "screen: NO, press: Q, screen: BYE")).toBe("passed");
    const poem = basicFor(machine, ['PRINT "ONE"', "PAUSE 50", 'PRINT "TWO"', "PAUSE 100", 'PRINT "END"', "GOTO 60"]);
    const control = "controls: { c: { edit: { from: END, to: AND }, fails: { step: s } } }";
    expect(outcomesOf(poem, "screen: ONE, screenshot: s", control)).toEqual(["passed", "caught"]);
  },
);

test("the answer to a key goes on past another read in the same pass", () => {
  const shot = 'IF INKEY$="f" THEN LET a=a-1: PRINT AT 9,0;"BANG": BEEP 1,0: PRINT AT 9,0;"    "';
  const status = 'LET y=SIN SIN 1: PRINT AT 0,0;"AMMO ";a: PRINT AT 3,0;RND: GO TO 20';
  const game = basicFor(SPECTRUM, ["LET a=3", shot, 'IF INKEY$="r" THEN LET a=3', status]);
  const after = (ammo) => outcomeOf(game, `screen: AMMO 3, press: F, screen: { shows: AMMO ${ammo}, within: 199 }`);
  expect([after(2), after(3)]).toEqual(["passed", expect.stringContaining("left from before the last key")]);
});

test("a screenshot follows a drawing that crosses the words of the last `screen`", () => {
  const graph = basicFor(SPECTRUM, ['PRINT "GRAPH"', "FOR i=1 TO 150: LET y=SIN i: NEXT i", "PLOT 20,175: PLOT 9,999"]);
  expect(outcomeOf(graph, "screen: GRAPH, screenshot: s")).toContain("Integer out of range");
});

test("a control that is meant to end is caught at a check if it names both", () => {
  const door = basicFor(SPECTRUM, [
    "LET k=0: INPUT a",
    'IF a AND k THEN PRINT "FREE": STOP',
    'PRINT "LOCKED": GO TO 10',
  ]);
  const steps = 'type: "1\\n", { id: s, screen: { shows: LOCKED, within: 99 } }';
  const control = (fails) =>
    outcomesOf(door, steps, `controls: { c: { edit: { from: " AND k", to: "" }, fails: { ${fails} } } }`)[1];
  expect(["report: 9, step: s", "report: 0, step: s", "report: 9", "step: s"].map(control)).toEqual([
    "caught",
    "misplaced",
    "misplaced",
    "misplaced",
  ]);
});

test("an old line is no answer where a turn takes two inputs", () => {
  const bank = (sign) =>
    basicFor(SPECTRUM, ["LET b=100", 'PRINT "HAS ";b', "INPUT c: INPUT a", `LET b=b+a*(c=1)${sign}a*(c=2): GO TO 20`]);
  const steps =
    'screen: HAS 100, type: "1\\n5\\n", screen: HAS 105, type: "2\\n5\\n", screen: { shows: HAS 100, within: 99 }';
  expect(outcomeOf(bank("-"), steps)).toBe("passed");
  expect(outcomeOf(bank("+"), steps)).toContain("in an old line");
});

test.each([SPECTRUM, ZX81])("a variable does not show a key that its statement has yet to read, on %j", (machine) => {
  const ski = basicFor(machine, ["LET x=15", 'PRINT AT 5,x;" V "', 'LET x=x+(INKEY$="8")-(INKEY$="5")', "GOTO 20"]);
  for (const x of [14, 13, 12, 11, 10])
    expect(outcomeOf(ski, `screen: V, press: { key: 5, until: vars.x == ${x} }, expect: vars.x == ${x}`)).toBe(
      "passed",
    );
});

test("a control that ends during the `always` that it names is told how to say so", () => {
  const count = basicFor(SPECTRUM, ["LET n=0", "PAUSE 99: LET n=1", "GO TO 20"]);
  const control = (way) => {
    const more = `controls: { c: { edit: { from: GO TO 20, to: GO TO 99 }, fails: { ${way}step: a } } }`;
    return caseOf(count, "wait: 5, { id: a, always: { that: vars.n < 2, for: 200 } }", more).test().runs[1];
  };
  expect(control("").finding.details.at(-1)).toContain("add `report: 0` to its `fails`");
  expect(control("report: 0, ").outcome).toBe("caught");
});

test("a word is not whole while a BEEP comes between its letters", () => {
  const typed = basicFor(SPECTRUM, ['FOR i=1 TO 6: PRINT "NEARLY"(i);: BEEP .2,0: NEXT i', "PAUSE 0"]);
  expect(outcomeOf(typed, "screen: { shows: NEAR, within: 99 }")).toContain("did not show");
});

test("a screenshot waits for what a ZX81 draws in FAST mode", () => {
  const circle = basicFor(ZX81, ["FAST", "FOR t=0 TO 60", "PLOT 32+20*COS t,22+20*SIN t", "NEXT t", "SLOW"]);
  const control = "controls: { c: { edit: { from: 20*COS, to: 10*COS }, fails: { step: s } } }";
  expect(outcomesOf(circle, "screenshot: s", control)).toEqual(["passed", "caught"]);
});

test("a screenshot waits out the blank screen that follows a hides", () => {
  const game = basicFor(SPECTRUM, ['PRINT "READY": PAUSE 99: CLS', "FOR i=1 TO 150: NEXT i", 'PRINT "GO": PAUSE 0']);
  const control = `controls: { c: { edit: { from: GO, to: UP }, fails: { step: s } } }`;
  expect(outcomesOf(game, "screen: READY, screen: { hides: READY }, screenshot: s", control)).toEqual([
    "passed",
    "caught",
  ]);
});

test.each(["", "until: vars.n == 1, "])(
  "variables can be read in a run that starts late, in search of luck: %s",
  (first) => {
    const control = "controls: { c: { edit: { from: HELLO, to: HELO }, fails: { step: s } } }";
    const hello = basicFor(SPECTRUM, ["LET n=1", 'PRINT "HELLO"']);
    expect(outcomesOf(hello, `${first}screenshot: s`, control)).toEqual(["passed", "caught"]);
  },
);

test("a picture with FLASH is the same whenever it was drawn", () => {
  const game = basicFor(SPECTRUM, ["PAUSE 1", 'PRINT FLASH 1;"OVER"', "GO TO 30"]);
  const variants = [9, 17, 25].map((frames) => `v${frames}: { edit: { from: PAUSE 1, to: PAUSE ${frames} } }`);
  const project = caseOf(game, "screen: OVER, screenshot: over", `lookahead: 0\nvariants: { ${variants} }`);
  expect(project.test({ update: true }).status).toBe("passed");
  for (const run of ["variant-v9", "variant-v17", "variant-v25"])
    expect(project.read(`evidence/a.case/${run}/over.png`)).toBe(project.read("evidence/a.case/base/over.png"));
});

test("a cursor that is half drawn in a ZX81's first picture is not taken for lettering", () => {
  const game = basicFor(ZX81, ["FAST", 'PRINT "TOTAL 0"', "INPUT N"]);
  expect(outcomeOf(game, "screen: TOTAL 0, screen: { hides: ERROR }", "lookahead: 0")).toBe("passed");
});

test.each([
  ["CASH 10", false],
  ["500", false],
  ["CASH 10,500", true],
  ["AT 3", true],
])("a comma joins only thousands: %s is %s", (words, isThere) => {
  expect(hasWords(["CASH 10,500 AT 3,12"], words)).toBe(isThere);
});

test("a number is not whole while its next digits are being worked out", () => {
  const game = basicFor(SPECTRUM, ["LET s=10", 'PRINT "SCORE ";s;INT (s^2/SQR 400)', "PAUSE 0"]);
  expect(outcomeOf(game, "screen: { shows: SCORE 10, within: 50 }")).toContain("did not show");
});

test("words with a line through them have not gone, but words under a block of graphics have", () => {
  const after = (line) =>
    outcomeOf(
      basicFor(SPECTRUM, ['PRINT AT 5,5;"READY": PAUSE 30', line, "PAUSE 0"]),
      "screen: READY, screen: { hides: READY, within: 200 }",
    );
  expect(after("PLOT 0,131: DRAW 255,0")).toContain("drawn over");
  expect(after("FOR y=128 TO 135: PLOT 0,y: DRAW 99,0: NEXT y")).toBe("passed");
});

test("a 48K listing starts whatever its length", () => {
  for (let length = 200; length < 220; length++) {
    const game = basicFor(SPECTRUM, ['PRINT "HI"', `REM ${"x".repeat(length - 10)}`]);
    expect(caseOf(game, "screen: HI", "lookahead: 0").test().status, `${length}`).toBe("passed");
  }
});

test.each([
  ['PLAY "xyz"', "k Invalid note name"],
  ['LOAD !"x"', "h File does not exist"],
])("the 128K's own report for %s is given in its words, and expected by its letter", (line, words) => {
  expect(outcomeOf(basicFor(SPECTRUMS[1], [line]), "survives: 50")).toContain(`${words}, 10:1`);
  const expecting = (code) => outcomeOf(basicFor(SPECTRUMS[1], [line]), `report: ${code}`);
  expect([words[0], words[0].toUpperCase()].map(expecting)).toEqual(["passed", expect.stringContaining(words)]);
});

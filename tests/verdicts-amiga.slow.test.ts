/** The rules of a verdict on the Amiga, in Blitz and in assembly. */

import { describe, expect, test } from "vitest";
import { amiga500 } from "../machines/amiga/model.ts";
import { caseOf, outcomeOf, outcomesOf } from "./support/verdicts.ts";

const blitz = (...lines) => ({ name: "a.bb2", content: lines.join("\n") });
const inWindow = (...lines) => blitz("WbToScreen 0", 'Window 0,0,100,400,100,$1000,"",1,2', ...lines);
const assembly = (...lines) => ({ name: "a.s", content: lines.join("\n") });
const onDisk = ({ name, content }) => ({
  name: "a.adf",
  content: amiga500.files.package([{ name, content }], "a", ".adf"),
});
/** Asks for a name in a CON: window of its own, then runs `lines` with the handle in D7, and sleeps. */
const inOwnConsole = (...lines) =>
  assembly(
    " move.l 4.w,a6",
    " lea dos(pc),a1",
    " jsr -408(a6) ; OldOpenLibrary",
    " move.l d0,a6",
    " move.l #con,d1",
    " move.l #1005,d2",
    " jsr -30(a6) ; Open",
    " move.l d0,d7",
    " move.l #prompt,d2",
    " moveq #6,d3",
    " bsr write",
    ...lines,
    "l moveq #10,d1",
    " jsr -198(a6) ; Delay",
    " bra.s l",
    "write move.l d7,d1",
    " jmp -48(a6)",
    "read move.l d7,d1",
    " move.l #line,d2",
    " moveq #40,d3",
    " jsr -42(a6)",
    " move.l d0,d3",
    " rts",
    "line ds.b 40",
    'prompt dc.b "Name? "',
    'dos dc.b "dos.library",0',
    'con dc.b "CON:0/20/400/100/A",0',
  );
const IDLE = "Repeat:VWait:Forever";
const ALWAYS = "always: { that: peek(0) != 1, for: 20 }";
const TAKE_OVER = " move.w #$7fff,$dff09a";

describe("rule 1", () => {
  test.each(["press: B", "down: B", "type: B", "mouse: { right: 1 }", ALWAYS])("%s fails after an exit", (step) => {
    expect(outcomeOf(blitz("a=1"), `wait: 30, ${step}, expect: peek(0) != 1`)).toMatch(
      /had ended.*\nRule 1.*`exits: 0`/,
    );
    expect(outcomeOf(blitz("a=1"), `exits: 0, ${step}`, "lookahead: 0")).toBe("passed");
  });

  test("a program that runs on through cleared memory has crashed", () => {
    const strays = assembly(" jmp empty", " section a,bss", "empty ds.b 200000");
    expect(outcomeOf(strays, "survives: 2", "lookahead: 0")).toMatch(/no code, only zeros, at address .*empty\+/);
  });

  describe("a Blitz program that is closing its window", () => {
    const quits = inWindow('n.w=3 : Print "READY"', "Repeat : VWait : Until Joyb(1)", "End");
    const afterEnd = "screen: READY, down: FIRE, wait: 3";

    test.each(["always: { that: vars.n == 3, for: 5 }", "press: { key: A, hold: 2 }"])("fails %s", (step) => {
      expect(outcomeOf(quits, `${afterEnd}, ${step}`)).toMatch(/had ended before this step.*\nRule 1/);
    });

    test("fails an `always` that is over before the window has closed", () => {
      const steps = "screen: READY, down: FIRE, always: { that: vars.n == 3, for: 8 }";
      expect(outcomeOf(quits, steps)).toContain("had ended within 8 of 8 frames");
    });

    test("is a dead control from its `End`, though the window closes late in the step", () => {
      const control = "controls: { c: { edit: { from: n.w=3, to: End }, fails: { step: shown } } }";
      expect(outcomesOf(quits, "{ screen: READY, id: shown }", control)).toEqual(["passed", "misplaced"]);
    });

    test("can be read, and survives", () => {
      expect(outcomeOf(quits, `${afterEnd}, expect: vars.n == 3, survives: 2, exits: 0`)).toBe("passed");
    });

    test("is a dead control, which only a `fails` that names the ending catches", () => {
      const game = inWindow('n.w=0 : Print "READY"', "Repeat : VWait : Until Joyb(1)", "n=1", IDLE);
      const caught = (check, fails) =>
        outcomesOf(
          game,
          `${afterEnd}, { ${check}, id: one }`,
          `lookahead: 0\ncontrols: { c: { edit: { from: n=1, to: End }, fails: ${fails} } }`,
        )[1];
      expect(caught("expect: vars.n == 1", "{ step: one }")).toBe("misplaced");
      expect(caught("always: { that: vars.n == 1, for: 5 }", "{ exits: 0, step: one }")).toBe("caught");
    });
  });

  test("a control that is stuck is not caught by a later check, unless the unbroken program stops too", () => {
    const steps = "wait: 30, { expect: vars.n == 3, id: total }";
    const control = (to) => `controls: { c: { edit: { from: n.w=3, to: "${to}" }, fails: { step: total } } }`;
    expect(outcomesOf(blitz("n.w=3", IDLE), steps, control("n.w=0:Repeat:Forever"))).toEqual(["passed", "misplaced"]);
    expect(outcomesOf(blitz("n.w=3", "Repeat:Forever"), steps, control("n.w=4"))).toEqual(["passed", "caught"]);
  });

  test("nor is one that is closing its window as the check begins", () => {
    const game = inWindow('Repeat:VWait:Until Inkey$<>""', 'Print "HIT"', IDLE);
    const control = `controls: { c: { edit: { from: 'Print "HIT"', to: End }, fails: { step: hit } } }`;
    expect(outcomesOf(game, "press: A, { screen: HIT, id: hit }", control)).toEqual(["passed", "misplaced"]);
  });

  test("a loop that nothing can end is stuck, but one that waits for the mouse is not", () => {
    for (const program of [blitz("Repeat:Forever"), assembly(TAKE_OVER, "l bra.s l")])
      expect(outcomeOf(program, `wait: 30, ${ALWAYS}`)).toContain("was stuck");
    const waits = assembly(TAKE_OVER, "l btst #6,$bfe001", " bne.s l", " moveq #0,d0", " rts");
    expect(outcomeOf(waits, `wait: 5, ${ALWAYS}, press: MOUSE_LEFT, exits: 0`)).toBe("passed");
  });

  test("so is one that waits for a variable of its own, unless an interrupt can change that", () => {
    expect(outcomeOf(blitz("n.w=200", "While n=200:Wend"), `wait: 30, ${ALWAYS}`)).toContain("was stuck");
    const waits = (enable) =>
      assembly(
        TAKE_OVER,
        " move.l #v,$6c",
        ` move.w #${enable},$dff09a`,
        "l cmp.w #9999,n",
        " bne.s l",
        " rts",
        "v addq.w #1,n",
        " move.w #$20,$dff09c",
        " rte",
        "n dc.w 0",
      );
    for (const wrong of ["$8020", "$c010"])
      expect(outcomeOf(waits(wrong), `wait: 5, ${ALWAYS}`)).toContain("was stuck");
    expect(outcomeOf(waits("$c020"), `wait: 5, ${ALWAYS}`)).toBe("passed");
  });

  test("a CPU that runs where there is no memory has crashed, though its interrupts go on", () => {
    const lost = assembly(
      TAKE_OVER,
      " move.l #v,$6c",
      " move.w #$c020,$dff09a",
      "l bra.s l",
      "v move.w #$20,$dff09c",
      " move.l #$400000,2(sp)",
      " rte",
    );
    expect(outcomeOf(lost, ALWAYS)).toContain("ran where there is no memory");
  });

  test("words have not been wiped if they go only when the program ends, much later", () => {
    const shown = (...lines) => inWindow('Print "PAUSED"', "VWait 100", ...lines);
    const steps = "screen: PAUSED, screen: { hides: PAUSED }";
    expect(outcomeOf(shown(), steps)).toMatch(/had ended as "PAUSED" went.*\nRule 1/);
    expect(outcomeOf(shown(), `${steps}, exits: 0`)).toBe("passed");
    expect(outcomeOf(shown("InnerCls", "VWait 100"), steps)).toBe("passed");
  });

  test("a program that waits for a table's next row is alive", () => {
    const doubles = assembly(
      "n move.b #1,done",
      "l tst.b ready",
      " beq.s l",
      " move.b x,y",
      " clr.b ready",
      " bra.s n",
      "y dc.b 0",
      "done dc.b 0",
      "x dc.b 0",
      "ready dc.b 0",
    );
    const table = `oracle: o.ts
observer: { at: { symbol: y }, complete: { 1: 1 }, fields: { y: { offset: 0, type: u8 } } }
table: { input: { at: { symbol: x }, ready: { 1: 1 }, fields: { x: { offset: 0, type: u8 } } }, expect: same, rows: [{ x: 3 }] }`;
    const files = { "o.ts": "export const same = ({ x }) => ({ y: x });" };
    expect(outcomeOf(doubles, "survives: 20, table: here, survives: 20", table, files)).toBe("passed");
  });
});

describe("rule 2", () => {
  test("a slow loop sees each push of the joystick once", () => {
    const game = blitz("x.w=0", "Repeat", "x=x+Joyx(1)", "VWait 15", "Forever");
    const steps = "wait: 22, press: JOY_RIGHT, press: JOY_RIGHT, press: JOY_LEFT, press: JOY_RIGHT, wait: 40";
    expect(outcomeOf(game, `${steps}, expect: vars.x == 2`, "lookahead: 0")).toBe("passed");
  });

  test("a press with `until` waits for a program that is about to take the keyboard over", () => {
    const game = (count) =>
      assembly(
        TAKE_OVER,
        " move.l #key,$68",
        " move.w #$c008,$dff09a",
        "l bra.s l",
        "key btst #3,$bfed01 ; a key that the system has taken is still in the register",
        " beq.s out",
        " cmp.b #$63,$bfec01 ; RIGHT, as the keyboard sends it",
        " bne.s out",
        count,
        "out move.w #8,$dff09c",
        " rte",
        "n dc.w 0",
      );
    const step = "press: { key: RIGHT, until: peek16(symbols.n) == 1, within: 50 }";
    expect(outcomeOf(game(" move.w #1,n"), step, "lookahead: 0")).toBe("passed");
    expect(outcomeOf(game(" nop"), step, "lookahead: 0")).toContain("was still false");
  });

  test("keys that the system queues arrive once each", () => {
    const game = inWindow('t$="" : Print "READY"', "Repeat", "VWait 40", "t$=t$+Inkey$", "Forever");
    const steps = `screen: READY, press: A, press: A, press: CAPSLOCK, press: B, wait: 200, expect: 'vars["t$"] == "aaB"'`;
    expect(outcomeOf(game, steps, "lookahead: 0")).toBe("passed");
  });

  test.each(["press: A", "type: a"])("%s lasts until a slow loop has taken the key from its window", (step) => {
    const game = inWindow('Print "READY"', "Repeat", "VWait 40", 'If Inkey$="a" Then n.w=n+1', "Forever");
    expect(outcomeOf(game, `screen: READY, ${step}, expect: vars.n == 1`, "lookahead: 0")).toBe("passed");
  });

  test("a key that stays in a window's queue has not been read, which can catch a control", () => {
    const game = inWindow('Print "READY"', "Repeat", "VWait", "k$=Inkey$", "Forever");
    const control = "controls: { deaf: { edit: { from: k$=Inkey$, to: n=1 }, fails: { timeout: true } } }";
    expect(outcomesOf(game, "screen: READY, press: A", `lookahead: 0\n${control}`)).toEqual(["passed", "caught"]);
  });

  test.each(['type: "bob\\n"', "press: RETURN"])("%s has not been read if only the console echoes it", (step) => {
    const typed = (...lines) =>
      outcomeOf(
        blitz('Print "NAME "', "n$=Edit$(9)", 'NPrint "AGE"', ...lines, IDLE),
        `screen: NAME, type: "al\\n", screen: AGE, ${step}, expect: peek(0) != 1`,
        "lookahead: 0",
      );
    expect(typed()).toMatch(/did not read.*\nRule 2/);
    expect(typed("n$=Edit$(9)")).toBe("passed");
    expect(typed("VWait 80", "n$=Edit$(9)")).toBe("passed");
  });

  test("typing is read if the program goes on taking it from its window, however long that lasts", () => {
    const typed = (line) =>
      outcomeOf(
        inWindow('t$="" : Print "READY"', "Repeat", "VWait 400", line, "Forever"),
        `screen: READY, type: abcd, expect: 'vars["t$"] == "abcd"'`,
        "lookahead: 0",
      );
    expect(typed("t$=t$+Inkey$")).toBe("passed");
    expect(typed('t$="abcd"')).toMatch(/did not read what was typed.*\nRule 2/);
  });

  test.each([
    ["a window", inWindow],
    ["the console", blitz],
  ])("a key that is still in %s when the program ends has not been read", (_, program) => {
    for (const key of ["press: Q", "type: q"])
      expect(outcomeOf(program('NPrint "READY"', "VWait 100"), `screen: READY, ${key}, exits: 0`)).toMatch(
        /had ended before it read.*\nRule 1/,
      );
  });

  const UNTIL_Q = 'Repeat:VWait:Until Inkey$="q"';
  test.each([
    ["has yet to open its window", blitz("VWait 150", ...inWindow(UNTIL_Q).content.split("\n")), "wait: 1"],
    ["throws old keys away", inWindow('Print "GO"', "VWait 50", 'While Inkey$<>"":Wend', UNTIL_Q), "screen: GO"],
    [
      "is between two windows",
      inWindow(UNTIL_Q, "Free Window 0", 'Window 1,0,12,400,100,$1000,"",1,2', UNTIL_Q),
      "press: Q",
    ],
  ])("a key waits for a program that %s", (_, program, first) => {
    for (const key of ["press: Q", "type: q"]) expect(outcomeOf(program, `${first}, ${key}, exits: 0`)).toBe("passed");
  });

  test("a click lasts until the program has seen it, though the system is busy with it first", () => {
    const waits = blitz("WbToScreen 0", 'Window 0,0,12,500,150,$100E,"A",1,2', 'Print "CLICK"', "MouseWait");
    expect(outcomeOf(waits, "screen: CLICK, press: MOUSE_LEFT, exits: 0")).toBe("passed");
  });

  test("a key waits for a program that is about to put in its own keyboard interrupt", () => {
    const handles = assembly(
      " move.w #$7fff,d0",
      "d dbf d0,d",
      TAKE_OVER,
      " move.l #keys,$68",
      " move.w #$c008,$dff09a",
      "l addq.w #1,n",
      " bra.s l",
      "keys tst.b $bfed01",
      " move.b $bfec01,got",
      " move.w #8,$dff09c",
      " rte",
      "n dc.w 0",
      "got dc.w 0",
    );
    expect(outcomeOf(handles, "press: Q, until: peek(symbols.got) == 0xdf")).toBe("passed");
  });

  test("a click waits for a window that is still opening, and a key is not read there if it asks for none", () => {
    const counts = assembly(
      " move.l 4.w,a6",
      " lea name(pc),a1",
      " jsr -408(a6) ; OldOpenLibrary",
      " move.l d0,a6",
      " lea window(pc),a0",
      " jsr -204(a6) ; OpenWindow",
      " move.l d0,a0",
      " move.l 86(a0),a4",
      " move.l 4.w,a6",
      "l move.l a4,a0",
      " jsr -384(a6) ; WaitPort",
      " move.l a4,a0",
      " jsr -372(a6) ; GetMsg",
      " addq.w #1,n",
      " bra.s l",
      "n dc.w 0",
      "window dc.w 0,0,320,150,1",
      " dc.l 8,$1800,0,0,0,0,0,0,0",
      " dc.w 1",
      'name dc.b "intuition.library",0',
    );
    const steps = "mouse: { right: 20, down: 20 }, wait: 2, press: MOUSE_LEFT, until: peek16(symbols.n) == 2";
    expect(outcomeOf(counts, steps)).toBe("passed");
    const lower = { ...counts, content: counts.content.replace("0,0,320", "0,30,320") };
    const [unaimed] = caseOf(lower, "press: MOUSE_LEFT, expect: peek(0) != 1").test().runs;
    expect(JSON.stringify(unaimed)).toMatch(/did not read MOUSE_LEFT.*move there first/);
    expect(outcomeOf(counts, "press: A, expect: peek(0) != 1")).toMatch(/did not read A.*\nRule 2/);
  });

  test("a click with the mouse unmoved leaves the console open", () => {
    const greets = blitz('NPrint "CLICK"', "MouseWait", 'Print "NAME "', "n$=Edit$(9)", 'NPrint "HI ",n$', IDLE);
    const steps = 'screen: CLICK, press: MOUSE_LEFT, wait: 50, screen: NAME, type: "al\\n", screen: HI al';
    for (const program of [greets, onDisk(greets)]) expect(outcomeOf(program, steps, "lookahead: 0")).toBe("passed");
  });

  test("a click is not read by a program that has only the console, unless it looks at the button", () => {
    const clicked = (...lines) =>
      outcomeOf(blitz('NPrint "CLICK"', "VWait 60", ...lines), "screen: CLICK, press: MOUSE_LEFT, exits: 0");
    expect(clicked()).toMatch(/had ended before it read.*\nRule 1/);
    expect(clicked("MouseWait")).toBe("passed");
  });

  test.each([
    ["with the mouse unmoved", "wait: 1"],
    ["inside the window", "mouse: { right: 20, down: 70 }, wait: 2"],
  ])("a click %s is not read by a program that never looks", (_, move) => {
    const clicked = (line) =>
      outcomeOf(inWindow('Print "CLICK"', "VWait 60", line), `screen: CLICK, ${move}, press: MOUSE_LEFT, exits: 0`);
    expect(clicked("VWait 60")).toMatch(/had ended before it read.*\nRule 1/);
    expect(clicked("MouseWait")).toBe("passed");
  });

  test("a click with the mouse unmoved leaves the keys with the program's window", () => {
    const game = inWindow('Print "CLICK"', "MouseWait", 'Print " KEY"', UNTIL_Q);
    for (const program of [game, onDisk(game)])
      expect(outcomeOf(program, "screen: CLICK, press: MOUSE_LEFT, screen: KEY, press: Q, exits: 0")).toBe("passed");
  });

  test("a click is not read by a program that reads its console instead", () => {
    const asks = blitz('NPrint "CLICK"', "n$=Edit$(9)");
    expect(outcomeOf(asks, "screen: CLICK, press: MOUSE_LEFT")).toMatch(/did not read MOUSE_LEFT.*\nRule 2/);
  });

  test("a click on a window's border may be for Intuition", () => {
    const deaf = blitz("WbToScreen 0", 'Window 0,0,20,400,100,$1006,"A",1,2', 'Print "CLICK"', IDLE);
    const steps = "screen: CLICK, mouse: { right: 20, down: 12 }, wait: 2, press: MOUSE_LEFT";
    expect(outcomeOf(deaf, steps, "lookahead: 0")).toBe("passed");
  });

  test.each(['type: "al\\n"', "press: RETURN"])("%s at a disk's console must be asked for by the program", (step) => {
    const typed = (...lines) =>
      outcomeOf(onDisk(blitz('NPrint "NAME"', ...lines)), `screen: NAME, ${step}`, "lookahead: 0");
    expect(typed("Repeat:Forever")).toMatch(/was stuck.*\nRule 1/);
    expect(typed(IDLE)).toMatch(/did not read.*\nRule 2/);
    expect(typed("VWait 2")).toMatch(/had ended.*\nRule 1/);
    expect(typed("VWait 100")).toMatch(/had ended.*\nRule 1/);
    expect(typed("VWait 100", "n$=Edit$(9)")).toBe("passed");
  });

  test("and so must typing in a CON: window", () => {
    const typed = (...lines) => outcomeOf(inOwnConsole(...lines), 'screen: Name?, type: "al\\n"', "lookahead: 0");
    expect(typed()).toMatch(/did not read.*\nRule 2/);
    expect(typed(" bsr read")).toBe("passed");
  });

  test("a program that reads the keyboard itself need not ask the console", () => {
    const reads = assembly(
      TAKE_OVER,
      "l move.b $bfec01,d0",
      " cmp.b #$df,d0",
      " bne.s l",
      "c addq.w #1,n",
      " bra.s c",
      "n dc.w 0",
    );
    for (const key of ["press: Q", "type: q"])
      expect(outcomeOf(reads, `wait: 5, ${key}, until: peek16(symbols.n) > 0`)).toBe("passed");
  });

  test("a program that has taken the machine over and reads no key fails a press", () => {
    const deaf = assembly(TAKE_OVER, "l addq.w #1,n", " bra.s l", "n dc.w 0");
    expect(outcomeOf(deaf, "wait: 5, press: A, expect: peek(0) != 1")).toMatch(/did not read A.*\nRule 2/);
    expect(outcomeOf(deaf, "press: A, expect: peek(0) != 1")).toMatch(/did not read A.*\nRule 2/);
  });
});

test("rule 3: an error or a crash soon after the last step fails the case, or catches a control", () => {
  const game = (index) => blitz("Dim a.w(5)", 'NPrint "READY"', "VWait 100", `i=${index} : a(i)=1`, IDLE);
  expect(outcomeOf(game(6), "screen: READY")).toMatch(/out of bounds.*\n.*after the last step/i);
  const crashes = assembly(" move.l #100000,d0", "l subq.l #1,d0", " bne.s l", " illegal");
  expect(outcomeOf(crashes, "expect: peek(0) != 1")).toMatch(/illegal instruction.*\n.*after the last step/);
  const control = "controls: { late: { edit: { from: i=5, to: i=6 }, fails: { exits: 20 } } }";
  expect(outcomesOf(game(5), "screen: READY", control)).toEqual(["passed", "caught"]);
});

describe("rule 6", () => {
  const blit = (bltcon0, bltcon1 = 0) => [
    ` move.w #${bltcon0},$40(a5)`,
    ` move.w #${bltcon1},$42(a5)`,
    " move.l #block,$50(a5)",
    " move.l #chip,$54(a5)",
    " move.w #$41,$58(a5)",
  ];
  const sample = (words) => [" move.l #block,$b0(a5)", ` move.w #${words},$b4(a5)`, " move.w #64,$b8(a5)"];
  const giving = (section, dmacon, lines) =>
    assembly(
      " lea $dff000,a5",
      TAKE_OVER,
      " move.w #$7fff,$96(a5)",
      " move.l #chip,$80(a5)",
      " move.w d0,$88(a5)",
      ...lines,
      ` move.w #$8200|${dmacon},$96(a5)`,
      "l addq.w #1,chip+8",
      " bra.s l",
      " section a,data_c",
      "chip dc.l -2,0,0",
      ` section b,${section}`,
      "block dc.l -2,0",
    );

  test.each([
    ["the Copper", "$80", [" move.l #block,$80(a5)"]],
    ["a bitplane", "$100", [" move.l #block,$e4(a5)"]],
    ["a sprite", "$20", [" move.l #block,$13c(a5)"]],
    ["the blitter", "$40", [...blit("$09f0"), " move.l #chip,$50(a5)"]],
    ["audio channel 1", "2", sample(4)],
  ])("%s fails with memory from a plain section", (user, dmacon, lines) => {
    expect(outcomeOf(giving("data", dmacon, lines), "survives: 10")).toMatch(
      new RegExp(`gave ${user} memory that is not chip RAM, at address \\$C.* \\(block, .*a.s:\\d+\\)\nRule 6.*data_c`),
    );
    expect(outcomeOf(giving("data_c", dmacon, lines), "survives: 10", "lookahead: 0")).toBe("passed");
  });

  test.each([
    ["a channel that is off", "$80", [" move.l #block,$e0(a5)", ...sample(4)]],
    ["a source that the blit does not use", "$40", blit("$0100")],
    ["a line's error term", "$40", blit("$0800", 1)],
    ["the low bits of a larger number", "$20", [" move.l #block+$1000000,$120(a5)"]],
    ["a quiet loop of one word", "2", sample(1)],
  ])("such an address is no fault in %s", (_, dmacon, lines) => {
    expect(outcomeOf(giving("data", dmacon, lines), "survives: 10", "lookahead: 0")).toBe("passed");
  });

  test("a pointer that the Copper sets is seen too, and on a disk", () => {
    const list = " move.l #block,d0\n swap d0\n move.w #$e0,chip\n move.w d0,chip+2\n move.l #-2,chip+4";
    const game = giving("bss", "$180", [list]);
    game.content = game.content.replace("block dc.l -2,0", "block ds.l 2");
    expect(outcomeOf(game, "survives: 10")).toContain("gave a bitplane");
    expect(outcomeOf(onDisk(game), "survives: 2000")).toContain("gave a bitplane");
  });

  test("a control can expect it, and a machine with only chip RAM has no such fault", () => {
    const game = (section) => giving(section, "$80", [" move.l #block,$80(a5)"]);
    const control = "controls: { plain: { edit: { from: 'b,data_c', to: 'b,data' }, fails: { crash: true } } }";
    expect(outcomesOf(game("data_c"), "survives: 10", `lookahead: 0\n${control}`)).toEqual(["passed", "caught"]);
    expect(outcomeOf(game("data"), "survives: 10", "machine: { name: amiga-500, chip: 2M, slow: 0 }")).toBe("passed");
  });
});

describe("rule 4", () => {
  test.each([
    ['Inkey$=""', "U"],
    ["Joyb(1)=0", "FIRE"],
  ])("words from before a key do not match if its answer replaces them, after While %s", (idle, key) => {
    const loop = ['WLocate 0,0 : Print "LEVEL ",x', `While ${idle} : VWait : Wend`, "VWait 60"];
    const capped = (most) => inWindow("x.w=1", "Repeat", ...loop, `If x<${most} Then x=x+1`, "Forever");
    const steps = `screen: LEVEL 1, press: ${key}, screen: LEVEL 2, press: ${key}, screen: { shows: LEVEL 2, within: 99 }`;
    expect(outcomeOf(capped(2), steps, "lookahead: 0")).toBe("passed");
    expect(outcomeOf(capped(3), steps, "lookahead: 0")).toContain("left from before the last key");
  });

  test("a console that is full of the same turn still has a new answer, unless none comes", () => {
    const answers = (most) =>
      blitz("Repeat", 'Print "Number: " : a.w=Edit(5) : n.w=n+1', `If n<=${most} Then NPrint "Even"`, "Forever");
    const steps = 'repeat: { times: 18, steps: [type: "2\\n", screen: { shows: Even, within: 200 }] }';
    expect(outcomeOf(answers(18), steps, "lookahead: 0")).toBe("passed");
    expect(outcomeOf(answers(17), steps, "lookahead: 0")).toContain("in an old line");
  });

  test("the system's words satisfy no step, but the same words of the program's do", () => {
    expect(outcomeOf(blitz(IDLE), "screen: { shows: Version, within: 20 }")).toContain("the system's");
    expect(outcomeOf(inWindow(IDLE), "wait: 50, screen: { shows: Copyright, within: 5 }")).toContain("the system's");
    expect(outcomeOf(blitz('NPrint "Version 1.0"'), "screen: Version, exits: 0, wait: 50, screen: Version 1.0")).toBe(
      "passed",
    );
    expect(outcomeOf(blitz('Print "A"'), "exits: 0, screen: { shows: '1', within: 50 }")).toContain("did not show");
  });

  test.each([
    ['Print "NUMBER? "', 'type: "7\\n"'],
    ['NPrint "NUMBER?"', "press: 7, press: RETURN"],
  ])("nor does the console's echo after %s", (prompt, keys) => {
    const shown = (value, last = IDLE) =>
      outcomeOf(
        blitz(prompt, "a.w=Edit(5)", `NPrint ${value}`, last),
        `screen: NUMBER?, ${keys}, screen: { shows: 7, within: 50 }, screen: NUMBER?`,
        "lookahead: 0",
      );
    expect(shown("a")).toBe("passed");
    expect(shown("-a")).toMatch(/Rule 4.*the system's/);
    expect(shown("-a", "End")).toMatch(/Rule 4.*the system's/);
  });

  test("nor the echo of typing that is the first step, and ends the program", () => {
    const steps = 'type: "hello\\n", screen: { shows: hello, within: 50 }';
    expect(outcomeOf(blitz("a$=Edit$(20)", 'NPrint "oops"'), steps)).toMatch(/Rule 4.*the system's/);
    expect(outcomeOf(blitz("a$=Edit$(20)", "NPrint a$"), steps)).toBe("passed");
  });

  test("nor the echo on a disk, or in a CON: window", () => {
    const steps = 'screen: Name?, type: "bob\\n", screen: { shows: bob, within: 50 }';
    const disk = (reply) => onDisk(blitz('Print "Name? "', "a$=Edit$(20)", `NPrint ${reply}`));
    expect(outcomeOf(disk('"oops"'), steps)).toMatch(/Rule 4.*the system's/);
    expect(outcomeOf(disk("a$"), steps)).toBe("passed");
    expect(outcomeOf(inOwnConsole(" bsr read"), steps)).toMatch(/Rule 4.*the system's/);
    expect(outcomeOf(inOwnConsole(" bsr read", " bsr write"), steps)).toBe("passed");
  });

  test("a program is back at its input when it waits for the mouse, though the last input was a key", () => {
    const door = inWindow('Print "NAME"', "p$=Edit$(9)", "VWait 75", 'NPrint " WELCOME"', "MouseWait");
    expect(outcomeOf(door, 'screen: NAME, type: "a\\n", screen: { hides: WELCOME }')).toContain('showed "WELCOME"');
  });

  test("an old line of the console is no answer, though it scrolls", () => {
    const quiz = blitz(
      "For i=1 To 24:NPrint i:Next",
      'Repeat:Print "ASK ":a=Edit(3)',
      'If a=1 Then NPrint "RIGHT"',
      'NPrint "NEXT":Forever',
    );
    const second = (answer) =>
      outcomeOf(
        quiz,
        `screen: ASK, type: "1\\n", screen: RIGHT, type: "${answer}\\n", screen: { shows: RIGHT, within: 99 }`,
        "lookahead: 0",
      );
    expect([second(1), second(2)]).toEqual(["passed", expect.stringContaining("in an old line")]);
  });

  test("nor where the answer is only a prompt that cannot be read", () => {
    const rooms = (south) =>
      blitz('NPrint "hall"', 'Repeat:Print "> ":c$=Edit$(9)', 'If c$="n" Then NPrint "cave"', south, "Forever");
    const steps = 'screen: hall, type: "n\\n", screen: cave, type: "s\\n", screen: { shows: hall, within: 99 }';
    expect(outcomeOf(rooms('If c$="s" Then NPrint "hall"'), steps)).toBe("passed");
    expect(outcomeOf(rooms(""), steps)).toContain("in an old line");
  });

  test.each([
    ['type: "1\\n"', "a=Edit(3)"],
    ["press: FIRE", "Repeat:VWait:Until Joyb(1):While Joyb(1):VWait:Wend"],
  ])("nor after %s, though the program then ends", (key, ask) => {
    const quiz = (most) => blitz("For i=1 To 3", ask, `If i<=${most} Then NPrint "HIT" Else NPrint "MISS"`, "Next");
    const steps = `repeat: { times: 3, steps: [${key}, screen: { shows: HIT, within: 99 }] }, exits: 0`;
    expect(outcomeOf(quiz(3), steps)).toBe("passed");
    expect(outcomeOf(quiz(2), steps)).toContain("in an old line");
  });

  test("memory is read once the program has seen the mouse move", () => {
    const follows = assembly(TAKE_OVER, "l move.b $dff00b,x", " bra.s l", "x dc.w 0");
    const moved = (check) => outcomeOf(follows, `wait: 5, mouse: { right: 240 }, expect: peek(symbols.x) == ${check}`);
    expect([moved(240), moved(0)]).toEqual(["passed", expect.stringContaining("is false")]);
  });

  test("a screenshot is not of the shell, before the program has run", () => {
    const late = (frames) => blitz(`VWait ${frames}`, 'NPrint "LATE"', IDLE);
    expect(outcomeOf(late(4000), "screenshot: s")).toMatch(/has not run yet.*\nRule 4/);
    expect(caseOf(late(150), "screenshot: s").test({ update: true }).runs[0].frames).toBeGreaterThan(150);
  });

  test.each(["", "wait: 250, "])("nor of a disk's boot: %s", (first) => {
    const disk = onDisk(blitz('NPrint "HI"', IDLE));
    expect(outcomeOf(disk, `${first}screenshot: s`)).toMatch(/has not run yet.*\nRule 4.*boots until frame 1\d\d\d/);
  });

  test("nor do those of a disk's boot, whose program's error fails the case", () => {
    const disk = onDisk(blitz("Dim a.w(5)", 'NPrint "READY"', "VWait 20", "i=6 : a(i)=1"));
    expect(outcomeOf(disk, "wait: 1500, screen: READY")).toMatch(/out of bounds/i);
    expect(outcomeOf(disk, "wait: 1500, screen: { shows: Licensed, within: 0 }")).toContain("did not show");
    expect(outcomeOf(disk, "exits: 20")).toBe("passed");
    for (const step of ["survives: 10s", "sound: { silent: true, for: 500 }"])
      expect(outcomeOf(disk, step, "lookahead: 0")).toMatch(/out of bounds/i);
  });

  test("a chip's register cannot be peeked", () => {
    expect(outcomeOf(blitz(IDLE), "expect: peek16(0xdff002) == 0")).toContain("only the program can read");
  });

  test("a string with no dollar sign is not sought among numbers", () => {
    expect(outcomeOf(blitz('k.s="A"', IDLE), "wait: 20, expect: '!(vars.k in [65])'")).toContain("compares text");
  });

  test("words with a line through them are not absent, but words that are wiped are", () => {
    const then = (line) => inWindow('WLocate 8,8 : Print "PAUSED"', "VWait 20", line, IDLE);
    const steps = "screen: PAUSED, screen: { hides: PAUSED, within: 99 }";
    expect(outcomeOf(then('WJam 0 : WLocate 25,8 : Print "#"'), steps)).toContain("drawn over");
    expect(outcomeOf(then("InnerCls"), steps)).toBe("passed");
  });
});

test("rule 5: a number that is still being printed does not match, and a screenshot waits for the rest", () => {
  const slowly = inWindow('WLocate 8,8 : Print "SCORE 1"', "For i=1 To 3", 'VWait 2 : Print "0"', "Next", IDLE);
  expect(outcomeOf(slowly, "screen: { shows: SCORE 10, within: 99 }")).toContain("did not show");
  const [{ frames }] = caseOf(slowly, "screen: SCORE 1000").test().runs;
  expect(caseOf(slowly, "screen: SCORE, screenshot: s").test({ update: true }).runs[0].frames).toBe(frames);
});

test.each([
  ["a window", inWindow],
  ["the console", blitz],
])("rule 5: a screenshot waits out a pause in %s, though the program then looks at the mouse at once", (_, program) => {
  const control = "controls: { c: { edit: { from: ONE, to: TWO }, fails: { step: s } } }";
  for (const pause of [20, 50]) {
    const result = program('NPrint "THE WINNER IS"', `VWait ${pause}`, 'Print "PLAYER ONE"', "MouseWait");
    expect(outcomesOf(result, "screen: WINNER, screenshot: s", `lookahead: 0\n${control}`)).toEqual([
      "passed",
      "caught",
    ]);
  }
});

test("rule 5: a screenshot waits for console lines that are smaller than the cursor", () => {
  const stars = blitz("For i=1 To 3", 'NPrint "*" : VWait 20', "Next", "MouseWait");
  const control = "controls: { c: { edit: { from: To 3, to: To 2 }, fails: { step: s } } }";
  expect(outcomesOf(stars, "screenshot: s", `lookahead: 0\n${control}`)).toEqual(["passed", "caught"]);
});

test("verify refuses a data disk that has been replaced beside a listing", () => {
  const disk = (byte) => new Uint8Array(901120).fill(byte, 2000, 3000);
  const project = caseOf(blitz('NPrint "HI"'), "screen: HI", "", { "data.adf": disk(1) });
  project.edit("a.case.yaml", "program: a.bb2", "program: [a.bb2, data.adf]\nmachine: { drives: 2 }");
  expect([project.test({ update: true }).status, project.verify().status]).toEqual(["passed", "passed"]);
  project.write("data.adf", disk(2));
  expect(project.verify().runs[0].finding.message).toContain("the program now builds to");
});

test("rule 3: an error in the look ahead fails, though its report comes after that", () => {
  const late = blitz("Dim a(10)", "SetInt 5", "t+1:a(t/20)=1", "End SetInt", 'Print "Name? "', "n$=Edit$(10)");
  expect(outcomeOf(late, "screen: Name?")).toContain("Rule 3");
  expect(outcomeOf(late, "screen: Name?", "lookahead: 190")).toBe("passed");
});

test("rule 5: a screenshot waits for the result of a long calculation", () => {
  const sum = blitz('NPrint "SUM"', "For i=1 To 200:VWait:Next", 'NPrint "IS 5"', "MouseWait");
  const control = "controls: { c: { edit: { from: IS 5, to: IS 6 }, fails: { step: s } } }";
  expect(outcomesOf(sum, "screen: SUM, screenshot: s", control)).toEqual(["passed", "caught"]);
});

import { describe, expect, test } from "vitest";
import { sha256 } from "../../harness/base/files.ts";
import { atEditor, loading, rom, running } from "../../tests/support/zx81.ts";
import { blankDisplay, plot, setOffset } from "./display.ts";
import { ts1000, zx81With1k, zx81With16k } from "./model.ts";

const MODELS = [zx81With16k, zx81With1k, ts1000];
const reportsOf = (user) =>
  user.events.map((event) => (event.kind === "report" ? `${event.code}/${event.line}` : event.cause));
const saved = (listing, extension = ".p", title = "game", model = zx81With16k) =>
  model.files.package([{ name: "test.bas", content: listing }], title, extension);

/** Memory as SAVE would write it now. */
const asSaved = ({ board }) => board.memory.slice(16393, board.word(16404));

/** What is in memory as the ROM's SAVE begins on the system variables. */
function savedByRom(user) {
  while (!user.machine.system.runFrameTo([0x02fc]));
  return asSaved(user);
}

describe("reports", () => {
  test.each([
    ["10 STOP", "9/10"],
    ["10 REM", "0/10"],
    ["10 PRINT X", "2/10"],
    ["10 FAST\n120 PRINT AT 22,0", "5/120"],
    ["10 PRINT 1/0", "6/10"],
    ["10 RETURN", "7/10"],
    ["9999 PLOT 64,0", "B/9999"],
    ['10 PRINT VAL "+"', "C/10"],
    ["10 DIM A(3300)", "4/10"],
  ])("%j is told once, and is on the screen in time", (listing, report) => {
    const user = running(listing);
    while (user.events.length === 0) user.wait(1);
    expect(user.wait(zx81With16k.endings.frames).text[23]).toBe(report);
    expect(reportsOf(user.wait(20))).toEqual([report]);
  });

  test.each([zx81With1k, ts1000])(
    "one is on the screen in time on $name, which must first make room for it",
    (model) => {
      const user = running("1 DIM A(80)\n9999 PRINT X", model);
      while (user.events.length === 0) user.wait(1);
      expect(user.wait(model.endings.frames).text[23]).toBe("2/9999");
    },
  );

  test("one is told at whatever point of the frame it comes, though variables are read in every frame", () => {
    for (let count = 1; count <= 24; count++) {
      const user = running(`10 FOR I=1 TO ${count}\n20 NEXT I\n30 PRINT X`);
      for (let frame = 0; frame < 45; frame++) user.wait(1).machine.variable("I");
      expect(reportsOf(user)).toEqual(["2/30"]);
    }
  });

  test("SPACE is BREAK", () => expect(reportsOf(running("10 GOTO 10").press("SPACE", 4, 4))).toEqual(["D/10"]));

  test("1K runs out where the screen grows", () => {
    expect(reportsOf(running('1 DIM A(80)\n10 PRINT "ABCDEFGH";\n20 GOTO 10', zx81With1k).wait(600))).toEqual(["4/20"]);
  });

  test.each([
    ["10 RAND USR 0", "reset"],
    ["10 RAND USR 8192", "reset"],
    ["1 REM \\76\n10 FAST\n20 RAND USR 16514", "halt"],
  ])("%j is a crash", (listing, cause) => expect(reportsOf(running(listing).wait(100))).toEqual([cause]));
});

describe("the screen", () => {
  test.each(MODELS)("every character is read back on $name", (model) => {
    const user = running(
      "10 FOR C=0 TO 63\n20 PRINT CHR$ C;\n30 NEXT C\n40 FOR C=128 TO 191\n50 PRINT CHR$ C;\n60 NEXT C",
      model,
    );
    expect(user.wait(600).text.slice(0, 4)).toEqual([
      ' ▘▝▀▖▌▞▛▒🮏🮎"£$:?()><=+-*/;,.0123',
      "456789ABCDEFGHIJKLMNOPQRSTUVWXYZ",
      '█▟▙▄▜▐▚▗🮐🮑🮒"£$:?()><=+-*/;,.0123',
      "456789ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    ]);
  });

  test("solid blocks between inverse words are spaces", () => {
    expect(running('10 PRINT "█%G%O██%O%N█A█%B"').wait(20).text[0]).toBe("█GO  ON█A█B");
  });

  test("text is read from a picture that lies a little off its usual place", () => {
    const display = blankDisplay();
    const glyphs = running("10 STOP").machine.glyphs();
    for (const [line, pattern] of rom.subarray(0x1f30, 0x1f38).entries()) plot(display, 34, 23 + line, pattern);
    expect(zx81With16k.screen.readText(display, glyphs).rows[0][0]).toBe("\ufffd");
    setOffset(display, 34, 23);
    expect(zx81With16k.screen.readText(display, glyphs).rows[0][0]).toBe("A");
  });

  test("FAST mode makes no picture while it works, and time goes on", () => {
    const user = running('10 PRINT "A"\n20 FAST\n30 FOR I=1 TO 500\n40 NEXT I\n50 SLOW').wait(50);
    expect([user.machine.display().length, user.text.join("")]).toEqual([0, ""]);
    expect(user.machine.variable("I")).toBeGreaterThan(200);
    expect(user.wait(100).text[0]).toBe("A");
  });

  test.each([
    ["game over", 'is read as "G"'],
    ["%A", "no escapes"],
    ["HI!", 'no character "!"'],
  ])("%s can never be read", (text, message) => expect(() => zx81With16k.screen.checkReadable(text)).toThrow(message));
});

describe("variables", () => {
  test("every kind is found by name, after every other", () => {
    const { machine } = running(`10 FOR I=3 TO 4
      20 LET HIGH SCORE2=-1.25
      30 LET S$="A%B▚"+CHR$ 192
      40 DIM A(2,3)
      50 LET A(2,3)=7
      60 DIM W$(2,3)
      70 LET W$(2)="HEY"
      80 LET A=0`).wait(60);
    const names = ["i", "highscore2", "S$", "S$(2)", "S$(9)", "A", "A(2,3)", "A()", "W$", "W$(2,1)", "Z"];
    expect(names.map((name) => machine.variable(name))).toEqual([
      ...[3, -1.25, 'A%B▚"', "%B", undefined, 0, 7],
      [
        [0, 0, 0],
        [0, 0, 7],
      ],
      ...[["   ", "HEY"], "H", undefined],
    ]);
  });

  test.each([zx81With16k, ts1000])("they are never seen half moved on $name", (model) => {
    const user = running(
      `10 LET S$="X"
      20 DIM A(${model === ts1000 ? 100 : 600})
      30 LET LAST=7
      40 LET S$=S$+"X"
      50 SCROLL
      60 PRINT S$
      70 GOTO 40`,
      model,
    ).wait(30);
    for (let frame = 0; frame < 150; frame++) {
      expect(user.wait(1).machine.variable("LAST")).toBe(7);
      expect(user.machine.variable("S$")).toMatch(/^X+$/);
    }
    expect(user.events).toEqual([]);
  });
});

describe("typing", () => {
  test.each(MODELS)("a program can be typed in and run on $name", (model) => {
    const user = atEditor(model).type(
      '10 for i=1 to 2 step 1\n20 if i>=2 then print "%o%k▚""";int (2**i+.5)\n30 next i\nrun\n',
    );
    expect(user.wait(150).text[0]).toBe('OK▚"4');
  });

  test.each(["SLOW", "FAST"])("INPUT in %s mode loses no key, and takes keywords only for a number", (mode) => {
    const user = running(`5 ${mode}\n10 INPUT N\n20 INPUT A$\n30 PAUSE 20\n40 INPUT B$`);
    const { machine } = user.type('111+len "abc"\nto "be" 1000000\n\n').wait(30);
    expect(["N", "A$", "B$"].map((name) => machine.variable(name))).toEqual([114, 'TO "BE" 1000000', ""]);
    expect(reportsOf(user)).toEqual(["0/40"]);
  });

  test.each([
    ["one look", '20 LET K$=INKEY$\n30 IF K$="" THEN GOTO 20\n40 LET A$=A$+K$\n50 IF INKEY$<>"" THEN GOTO 50'],
    ["two looks", '20 IF INKEY$<>"" THEN GOTO 20\n30 IF INKEY$="" THEN GOTO 30\n40 LET A$=A$+INKEY$'],
    ["a slow loop", "20 LET K$=INKEY$\n30 LET X=SIN 1\n40 IF K$<>L$ THEN LET A$=A$+K$\n50 LET L$=K$"],
    ["no wait for the key to rise", '20 LET K$=INKEY$\n30 IF K$="" THEN GOTO 20\n40 LET A$=A$+K$\n50 PRINT LEN A$'],
    ["PAUSE", "20 PAUSE 4E4\n30 LET A$=A$+INKEY$"],
    ["FAST mode", '15 FAST\n20 IF INKEY$<>"" THEN GOTO 20\n30 IF INKEY$="" THEN GOTO 30\n40 LET A$=A$+INKEY$'],
  ])("INKEY$ sees each key once, with %s", (_, loop) => {
    const user = running(`5 LET L$=""\n10 LET A$=""\n${loop}\n90 GOTO 20`).type("aab1$$").wait(60);
    expect(user.machine.variable("A$")).toBe("AAB1$$");
  });

  test.each(MODELS)("a program that first waits for no key to be down gets the first key, on $name", (model) => {
    const listing =
      '10 LET A$=""\n20 IF INKEY$<>"" THEN GOTO 20\n30 IF INKEY$="" THEN GOTO 30\n40 LET A$=A$+INKEY$\n50 GOTO 20';
    expect(running(listing, model).type("HE").wait(30).machine.variable("A$")).toBe("HE");
  });

  test("the default press is taken once by INPUT", () => {
    const { hold, gap } = zx81With16k.keyboard;
    const user = running("10 INPUT N").wait(20);
    for (const key of [..."11122233", "NEWLINE"]) user.press(key, hold, gap);
    expect(user.wait(30).machine.variable("N")).toBe(11122233);
  });

  test("what cannot be typed is refused", () => {
    expect(() => zx81With16k.keyboard.checkTypeable("HI!")).toThrow('no character "!"');
    expect(() => zx81With16k.keyboard.chord("CAPS")).toThrow('the ZX81 has no key "CAPS"');
  });
});

describe("saved programs", () => {
  test("one that saved itself goes on from there, with its screen and its variables", () => {
    const file = savedByRom(running('10 LET A=42\n20 PRINT "TITLE"\n30 SAVE "X"\n40 PRINT A'));
    expect(loading("x.81", file).wait(40).text.slice(0, 2)).toEqual(["TITLE", "42"]);
  });

  test.each(["SLOW", "FAST"])(
    "one saved in %s mode that does not start itself is started with its variables kept",
    (mode) => {
      const user = atEditor().type(`10 PRINT A;INKEY$\nLET A=42\n${mode}\nSAVE "X"\n`);
      const loaded = loading("x.p", savedByRom(user)).wait(40);
      expect([loaded.text[0], reportsOf(loaded)]).toEqual(["42", ["0/10"]]);
    },
  );

  test.each([
    ["RUN", "2/10"],
    ["GOTO 10", "9/20"],
  ])("one that does not start itself, and has %s after its own SAVE, ends with %s", (line, report) => {
    const user = atEditor().type(`10 PRINT A\n20 STOP\n30 SAVE "X"\n40 ${line}\nLET A=42\nSAVE "X"\n`);
    expect(reportsOf(loading("x.p", savedByRom(user)).wait(40))).toEqual([report]);
  });

  test("padding after the program is ignored", () => {
    expect(loading("x.p", Uint8Array.from([...saved('10 PRINT "A"'), ...Array(99).fill(0xe5)])).wait(9).text[0]).toBe(
      "A",
    );
  });

  test("a program can LOAD a later one from the same tape, by name", () => {
    const parts = [
      ['10 LOAD "THIRD"', "first"],
      ['10 PRINT "SECOND"', "second"],
      ['10 PRINT "THIRD"', "third"],
    ];
    const tape = Uint8Array.from(parts.flatMap(([listing, title]) => [...saved(listing, ".p81", title)]));
    expect(loading("x.P81", tape).wait(20).text[0]).toBe("THIRD");
  });

  test("a file built for 1K runs on every machine", () => {
    const file = saved('10 PRINT AT 2,3;"A"', ".p", "x", zx81With1k);
    expect(MODELS.map((model) => loading("x.p", file, model).wait(20).text[2])).toEqual(["   A", "   A", "   A"]);
  });

  test("the largest program that is accepted does load", () => {
    const user = running(`1 REM ${"X".repeat(865 - 6)}`, zx81With1k);
    expect(user.machine.storedLines()[0].bytes).toHaveLength(865);
  });

  test.each([
    [
      "x.p",
      saved("10 STOP").slice(0, -1),
      zx81With16k,
      "x.p: E_LINE at byte 11 declares 916 bytes, but only 915 are there",
    ],
    ["x.p", new Uint8Array(0), zx81With16k, "only 0 remain. The file may be truncated"],
    ["x.p", new Uint8Array(500), zx81With16k, "not a ZX81 program"],
    ["x.p81", saved("10 STOP", ".p81").slice(0, 500), zx81With16k, "E_LINE at byte 15 declares 916 bytes"],
    ["x.p81", new Uint8Array(500), zx81With16k, "the name at byte 0 never ends"],
    ["x.p", saved(`1 REM ${"X".repeat(200)}`), zx81With1k, "too large for 1K of RAM: it has 1116 bytes"],
  ])("%s is refused (%#)", (name, content, model, message) => {
    expect(() => model.build([{ name, content }])).toThrow(message);
  });

  test("firmware that is not a ZX81's is refused", () => {
    const program = zx81With16k.build([{ name: "x.bas", content: "10 STOP" }]);
    expect(() => zx81With16k.start(new Uint8Array(16384), program)).toThrow("a ZX81 ROM has 8192 bytes");
    expect(() => zx81With16k.start(new Uint8Array(8192), program)).toThrow("Is it a ZX81 ROM?");
  });
});

test("RAND and RND give the same on every run, and a restored machine runs on identically", () => {
  const listing = "10 PRINT RND\n20 RAND\n30 LET R=RND\n40 PLOT 63*R,20*RND\n50 GOTO 30";
  const [one, other] = [running(listing).wait(100), running("10 STOP")];
  expect(one.text[0]).toBe(".0011291504");
  expect(asSaved(running(listing).wait(100))).toEqual(asSaved(one));
  other.machine.restore(one.machine.save());
  expect(Buffer.compare(other.wait(100).board.state, one.wait(100).board.state)).toBe(0);
});

test("a reloaded ZX81 is in the same state as one that was switched on for the program", () => {
  const model = zx81With16k;
  const [first, second] = ["FAST", "PRINT RND"].map((line) =>
    model.build([{ name: "a", content: `10 ${line}\n20 RUN` }]),
  );
  const after = (machine) => {
    for (let frame = 0; frame < 60; frame++) machine.runFrame();
    const { state, ...rest } = machine.save();
    return { ...rest, state: sha256(state), display: sha256(machine.display()) };
  };
  const reload = model.reloader(rom, first);
  after(reload(first));
  expect(after(reload(second))).toEqual(after(model.start(rom, second)));
});

test("`ramtop` puts the stack lower before the program loads", () => {
  const listing = "10 FOR I=32700 TO 32767\n20 POKE I,0\n30 NEXT I\n40 PRINT PEEK 16388+256*PEEK 16389";
  const user = running(listing, zx81With16k.fitted({ ramtop: "28000" })).wait(300);
  expect([reportsOf(user), user.text[0].trim()]).toEqual([["0/40"], "28000"]);
  expect(() => zx81With1k.fitted({ ramtop: "28000" })).toThrow("from 16896 to 17408");
});

test("a file with a collapsed display and many variables loads, however long the ROM takes to fill the display out", () => {
  const file = Buffer.from(saved('# autostart: none\n20 PRINT "HI"', ".p", "game", zx81With1k));
  const [VERSN, VARS, E_LINE] = [16393, 16400, 16404];
  const at = file.readUInt16LE(VARS - VERSN) - VERSN;
  const string = Buffer.alloc(3003);
  string.set([0x47, 0xb8, 0x0b]);
  const large = Buffer.concat([file.subarray(0, at), string, file.subarray(at)]);
  for (const pointer of [E_LINE, 16406, 16410, 16412])
    large.writeUInt16LE(large.readUInt16LE(pointer - VERSN) + string.length, pointer - VERSN);
  expect(reportsOf(loading("a.p", large).wait(100))).toEqual(["0/20"]);
});

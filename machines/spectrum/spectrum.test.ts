/** The Spectrum with its ROM, used as a person would use it. */

import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { build, rom, savedBytes, User } from "../../tests/support/spectrum.ts";
import { codeFile, tap } from "../../tests/support/spectrum-media.ts";
import { programTap } from "./media/tap.ts";
import { spectrum48k } from "./model.ts";

const load = (...parts) =>
  new User(spectrum48k.start(rom, spectrum48k.build([{ name: "test.tap", content: Buffer.concat(parts) }])));

describe("loading", () => {
  test("a listing is in memory at frame 0, and its first statement runs in the next frame", () => {
    const user = User.running("10 POKE 40000,1\n20 GO TO 20");
    expect(user.machine.storedLines().map(({ bytes }) => bytes)).toEqual(
      build("10 POKE 40000,1\n20 GO TO 20").lines.map(({ bytes }) => bytes),
    );
    expect([user.board.memory[40000], user.wait(1).board.memory[40000]]).toEqual([0, 1]);
  });

  test("the program starts on a clear screen, with no key down or waiting", () => {
    const user = User.running('10 PRINT CODE INKEY$: PAUSE 0: PRINT "woken"');
    expect(user.text.join("")).toBe("");
    expect(user.wait(100).text.join("")).toBe("0");
  });

  test.each(["A", "ENTER"])("%s, pressed at frame 0, reaches the program", (key) => {
    expect(User.running('10 PAUSE 0: PRINT "taken"').press(key, 4, 20).text[0]).toBe("taken");
  });

  test("a tape starts at its autostart line", () => {
    expect(load(tap('10 PRINT "no"\n20 CLS: PRINT "yes"', 20)).wait(20).text[0]).toBe("yes");
  });

  test("the tape waits for a loader that takes its time, and frame 0 follows the last block", () => {
    const user = load(tap('10 CLEAR 39999: PAUSE 200: LOAD ""CODE : CLS: PRINT PEEK 40001', 10), codeFile(7, 42));
    expect(user.board.memory[40001]).toBe(42);
    expect(user.wait(20).text[0]).toBe("42");
  });

  test.each([10, undefined])("a held machine runs nothing after the last block, with autostart line %s", (line) => {
    // These end at different points of a frame.
    for (const bytes of [[1], [1, 0], [1, 255], [1, 255, 255]]) {
      const content = Buffer.concat([tap('10 LOAD ""CODE : POKE 40000,2', line), codeFile(...bytes)]);
      const model = spectrum48k.debugger.held();
      const user = new User(model.start(rom, model.build([{ name: "test.tap", content }])));
      expect([user.board.memory[40000], user.wait(2).board.memory[40000]]).toEqual([1, 2]);
    }
  });

  test("a block that is not asked for stays on the tape until it is", () => {
    const user = load(tap('10 CLEAR 39999: PRINT "menu": PAUSE 0: LOAD ""CODE', 10), codeFile(7, 42));
    expect([user.board.memory[40001], user.wait(20).text[0]]).toEqual([0, "menu"]);
    expect(user.press("A", 4, 600).board.memory[40001]).toBe(42);
  });

  test("a snapshot taken while the tape plays loads the rest", () => {
    const user = load(tap('10 CLEAR 39999: PAUSE 0: LOAD ""CODE', 10), codeFile(7, 42)).wait(20).press("A", 4, 100);
    const other = load(tap("10 STOP"));
    other.machine.restore(user.machine.save());
    expect(other.wait(500).board.memory[40001]).toBe(42);
  });

  test("the largest program that builds also loads, and one byte more is refused", () => {
    const ofSize = (size) => `10 REM ${"x".repeat(size - 6)}`;
    expect(User.running(ofSize(41476)).wait(5).events).toMatchObject([{ code: "0" }]);
    expect(() => build(ofSize(41477))).toThrow("test.bas:1: the program outgrows");
  });

  const whole = Buffer.from(tap("10 STOP"));
  test.each([
    ["truncated", whole.subarray(0, 26), "test.tap: block 2 at byte 21 declares 8 bytes, but only 3 remain"],
    ["cut at a block", whole.subarray(0, 21), "promises a program of 6 bytes"],
    ["with a stray byte", Buffer.concat([whole, Buffer.of(1)]), "block 3 at byte 31 has only half"],
    ["with a flipped bit", whole.with(25, whole[25] ^ 1), "block 2 at byte 21 fails its checksum"],
    ["of code alone", codeFile(1), "no BASIC program"],
    ["empty", Buffer.alloc(0), "no BASIC program"],
    ["too large for memory", programTap("big", new Uint8Array(50000)), "did not load: 4 Out of memory"],
  ])("a tape %s is refused with the cause", (_, bytes, message) => {
    expect(() => load(bytes)).toThrow(message);
  });

  test("firmware of the wrong size or kind is refused", () => {
    expect(() => User.running("10 STOP", new Uint8Array(8192))).toThrow("has 16384 bytes, but this firmware has 8192");
    expect(() => User.running("10 STOP", new Uint8Array(16384))).toThrow("did not reach a BASIC editor");
  });

  const OPENSE = "/usr/share/spectrum-roms/opense.rom";
  test.skipIf(!existsSync(OPENSE))(
    "OpenSE BASIC, which spells its keywords out, loads, reports and takes commands",
    () => {
      const user = User.running("10 LET a=20: STOP", readFileSync(OPENSE)).wait(20).type("PRINT a+INT 3.5\n").wait(20);
      expect([user.events[0], user.text[0]]).toEqual([{ kind: "report", code: "9", line: 10, statement: 2 }, "23"]);
    },
  );
});

describe("keys", () => {
  test.each([
    [3, 3, "1"],
    [3, 4, "111"],
    [spectrum48k.keyboard.hold, spectrum48k.keyboard.gap, "111"],
  ])("1 pressed three times, %i frames down and %i up, gives %s", (hold, gap, line) => {
    const user = User.atEditor()
      .press("1", hold, gap)
      .press("1", hold, gap)
      .press("1", hold, gap + 5);
    expect(user.text[23]).toBe(`${line}K`);
  });

  test("a key repeats once it is held for 36 frames", () => {
    expect([35, 36].map((hold) => User.atEditor().press("1", hold, 9).text[23])).toEqual(["1K", "11K"]);
  });

  test("typing uses keyword keys in the editor, however slow a long line makes it", () => {
    const word = "Ab1".repeat(60);
    const user = User.atEditor().type(`10 let ink=len "${word} to": print ink;chr$ 65;"[©£]▚Ⓐ"\nRUN\n`).wait(30);
    expect(user.text[0]).toBe("183A[©£]▚A");
  });

  test("typing answers INPUT with letters for a string and keywords for a number, however late it is asked", () => {
    const user = User.running("10 FOR i=1 TO 500: NEXT i: INPUT a$: INPUT n: PRINT a$;n").type("PRINT to\n2*INT PI\n");
    expect(user.wait(20).text[0]).toBe("PRINT to6");
  });

  test.each([
    ["BEEP between keys", "10 PAUSE 0: PRINT INKEY$;: BEEP .05,0: GO TO 10"],
    [
      "a wait for release",
      '10 LET k$=INKEY$: FOR i=1 TO 200: NEXT i: IF k$="" THEN GO TO 10\n20 PRINT k$;: BEEP .1,0\n30 GO TO 10+20*(INKEY$<>"")',
    ],
    ["a timed PAUSE before INPUT", "10 PAUSE 100: INPUT a$: PRINT a$"],
  ])("typing loses no key to %s", (_, listing) => {
    expect(
      User.running(listing)
        .type(listing.includes("INPUT") ? "Hello 11\n" : "Hello 11")
        .wait(100).text[0],
    ).toBe("Hello 11");
  });

  test("typing waits for a slow INKEY$ loop, and loses no key", () => {
    const listing =
      '10 LET h$=""\n20 FOR i=1 TO 40: NEXT i: LET k$=INKEY$: IF k$<>h$ THEN PRINT k$;\n30 LET h$=k$: GO TO 20';
    expect(User.running(listing).type("aab11").wait(30).text[0]).toBe("aab11");
  });
});

describe("text", () => {
  test("is read through colours, inverse and flash, but not when it cannot be seen", () => {
    const user = User.running(
      '10 PRINT INK 2;"red ";INVERSE 1;"inverse ";INVERSE 0;FLASH 1;"flash";FLASH 0;INK 7;" hidden"',
    );
    expect([user.wait(10).text[0], user.wait(16).text[0]]).toEqual(["red inverse flash", "red inverse flash"]);
  });

  test("covers every character, block graphics, a UDG, a program's own font and shapes that are none of them", () => {
    const user = User.running(
      [
        "10 FOR c=33 TO 142: PRINT CHR$ c;: NEXT c: PRINT",
        '20 POKE USR "b",85: PRINT "\\b": PLOT 3,130',
        '30 POKE 23607,195: POKE 195*256+8*65,170: PRINT AT 6,0;"A": PAUSE 0',
      ].join("\n"),
    ).wait(100);
    expect(user.text.slice(0, 7)).toEqual([
      "!\"#$%&'()*+,-./0123456789:;<=>?@",
      "ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_£",
      "abcdefghijklmnopqrstuvwxyz{|}~©",
      "▝▘▀▗▐▚▜▖▞▌▛▄▟▙",
      "Ⓑ",
      "\ufffd",
      "A",
    ]);
  });
});

describe("reports and crashes", () => {
  test.each([
    ["10 PRINT", { kind: "report", code: "0", line: 10, statement: 1 }],
    ["2070 CLS: POKE 1,256", { kind: "report", code: "B", line: 2070, statement: 2 }],
    ["10 POKE 40000,243: POKE 40001,118: PRINT USR 40000", { kind: "crash", cause: "halt", address: 40001 }],
    ["10 RANDOMIZE USR 0", { kind: "crash", cause: "reset", address: 0 }],
  ])("%s is told once", (listing, event) => {
    expect(User.running(listing).wait(200).events).toEqual([event]);
  });

  test.each([
    ["POKE 1,999", { kind: "report", code: "B", line: 10, statement: 1 }],
    ["RANDOMIZE USR 0", { kind: "crash", cause: "reset", address: 0 }],
    ["RANDOMIZE USR 23774: REM \\{243}\\{118}", { kind: "crash", cause: "halt", address: 23775 }],
  ])("%s is told once from a tape that starts itself, wherever in a frame the tape ends", (statement, event) => {
    for (let padding = 1; padding <= 8; padding++) {
      const user = load(tap(`10 ${statement}\n20 REM ${"x".repeat(padding)}`, 10));
      const atFrame0 = user.machine.save();
      expect(user.wait(20).events).toEqual([event]);
      user.machine.restore(atFrame0);
      expect(user.wait(20).events).toEqual([event, event]);
    }
  });

  test("PAUSE, BEEP and INPUT are neither", () => {
    expect(User.running("10 PAUSE 20: BEEP .5,0: INPUT a").wait(100).events).toEqual([]);
  });
});

describe("variables", () => {
  test("are read by name, of every kind", () => {
    const { machine } = User.running(
      [
        '10 LET n=-3: LET My Total=1e6: LET x=-2.5: LET k$="£1": FOR i=7 TO 9',
        '20 DIM n(2,3): LET n(2,1)=21: DIM b(2): DIM w$(2,3): LET w$(2)="hi": DIM c$(2)',
      ].join("\n"),
    ).wait(30);
    const names = [
      "N",
      "mytotal",
      "x",
      "K$",
      "i",
      "n(2,1)",
      "N()",
      "b",
      "w$",
      "w$(2)",
      "c$",
      "k$(2)",
      "z",
      "n(3,1)",
      "x(1)",
    ];
    expect(names.map((name) => machine.variable(name))).toEqual([
      ...[-3, 1e6, -2.5, "£1", 7, 21],
      [
        [0, 0, 0],
        [21, 0, 0],
      ],
      [0, 0],
      ["   ", "hi "],
      ...["hi ", "  ", "1", undefined, undefined, undefined],
    ]);
  });

  test("are never seen half moved, and reading them disturbs nothing", () => {
    const listing =
      '10 LET a$="x": LET b$="y": LET n=0\n20 LET a$=b$+"1234567": LET n=n+1: LET b$="y": LET a$="x": GO TO 20';
    const [watched, alone] = [User.running(listing).wait(10), User.running(listing).wait(1010)];
    let last = 0;
    for (let frame = 0; frame < 1000; frame++) {
      const [a, b, n] = ["a$", "b$", "n"].map((name) => watched.machine.variable(name));
      expect(["x y", "y1234567 y"]).toContain(`${a} ${b}`);
      expect(n).toBeGreaterThanOrEqual(last);
      last = n;
      watched.wait(1);
    }
    expect(savedBytes(watched.machine).compare(savedBytes(alone.machine))).toBe(0);
  });
});

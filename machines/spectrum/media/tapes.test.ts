import { deflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { rom, savedBytes } from "../../../tests/support/spectrum.ts";
import {
  codeFile,
  csw,
  instant48k,
  instant128k,
  join,
  le,
  loaded,
  pulsesOf,
  Tzx,
  tap,
  tapBlock,
  tzx,
} from "../../../tests/support/spectrum-media.ts";
import { spectrum48k, spectrum128k } from "../model.ts";
import { readTap } from "./tap.ts";

const DATA = [0x00, 0xff, 0xa5, 0x3d];
const TURBO = { pilot: 1500, count: 200, sync: [300, 300], zero: 300, one: 700 };
const ROM_SPEED = { pilot: 2200, count: 2600, sync: [700, 700], zero: 900, one: 1700 };

/** At 40000. It reads four bytes of TURBO into 50000, and has nothing to do with the ROM. */
const OWN_LOADER = [
  ...[0xf3, 0x21, 0x50, 0xc3, 0x16, 0x04, 0x0e, 0x00], // DI; LD HL,50000; LD D,4; LD C,0
  ...[0xcd, 0x6d, 0x9c, 0xfe, 0x1e, 0x38, 0xf9], // until a long pulse
  ...[0xcd, 0x6d, 0x9c, 0xfe, 0x14, 0x30, 0xf9, 0xcd, 0x6d, 0x9c], // until a short one, and then one more
  ...[0x1e, 0x01, 0xcd, 0x6d, 0x9c, 0xcd, 0x6d, 0x9c, 0xc6, 0xf5, 0xcb, 0x13, 0x30, 0xf4], // eight bits into E
  ...[0x73, 0x23, 0x15, 0xc3, 0x7e, 0x9c], // LD (HL),E; INC HL; DEC D; JP the end
  ...[0x06, 0x00, 0x04, 0xdb, 0xfe, 0xa9, 0xe6, 0x40, 0x28, 0xf8, 0xa9, 0x4f, 0x78, 0xc9, 0, 0, 0], // time a pulse in A
  ...[0x20, 0xd9, 0xfb, 0xc9], // the next byte, or EI and RET
];

const calling = (code) => join(tap('10 CLEAR 39999: LOAD ""CODE : RANDOMIZE USR 40000: STOP', 10), codeFile(...code));
const withOwnLoader = (...blocks) => tzx(Tzx.standard(calling(OWN_LOADER), 200), blocks);

/** What has been loaded at frame 0, if the loader then returns to BASIC. */
function outcome(name, content, model, frames = 3) {
  const user = loaded(name, content, model);
  const bytes = [...user.machine.read(50000, DATA.length)];
  expect(user.wait(frames).events).toMatchObject([{ code: "9" }]);
  return bytes;
}

describe("a loader with its own loop reads", () => {
  const pulses = pulsesOf(TURBO, DATA);
  const sync = Tzx.pulses(300, 300);
  const pilot = [
    [
      [0, 1500, 0],
      [0, 300, 300],
    ],
    [
      [0, 200],
      [1, 1],
    ],
  ];
  const pairs = [
    [300, 300],
    [300, 700],
    [700, 300],
    [700, 700],
  ].map(([a, b]) => [0, a, a, b, b]);

  test.each([
    ["turbo data with no pause after it, whose last pulse still ends", Tzx.turbo(TURBO, DATA)],
    ["the same with the other polarity", Tzx.turbo({ ...TURBO, count: 201 }, DATA)],
    ["turbo data among blocks that hold no signal", [Tzx.remarks, Tzx.turbo(TURBO, DATA, 500), Tzx.remarks]],
    ["a tone, pulses and pure data", [Tzx.tone(1500, 200), sync, Tzx.data(TURBO, DATA)]],
    [
      "data that is split inside a byte",
      [
        Tzx.tone(1500, 200),
        sync,
        Tzx.data(TURBO, [0, 0xf0], 4),
        Tzx.data(TURBO, [0xf0], 4),
        Tzx.data(TURBO, DATA.slice(2)),
      ],
    ],
    ["loops", [Tzx.loop(100, Tzx.tone(1500, 2)), sync, Tzx.loop(16, Tzx.pulses(300)), Tzx.data(TURBO, DATA.slice(1))]],
    [
      "jumps and calls",
      [Tzx.jump(5), sync, Tzx.return, Tzx.tone(1500, 200), Tzx.return, Tzx.call(-2, -4), Tzx.data(TURBO, DATA)],
    ],
    ["a direct recording", Tzx.direct(pulses, 100)],
    [
      "a direct recording in two blocks, split inside a pulse",
      [Tzx.direct([...pulses.slice(0, 220), 400], 100), Tzx.direct([300, ...pulses.slice(221)], 100)],
    ],
    [
      "a pulse that a set level prolongs",
      [Tzx.direct([...pulses.slice(0, 219), 400], 100), Tzx.level(1), Tzx.pulses(300, ...pulses.slice(220))],
    ],
    ["a CSW recording", Tzx.csw(pulses, 5)],
    ["a zipped CSW recording", Tzx.csw(pulses, 100, true)],
    [
      "generalised data, a bit to a symbol",
      Tzx.generalised(
        ...pilot,
        [
          [0, 300, 300],
          [0, 700, 700],
        ],
        32,
        DATA,
      ),
    ],
    ["generalised data, two bits to a symbol", Tzx.generalised(...pilot, pairs, 16, DATA)],
    [
      "generalised data that forces its levels",
      Tzx.generalised(
        ...pilot,
        [
          [2, 300, 300, 0],
          [2, 700, 700, 0],
        ],
        32,
        DATA,
      ),
    ],
  ])("%s", (_, blocks) => expect(outcome("game.tzx", withOwnLoader(blocks))).toEqual(DATA));

  test("on a 128K", () =>
    expect(outcome("game.tzx", withOwnLoader(Tzx.turbo(TURBO, DATA)), instant128k)).toEqual(DATA));
});

describe("a loader that enters the ROM at 0562", () => {
  // LD IX,50000; LD DE,4; LD A,n; SCF; INC D; EX AF,AF'; DEC D; DI; CALL 0562; EI; RET
  const code = (flag) => [
    0xdd,
    0x21,
    0x50,
    0xc3,
    0x11,
    4,
    0,
    0x3e,
    flag,
    0x37,
    0x14,
    0x08,
    0x15,
    0xf3,
    0xcd,
    0x62,
    0x05,
    0xfb,
    0xc9,
  ];

  test.each([spectrum48k, instant48k])("loads by $configuration.load", (model) => {
    expect(outcome("game.tap", join(calling(code(0x99)), tapBlock(0x99, ...DATA)), model)).toEqual(DATA);
  });

  test("gets from an instant load no block that it would have refused, and no more than it asked for", () => {
    expect(outcome("game.tap", join(calling(code(0x99)), tapBlock(0x98, ...DATA)), instant48k, 200)).toEqual([
      0, 0, 0, 0,
    ]);
    const user = loaded("game.tap", join(calling(code(0x99)), tapBlock(0x99, ...DATA, 1, 2, 3)));
    expect([...user.wait(200).machine.read(50000, 6)]).toEqual([...DATA, 0, 0]);
  });
});

describe("an instant load ends as the pulses do, but for R,", () => {
  const stateOf = ({ model, machine }) => ({
    registers: model.registers.filter((name) => name !== "r").map((name) => machine.register(name)),
    memory: Buffer.from(machine.read(0, 0x10000)).toString("hex"),
    display: Buffer.from(machine.display()).toString("hex"),
  });

  test.each([
    [spectrum48k, 1],
    [spectrum48k, 150],
    [spectrum128k, 40],
  ])("for a listing on the $name", (model, length) => {
    const listing = `10 PRINT FLASH 1;"${"x".repeat(length)}"`;
    const [slow, quick] = [model, model.fitted({ load: "instant" })].map((each) =>
      stateOf(loaded("a.bas", listing, each)),
    );
    expect(quick).toEqual(slow);
  });
});

describe("the tape", () => {
  const twoParts = (between) =>
    tzx(Tzx.standard(tap('10 CLEAR 39999: LOAD ""CODE', 10)), between, Tzx.standard(codeFile(42)));

  test.each([
    ["ends loading where it says to stop", Tzx.pause(0), instant48k, 0],
    ["stops for a 48K", Tzx.stopIf48k, instant48k, 0],
    ["plays on for a 128K", Tzx.stopIf48k, instant128k, 42],
    ["plays on through a pause", Tzx.pause(30_000), instant48k, 42],
  ])("%s, and gives the rest when asked", (_, between, model, atFrame0) => {
    const user = loaded("game.tzx", twoParts(between), model);
    expect([user.board.memory[40000], user.wait(50).board.memory[40000]]).toEqual([atFrame0, 42]);
  });

  test("is not started by a tight keyboard loop with interrupts off", () => {
    // DI; then XOR A, IN A,(254), CPL and AND 31 until a key is down; EI; RET
    const waitForKey = [0xf3, 0xaf, 0xdb, 0xfe, 0x2f, 0xe6, 0x1f, 0x28, 0xf8, 0xfb, 0xc9];
    const loader = tap('10 CLEAR 39999: LOAD ""CODE : RANDOMIZE USR 40000: LOAD ""CODE', 10);
    const user = loaded("game.tap", join(loader, codeFile(...waitForKey), codeFile(42))).wait(20);
    expect([user.board.tape.blocksPlayed, user.board.tape.playing]).toEqual([4, false]);
    expect(user.press("A", 2, 30).board.memory[40000]).toBe(42);
  });

  test.each([
    ["a.csw", undefined, (pulses) => csw(pulses, 100)],
    ["a.tzx", undefined, (pulses) => tzx(Tzx.csw(pulses, 100))],
    ["a.tzx", 10, (pulses) => tzx(Tzx.csw(pulses, 100))],
  ])("can be one recording that ends in silence: %s, starting at line %s", (name, line, write) => {
    const blocks = readTap("", tap('10 CLS: PRINT "ran"', line));
    const user = loaded(name, write(blocks.flatMap((bytes) => [...pulsesOf(ROM_SPEED, bytes), 1_000_000]))).wait(9);
    expect([user.text[0], user.events]).toMatchObject(["ran", [{ code: "0", line: 10 }]]);
  });

  test("of one CODE file is called as a raw binary, once it is given the address that its refusal names", () => {
    const code = codeFile(0x3e, 7, 0x32, 0x50, 0xc3, 0xc9); // LD A,7; LD (50000),A; RET
    expect(() => loaded("a.tap", code)).toThrow("give `load: 40000` in a case");
    expect(loaded("a.tap", code, instant48k.fitted({ origin: "40000" })).wait(1).board.memory[50000]).toBe(7);
  });

  test("is loaded once for each fitting, and the cache then gives the same machine, with its pendingEvent report", () => {
    const kept = new Map();
    const cache = {
      remember(key, make) {
        const name = key.slice(2).join();
        if (!kept.has(name)) kept.set(name, make());
        return kept.get(name).slice();
      },
    };
    const program = instant48k.build([{ name: "a.tap", content: tap("10 STOP", 10) }]);
    const [plain, first, again] = [undefined, cache, cache].map((each) => instant48k.start(rom, program, each));
    for (const machine of [first, again]) expect(savedBytes(machine).compare(savedBytes(plain))).toBe(0);
    expect([again.runFrame(), again.runFrame(), kept.size]).toEqual([plain.runFrame(), plain.runFrame(), 1]);
    instant48k.fitted({ joystick: "kempston" }).start(rom, program, cache);
    expect(kept.size).toBe(2);
  });

  test("of one SCREEN$, or of a part of one, is shown", () => {
    const picture = (address, bytes) =>
      join(tapBlock(0, 3, ...join("picture   ", le(2, bytes.length, address, 0x8000))), tapBlock(255, ...bytes));
    const ends = (file) => [16384, 22528, 23295].map((at) => loaded("a.tap", file).wait(2).board.memory[at]);
    expect(ends(picture(16384, Array(6912).fill(14)))).toEqual([14, 14, 14]);
    expect(ends(picture(22528, [9]))).toEqual([0, 9, 56]);
  });

  test("may have empty blocks, and zeros after its last", () => {
    const whole = tap("10 STOP");
    expect(
      readTap("a.tap", join(0, 0, whole.subarray(0, 21), 0, 0, whole.subarray(21), 0, 0, 0)).map((bytes) => [...bytes]),
    ).toEqual(readTap("a.tap", whole).map((bytes) => [...bytes]));
  });

  test("has one limit for all its packed recordings", () => {
    const packed = deflateSync(Buffer.alloc(2 ** 24 + 1, 1));
    const block = [0x18, le(4, 10 + packed.length), le(2, 0), le(3, 44100), 2, le(4, 2 ** 24 + 1), packed];
    expect(() => loaded("a.tzx", tzx(Array(40).fill(block)))).toThrow(/block 2 .* limit of 33554432 recorded pulses/);
  }, 30_000);

  test("is known by its signature, whatever it is called", () => {
    expect(loaded("GAME.TAP", tzx(Tzx.standard(tap('10 PRINT "ran"'), 0))).wait(5).text[0]).toBe("ran");
  });

  test("can be built as a TZX file", () => {
    const built = spectrum48k.files.package([{ name: "a.bas", content: '10 CLS: PRINT "ran"' }], "a", ".tzx");
    expect([Buffer.from(built).toString("latin1", 0, 7), loaded("a.tzx", built).wait(9).text[0]]).toEqual([
      "ZXTape!",
      "ran",
    ]);
  });

  const program = Tzx.standard(tap("10 STOP"));
  test.each([
    ["that is no TZX file", join("PK\x03\x04 and so on"), 'game.tzx: the header at byte 0 does not say "ZXTape!"'],
    [
      "cut short",
      tzx(program).subarray(0, -3),
      "game.tzx: block 2 (standard speed data) at byte 34 needs 8 bytes at byte 39, but only 5 remain",
    ],
    ["with a flipped bit", tzx(program).with(-3, 0), "block 2 (standard speed data) at byte 34 fails its checksum"],
    ["that jumps for ever", tzx(program, Tzx.jump(0)), "loops and jumps go on past the limit"],
    ["that jumps off its end", tzx(program, Tzx.jump(5)), "block 3 leads to block 8, but there are 3"],
    ["of too many pulses", tzx(program, Tzx.loop(65535, Tzx.tone(0, 65535))), "passes the limit of 134217728 pulses"],
    ["that plays for hours", tzx(program, Tzx.loop(9, Tzx.tone(65535, 65535))), "more than the limit of one hour"],
    ["for a C64", tzx(0x16, 0, 0, 0, 0), "another kind of computer"],
    ["of signals that hold no program", tzx(Tzx.turbo(TURBO, DATA)), 'LOAD "" found no whole BASIC program'],
  ])("is refused if it is one %s", (_, bytes, message) => expect(() => loaded("game.tzx", bytes)).toThrow(message));
});

import { deflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import {
  AY,
  instant48k,
  instant128k,
  join,
  le,
  loaded,
  machineState,
  REGISTERS,
  sna,
  szx,
  szxBlock,
  z80,
} from "../../../tests/support/spectrum-media.ts";
import { spectrum48k, spectrum128k } from "../model.ts";

const registersOf = ({ machine }) =>
  Object.fromEntries(Object.keys(REGISTERS).map((name) => [name, machine.register(name)]));
const borderOf = ({ model, machine }) => model.screen.draw(machine.display()).pixels[0];
const sameBytes = (a, b) => Buffer.compare(a, b) === 0;

const FORMATS = [
  ["a.sna", sna],
  ["v2.z80", (state) => z80(state, 2)],
  ["v3.z80", (state) => z80(state, 3)],
  ["plain-v3.z80", (state) => z80(state, 3, { compressed: false })],
  ["padded.z80", (state) => join(z80(state, 3), Buffer.alloc(64, 0x1a))],
  ["a.szx", szx],
  ["plain.szx", (state) => szx(state, { compressed: false })],
];
const VERSION_1 = [
  ["v1.z80", (state) => z80(state, 1)],
  ["plain-v1.z80", (state) => z80(state, 1, { compressed: false })],
];

test.each([...FORMATS, ...VERSION_1])("a 48K's %s gives its registers, memory and border", (name, write) => {
  const state = machineState();
  const user = loaded(name, write(state));
  expect([registersOf(user), borderOf(user)]).toEqual([REGISTERS, 2]);
  expect(sameBytes(user.machine.read(0x4000, 0xc000), join([5, 2, 0].map((bank) => state.banks[bank])))).toBe(true);
});

describe.each([0x13, 0x25])("with paging at %i, a 128K's", (paging) => {
  test.each(FORMATS)("%s gives every bank", (name, write) => {
    const state = machineState({ paging });
    const user = loaded(name, write(state), instant128k);
    expect([registersOf(user), user.board.paging.port, user.board.memory[0xffff]]).toEqual([
      REGISTERS,
      paging,
      paging & 7,
    ]);
    expect(state.banks.every((bytes, bank) => sameBytes(user.board.paging.bank(bank), bytes))).toBe(true);
    if (name !== "a.sna") expect([user.board.ay.read(), user.board.ay.register(0)]).toEqual([AY[7], AY[0]]);
  });
});

test("a snapshot resumes at its own T-state, or else a line before the interrupt", () => {
  const clocks = FORMATS.map(([name, write]) => loaded(name, write(machineState())).board.z80.clock);
  expect(clocks).toEqual([69664, 69664, 100, 100, 100, 100, 100]);
});

test("a 48K SNA with SP 8FFB and 00 80 on the stack has PC 8000 and SP 8FFD", () => {
  const file = sna(machineState());
  expect([file.readUInt16LE(23), file.readUInt16LE(27 + 0x8ffb - 0x4000)]).toEqual([0x8ffb, 0x8000]);
  expect(registersOf(loaded("a.sna", file))).toMatchObject({ pc: 0x8000, sp: 0x8ffd });
});

describe("HALT", () => {
  // HALT; LD A,7; LD (50000),A; and a loop
  const code = [0x76, 0x3e, 7, 0x32, 0x50, 0xc3, 0x18, 0xfe];

  test.each([
    [0x04, 7, []],
    [0xfb, 0, [{ kind: "crash", cause: "halt", address: 0x8000 }]],
  ])("in an SNA whose byte 19 is %i wakes at the next interrupt only if bit 2 is set", (byte, result, events) => {
    const user = loaded("a.sna", sna(machineState({ code })).with(19, byte)).wait(2);
    expect([user.board.memory[50000], user.events]).toEqual([result, events]);
  });

  test.each([
    ["not halted, whatever byte 33 holds", { holdsInterrupt: 0xff }, 0x8001, [7, 7]],
    ["halted, by byte 34, with PC on the HALT", { flags: 2 }, 0x8000, [0, 7]],
    ["halted, with PC past it", { flags: 2 }, 0x8001, [0, 7]],
  ])("an SZX can be %s", (_, options, pc, results) => {
    const user = loaded("a.szx", szx(machineState({ code, pc }), options));
    expect(results.map(() => user.wait(1).board.memory[50000])).toEqual(results);
  });
});

test("a 48K's snapshot runs on a 128K with paging locked", () => {
  const user = loaded("a.z80", z80(machineState(), 1), instant128k);
  expect([user.board.paging.port, user.board.memory[0xffff]]).toEqual([0x30, 0]);
});

test("a snapshot of BASIC goes on to its report", () => {
  const { machine, board } = loaded("a.bas", "10 PAUSE 5: STOP").wait(2);
  const registers = Object.fromEntries(Object.keys(REGISTERS).map((name) => [name, machine.register(name)]));
  const banks = Array.from({ length: 8 }, (_, bank) => Buffer.from(board.paging.bank(bank)));
  const user = loaded("a.szx", szx({ ...registers, banks, border: 7 }, { flags: 2 }));
  expect(user.wait(10).events).toEqual([{ kind: "report", code: "9", line: 10, statement: 2 }]);
});

test("only a 128K's snapshot asks for a 128K", () => {
  const asks = (paging) =>
    FORMATS.map(([name, write]) => spectrum128k.files.recognises(write(machineState({ paging })), name));
  expect([asks(undefined), asks(0)]).toEqual([FORMATS.map(() => false), FORMATS.map(() => true)]);
});

const state = machineState();
test.each([
  [
    "a.sna",
    sna(state).subarray(1),
    "a.sna: an SNA file has 49179, 131103 or 147487 bytes, but this ends at byte 49178",
  ],
  ["a.sna", sna({ ...state, sp: 0x2002 }), "PC was pushed into the ROM"],
  ["a.sna", sna(machineState({ paging: 0 })), "a snapshot of a 128K, so it needs the machine spectrum-128k"],
  ["a.sna", sna(machineState({ paging: 0 })).with(49182, 1), "TR-DOS"],
  ["a.z80", z80(state, 3, { mode: 7 }), "a snapshot of a +3"],
  ["a.z80", z80(state, 3, { compressed: false }).subarray(0, -16387), "comes with no RAM bank 5"],
  ["a.z80", z80(state, 1).subarray(0, -20), "the memory at byte 30 unpacks to"],
  ["a.szx", szx(state, { id: 0 }), "a snapshot of a 16K"],
  ["a.szx", szx(state).with(-1, 0), "fails its checksum"],
  [
    "a.szx",
    join(szx(state), szxBlock("RAMP", le(2, 1), 1, deflateSync(Buffer.alloc(99999)))),
    "more than the limit of 16384 bytes",
  ],
  ["a.szx", join(szx(state), szxBlock("ROM\0", le(2, 0), le(4, 16384), Buffer.alloc(16384))), "taken on another ROM"],
  ["a.scr", Buffer.alloc(6144), "a screen has 6912 bytes, but this ends at byte 6144"],
  ["a.bin", Buffer.of(0xc9), "a raw binary needs its address"],
])("%s is refused with its cause (%#)", (name, bytes, message) => expect(() => loaded(name, bytes)).toThrow(message));

describe.each([instant48k, instant128k])("on the $name", (model) => {
  const binary = (bytes, origin, entry = origin) =>
    loaded("a.bin", Buffer.from(bytes), model.fitted({ origin, entry }));

  test("a screen is shown from frame 0, and stays", () => {
    const screen = Buffer.alloc(6912, 0x17);
    const user = loaded("a.scr", screen, model);
    const shown = () => sameBytes(user.machine.display().subarray(0, 6912), screen);
    expect([shown(), user.wait(20).events, shown(), borderOf(user)]).toEqual([true, [], true, 7]);
  });

  test("a raw binary stands at its start at frame 0, can use the ROM, and returns to BASIC", () => {
    // DI and HALT, which are passed over; LD A,2; CALL CHAN-OPEN; LD A,"!"; RST 16; RET
    const user = binary([0xf3, 0x76, 0x3e, 2, 0xcd, 0x01, 0x16, 0x3e, 33, 0xd7, 0xc9], "$F000", "0xf002");
    expect(registersOf(user)).toMatchObject({ pc: 0xf002, bc: 0xf002, iff1: 1 });
    expect([user.machine.register("sp") < 0xf000, user.text.join("")]).toEqual([true, ""]);
    expect([user.wait(9).text[0], user.events]).toMatchObject(["!", [{ code: "0" }]]);
  });

  test("a binary that fills RAM starts with interrupts off, and so is whole", () => {
    const bytes = Buffer.alloc(0xc000, 0x18).fill(0xfe, 0x4001, 0x4002);
    expect(sameBytes(binary(bytes, "16384", "32768").wait(3).machine.read(0x4000, 0xc000), bytes)).toBe(true);
  });
});

test.each([
  ["a.bin", { origin: "65535" }, "2 bytes at 65535 do not fit in RAM"],
  ["a.bin", { origin: "100" }, "do not fit in RAM"],
  ["a.bin", { origin: "32768", entry: "32770" }, "cannot start at 32770"],
  ["a.bin", { origin: "8000h" }, '"8000h" is not an address'],
  ["a.bas", { origin: "32768" }, "only a raw binary"],
])("%s cannot be loaded with %j", (name, fittings, message) => {
  const content = name === "a.bas" ? "10 STOP" : Buffer.of(0, 0xc9);
  expect(() => loaded(name, content, spectrum48k.fitted(fittings))).toThrow(message);
});

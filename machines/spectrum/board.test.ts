import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bareBoard, rom, savedBytes, timed, ulaChecksum } from "../../tests/support/spectrum.ts";
import { fastPaths } from "../fast-paths.ts";
import { Board } from "./board.ts";
import { spectrumTranslators } from "./core.ts";
import { draw } from "./display.ts";
import { HARDWARE_48K, HARDWARE_128K } from "./hardware.ts";

describe("the ULA's checksums, from Fuse's unit tests", () => {
  test("contention, as a NOP in contended memory meets it", () => {
    const board = bareBoard([0x00], 0x6000);
    expect(ulaChecksum(board, (t) => timed(board, t, 0x6000) - 4, 0)).toBe(2308862976);
  });

  test("the floating bus, as IN A,(255) reads it on its last T-state", () => {
    const board = bareBoard([0xdb, 0xff]);
    for (let offset = 0; offset < 6912; offset++) board.memory[0x4000 + offset] = offset;
    const read = (t) => {
      board.z80.set("a", 0);
      timed(board, t - 10, 0x8000);
      return board.z80.get("a");
    };
    expect(ulaChecksum(board, read, 255)).toBe(3427723200);
  });
});

describe("contention", () => {
  // Worked by hand from the delays 6,5,4,3,2,1,0,0 that start at T-state 14335.
  test.each([
    ["LD (HL),A from and to contended memory", [0x77], 0x61a8, { hl: 0x6590 }, 14335, 17],
    ["LD (HL),A to contended memory", [0x77], 0x8000, { hl: 0x6590 }, 14335, 9],
    ["LD (HL),A to the ROM", [0x77], 0x8000, { hl: 0 }, 14335, 7],
    ["INC HL with I in contended memory", [0x23], 0x8000, { i: 0x40 }, 14331, 12],
    ["OUT to an even port", [0xed, 0x79], 0x8000, { bc: 0x00fe }, 14327, 17],
    ["OUT to an even port that looks contended", [0xed, 0x79], 0x8000, { bc: 0x40fe }, 14327, 18],
    ["OUT to an odd port", [0xed, 0x79], 0x8000, { bc: 0x00ff }, 14327, 12],
    ["IN from an odd port that looks contended", [0xed, 0x78], 0x8000, { bc: 0x40ff }, 14327, 24],
  ])("%s", (_, code, at, registers, tstate, length) => {
    const board = bareBoard(code, at);
    for (const [name, value] of Object.entries(registers)) board.z80.set(name, value);
    expect(timed(board, tstate)).toBe(length);
  });

  test("a HALT at 7FFF idles on uncontended fetches, and one at 7FFE does not", () => {
    const fetches = (at) => {
      const board = bareBoard([0x76], at);
      board.z80.clock = 14000;
      board.z80.runUntil(14400);
      return board.z80.get("r");
    };
    expect(fetches(0x7fff)).toBe(100);
    expect(fetches(0x7ffe)).toBe(92);
  });
});

test("the ROM cannot be written", () => {
  const board = bareBoard([0x32, 0xff, 0x3f]);
  board.z80.step();
  expect(board.memory[0x3fff]).toBe(0);
});

test("the interrupt lasts 32 T-states", () => {
  const takenWhenEnabledAt = (tstate) => {
    const board = bareBoard([0xfb, 0x00, 0x18, 0xfe]);
    board.z80.clock = tstate - 8;
    board.beginFrame();
    return board.z80.get("iff1") === 0;
  };
  expect([takenWhenEnabledAt(31), takenWhenEnabledAt(32)]).toEqual([true, false]);
});

describe("port 254", () => {
  const input = (board, port) => board.ula.input({ clock: 0 }, port);

  test("an Issue 3 board reads back the speaker bit", () => {
    const board = bareBoard([]);
    const readBack = (data) => {
      board.ula.output({ clock: 0 }, 254, data);
      return input(board, 0xfffe);
    };
    expect([0, 8, 16].map(readBack)).toEqual([191, 191, 255]);
  });

  test("each low address line selects a half-row, and several are merged", () => {
    const board = bareBoard([]);
    board.holdKeys(["CAPS", "G", "M"]);
    expect([0xfefe, 0xfdfe, 0xfbfe, 0x7ffe, 0x00fe].map((port) => input(board, port) & 31)).toEqual([
      30, 15, 31, 27, 10,
    ]);
  });
});

describe("the picture", () => {
  /** Runs a frame in which one instruction starts at `tstate`, and gives a way to read its pixels. */
  function frameWith(board, tstate) {
    board.ula.beginFrame();
    timed(board, tstate);
    const { pixels, palette, width } = draw(board.ula.display());
    return (x, y) => palette[pixels[y * width + x]];
  }

  test("is 352×296 with the paper at (48,48), and BRIGHT is brighter", () => {
    const board = bareBoard([0]);
    board.memory.fill(0x38, 0x5800, 0x5b00);
    board.memory[0x4000] = 0x80;
    board.memory[0x5800] = 0x7a;
    const at = frameWith(board, 0);
    expect(draw(board.ula.display())).toMatchObject({ width: 352, height: 296 });
    expect([at(47, 48), at(48, 47), at(48, 48), at(49, 48)]).toEqual([0, 0, 0xff0000, 0xffffff]);
    expect([at(303, 239), at(304, 239), at(303, 240)]).toEqual([0xd7d7d7, 0, 0]);
  });

  test("an attribute written in mid-frame colours only the lines not yet drawn", () => {
    const firstRedLine = (writeStart) => {
      const board = bareBoard([0x77]);
      board.z80.set("hl", 0x5800);
      board.z80.set("a", 0x10);
      const at = frameWith(board, writeStart - 4);
      return [0, 1, 2, 3, 4, 5, 6, 7].findIndex((line) => at(48, 48 + line) === 0xd70000);
    };
    expect([14334, 14335, 14335 + 3 * 224 - 1, 60000].map(firstRedLine)).toEqual([0, 1, 3, -1]);
  });

  test("an OUT that ends at T-states 14339 to 14342 changes the border level with the paper's first column", () => {
    const firstRedX = (end) => {
      const board = bareBoard([0xd3, 0xfe]);
      board.z80.set("a", 2);
      // Two lines higher, where the border is in view and nothing is contended.
      const at = frameWith(board, end - 11 - 2 * 224);
      return Array.from({ length: 352 }, (_, x) => at(x, 46)).indexOf(0xd70000);
    };
    expect([14338, 14339, 14342, 14343].map(firstRedX)).toEqual([40, 48, 48, 56]);
  });

  test("a write between frames does not alter the frame that was shown", () => {
    const board = bareBoard([0x76]);
    board.runFrame();
    const shown = board.ula.display();
    board.memory.fill(0xff, 0x4000, 0x5b00);
    expect(board.ula.display()).toEqual(shown);
  });

  test("FLASH swaps ink and paper every 16 frames", () => {
    const board = bareBoard([0x76]);
    board.memory[0x5800] = 0x87;
    const colours = Array.from({ length: 64 }, () => {
      board.runFrame();
      return draw(board.ula.display()).pixels[48 * 352 + 48];
    });
    expect(colours.join("")).toBe(`${"0".repeat(15)}${"7".repeat(16)}${"0".repeat(16)}${"7".repeat(16)}0`);
  });

  test("a whole frame of PUSH into the screen is logged without harm", () => {
    const board = bareBoard(Array(3000).fill(0xe5).concat(0x31, 0x00, 0x5b, 0x23, 0xc3, 0x00, 0x80));
    board.z80.set("sp", 0x5b00);
    board.z80.set("hl", 0x0101);
    board.runFrame();
    expect(board.ula.display().length).toBeGreaterThan(50_000);
    expect([timed(board, 0, 0x6000), timed(board, 14335, 0x6000)]).toEqual([4, 10]);
  });
});

/** The hardware with its fast paths set so, and with nothing translated yet. */
function inMode(mode, hardware) {
  const processor = () => {
    fastPaths.mode = mode;
    const made = { core: hardware.processor(rom).core, translator: spectrumTranslators(hardware.paged)(rom) };
    fastPaths.mode = "on";
    return made;
  };
  return { ...hardware, processor };
}

describe("on random code", () => {
  const programs = fc.record({
    code: fc.array(fc.oneof({ weight: 20, arbitrary: fc.nat(255) }, fc.constantFrom(0x76, 0xfb)), {
      minLength: 200,
      maxLength: 400,
    }),
    at: fc.constantFrom(0x5000, 0x7f80, 0x9000),
  });
  const started = ({ code, at }, hardware) => {
    const board = new Board(rom, hardware);
    board.memory.set(code, at);
    board.z80.set("pc", at);
    return board;
  };
  const stateAfter = (board, frames) => {
    for (let frame = 0; frame < frames; frame++) board.runFrame();
    return savedBytes(board);
  };

  test("skipping through HALT ends in the same state and on the same T-state", () => {
    const plain = inMode("off", HARDWARE_48K);
    fc.assert(
      fc.property(programs, (program) =>
        stateAfter(started(program), 5).equals(stateAfter(started(program, plain), 5)),
      ),
      { seed: 2, numRuns: 200 },
    );
  });

  test.each([HARDWARE_48K, HARDWARE_128K])(
    "translated code, self-modifying too, does the same on the $name",
    (hardware) => {
      const JP = 0xc3;
      const notHalt = fc.nat(255).filter((byte) => byte !== 0x76);
      // Prefixes, short jumps and stores are made commoner than chance would have them.
      const likely = fc.constantFrom(
        [0xcb],
        [0xdd],
        [0xed],
        [0xfd, 0xcb],
        [0x20, 2],
        [0x10, 0xfa],
        [0x77],
        [0x34],
        [0xe5],
        [0xc1],
      );
      const code = fc.array(fc.oneof({ weight: 4, arbitrary: fc.tuple(notHalt) }, likely), {
        minLength: 30,
        maxLength: 60,
      });
      const pairs = fc.array(fc.nat(80), { minLength: 6, maxLength: 6 });
      let [translated, reads] = [0, 0];
      const property = fc.property(
        code,
        fc.constantFrom(0x5000, 0x7fe0, 0x91f0, 0xe000),
        pairs,
        (pieces, at, offsets) => {
          const stops = { off: [], eager: [] };
          const [plain, eager] = ["off", "eager"].map((mode) => {
            // Every byte is a jump to $C3C3, which leads back to the code. The registers point into it.
            const board = new Board(new Uint8Array(hardware.romBytes).fill(JP), inMode(mode, hardware));
            board.write(0x4000, new Uint8Array(0xc000).fill(JP));
            const told = (...read) => stops[mode].push(read.join());
            board.z80.watchReads({ addresses: [0x5010, 0x5028, 0x5029, 0x5040, 0x7ff0], read: told, input: told });
            for (let frame = 0; frame < 4; frame++) {
              board.write(0xc3c3, [JP, at & 0xff, at >> 8]);
              board.write(at, pieces.flat());
              for (const [index, pair] of ["bc", "de", "hl", "ix", "iy", "sp"].entries())
                board.z80.set(pair, at + offsets[index] + 40 * (frame % 2));
              board.z80.set("pc", at);
              board.z80.set("halted", 0);
              board.beginFrame();
              for (const limit of [20_000, 30_011, 40_050])
                stops[mode].push(board.z80.runUntil(limit), board.z80.clock);
              board.endFrame();
            }
            return board;
          });
          reads += stops.off.filter((each) => /^20\d{3},/.test(each)).length;
          translated += eager.z80.translations.installed.size > 0;
          expect(stops.eager).toEqual(stops.off);
          return savedBytes(plain).equals(savedBytes(eager));
        },
      );
      const numRuns = 40 * Number(process.env.PROPERTY_SCALE ?? 1);
      fc.assert(property, { seed: 4, numRuns });
      expect(translated).toBe(numRuns);
      expect(reads).toBeGreaterThan(0);
    },
  );

  test.each([
    ["48K", HARDWARE_48K, 0, 0],
    ["128K's contended bank", HARDWARE_128K, 1, 0x4000],
    ["128K's second view of a bank", HARDWARE_128K, 2, 0x4000],
  ])("translated code can push over its next instruction, or beside it in the %s", (_, hardware, bank, above) => {
    const [plain, eager] = ["off", "eager"].map((mode) => {
      const board = new Board(new Uint8Array(hardware.romBytes), inMode(mode, hardware));
      if (hardware.paged) board.paging.select(bank);
      // biome-ignore format: one instruction to a line
      board.write(0x9000, [
        0x31, 0x09, 0x90 + (above >> 8), // LD SP,target+2
        0x21, 0x3c, 0x3c,                // LD HL,two of INC A
        0xe5,                            // PUSH HL
        0x00, 0x00,                      // target
        0xd1,                            // POP DE
        0xed, 0x43, 0x07, 0x90,          // LD (target),BC
        0x10, 0xfe,                      // DJNZ $
        0x18, 0xee,                      // JR $9000
      ]);
      board.z80.set("pc", 0x9000);
      return stateAfter(board, 4);
    });
    expect(eager.equals(plain)).toBe(true);
  });

  test("a snapshot restored into a fresh machine runs on identically", () => {
    fc.assert(
      fc.property(programs, (program) => {
        const [original, copy] = [started(program), new Board(rom)];
        stateAfter(original, 2);
        copy.restore(original.save());
        return stateAfter(copy, 3).equals(stateAfter(original, 3));
      }),
      { seed: 3 },
    );
  });
});

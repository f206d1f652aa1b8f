/** Expected values are from the Amiga Hardware Reference Manual, unless a test says otherwise. */

import { describe, expect, test } from "vitest";
import { BareAmiga } from "../../../tests/support/amiga.ts";
import { planesOf, pointer, registers, screen, sprite } from "../../../tests/support/amiga-screen.ts";
import * as Reg from "../registers.ts";

describe("playfields", () => {
  test("five planes in low resolution fill the window from corner to corner", () => {
    const last = [...Array(20 * 256 - 1).fill(0), 1];
    expect(registers(screen(0x5200, { planes: planesOf(1, 2, 21, 31) }).colours(-1, 0, 6))).toEqual([
      0, 1, 2, 21, 31, 0,
    ]);
    expect(registers(screen(0x1200, { planes: [last] }).colours(318, 255, 3))).toEqual([0, 1, 0]);
  });

  test("a high-resolution pixel is one pixel of the picture", () => {
    const amiga = screen(0xc200, { planes: planesOf(15, 0, 9) });
    expect(registers(amiga.colours(-1, 0, 5, 1))).toEqual([0, 15, 0, 9, 0]);
    expect([amiga.picture.width, amiga.picture.height]).toEqual([752, 572]);
  });

  test("each playfield has its own delay and modulo", () => {
    const list = [Reg.BPLCON1, 0x31, Reg.BPL1MOD, -40];
    const amiga = screen(0x2200, { planes: planesOf(3), list });
    expect([0, 1].map((y) => registers(amiga.colours(0, y, 4)))).toEqual([
      [0, 1, 0, 2],
      [0, 1, 0, 0],
    ]);
  });

  test("the window hides what lies outside it", () => {
    const amiga = screen(0x1200, { planes: [[0xffff]], list: [Reg.DIWSTRT, 0x2c84] });
    expect(registers(amiga.colours(0, 0, 5))).toEqual([0, 0, 0, 1, 1]);
  });

  test.each([
    [0x24, [1, 9, 7, 0]],
    [0x64, [1, 9, 15, 0]],
  ])("dual playfields with BPLCON2 %i", (bplcon2, expected) => {
    const amiga = screen(0x6600, { planes: planesOf(1, 2, 63), list: [Reg.BPLCON2, bplcon2] });
    expect(registers(amiga.colours(0, 0, 4))).toEqual(expected);
  });

  test("the sixth plane halves a colour", () => {
    const amiga = screen(0x6200, { planes: planesOf(1, 33), list: [Reg.COLOR00 + 2, 0xf93] });
    expect(amiga.colours(0, 0, 2)).toEqual([0xf93, 0x741]);
  });

  test("HAM holds a colour and modifies its blue, red or green, starting from the border's", () => {
    const amiga = screen(0x6a00, { planes: planesOf(0x1a, 0x25, 0x3c, 0x03) });
    expect(amiga.colours(0, 0, 4)).toEqual([0x80a, 0x50a, 0x5ca, 0x803]);
  });

  test("interlace weaves a long field above a short one", () => {
    const code = `
        move.w  #$0204,$100(a5)
frame   move.w  #$20,$9c(a5)
.wait   btst    #5,$1f(a5); beq .wait
        move.w  #$00f,d0; tst.w 4(a5); bpl .set; move.w #$f00,d0
.set    move.w  d0,$180(a5); bra frame`;
    for (const frames of [4, 5]) {
      const { pixels, width } = new BareAmiga(code).run(frames).picture;
      expect([100, 101, 102].map((row) => pixels[row * width])).toEqual([0xf00, 0x00f, 0xf00]);
    }
  });

  test("NTSC has 242 lines, from line 21", () => {
    const { pixels, width } = screen(0x1200, { planes: [[0x8000]], fittings: { video: "ntsc" } }).picture;
    expect([2 * (0x2c - 21), 483, 484].map((row) => pixels[row * width + 74])).toEqual([0x801, 0x800, 0]);
  });
});

describe("the Copper", () => {
  // The positions are those that FS-UAE shows.
  test("a move shows from where the wait before it ends, and the next one eight pixels on", () => {
    const amiga = screen(0x0200, { list: [0x3041, 0xfffe, Reg.COLOR00, 0x801, Reg.COLOR00, 0x802] });
    expect(registers(amiga.colours(2, 4, 10))).toEqual([0, 1, 1, 1, 1, 1, 1, 1, 1, 2]);
  });

  test("reaches the lines past 255 by waiting for the end of that one", () => {
    const amiga = screen(0x0200, { list: [0xffdf, 0xfffe, 0x0507, 0xfffe, Reg.COLOR00, 0x801] });
    expect([260, 261].flatMap((line) => registers(amiga.colours(0, line - 0x2c)))).toEqual([0, 1]);
  });

  test("skips a move once the beam has passed, and jumps to its second list", () => {
    const second = [0x3001, 0xffff, Reg.COLOR00, 0x801, 0x7001, 0xffff, Reg.COLOR00 + 2, 0x802, 0xffff, 0xfffe];
    const list = [...pointer(Reg.COP1LCH + 4, 0x3000), 0x4001, 0xfffe, Reg.COPJMP2, 0, Reg.COLOR00, 0x803];
    const amiga = screen(0x1200, { planes: [Array(2000).fill(0x8000)], list })
      .put(0x3000, second)
      .run(2);
    expect(registers(amiga.colours(0, 50, 2))).toEqual([2, 0]);
  });

  test("stops at a move to the blitter, unless CDANG is set", () => {
    const amiga = screen(0x0200, { list: [Reg.BLTCON0, 0, Reg.COLOR00, 0x801] });
    expect(registers(amiga.colours(0, 0))).toEqual([0]);
    expect(registers(amiga.set(Reg.COPCON, 2).run(2).colours(0, 0))).toEqual([1]);
  });

  test("waits for the blitter when BFD is clear", () => {
    // 4,000 words at two slots each, with 223 free in a line, take 36 lines.
    const blit = [0x4001, 0xfffe, Reg.BLTCON0, 0, Reg.BLTSIZE, (200 << 6) | 20, 0x0001, 0x0000, Reg.COLOR00, 0x801];
    const amiga = screen(0x0200, { list: blit }).set(Reg.COPCON, 2, Reg.DMACON, 0x8040).run(2);
    expect([0x40 + 35, 0x40 + 37].flatMap((line) => registers(amiga.colours(0, line - 0x2c)))).toEqual([0, 1]);
  });

  test("a byte written to a colour register goes to both of its halves", () => {
    expect(new BareAmiga(" move.b #$0a,$181(a5)").run(2).colours(0, 0)).toEqual([0xa0a]);
  });
});

describe("sprites", () => {
  test("each pair has its own three colours, and a lower number is in front", () => {
    const sprites = [sprite(0xa000, 0x6000), sprite(0xf000, 0), undefined, sprite(0xff00, 0xff00, { x: 1 })];
    expect(registers(screen(0x1200, { sprites }).colours(0, 0, 6))).toEqual([17, 18, 19, 17, 23, 23]);
  });

  test("an attached pair has fifteen", () => {
    const sprites = [sprite(0xc000, 0x4000), sprite(0x4000, 0x6000, { control: 0x80 })];
    expect(registers(screen(0x1200, { sprites }).colours(0, 0, 4))).toEqual([17, 31, 24, 0]);
  });

  test("a channel is used again lower down, and shows only on its own lines", () => {
    const sprites = [[0x2c40, 0x2e00, 0x8000, 0, 0, 0x8000, 0x2f40, 0x3000, 0x8000, 0x8000, 0, 0]];
    const amiga = screen(0x1200, { sprites });
    expect([0, 1, 2, 3, 4].flatMap((y) => registers(amiga.colours(0, y)))).toEqual([17, 18, 0, 19, 0]);
  });

  test("BPLCON2 puts the playfield between the pairs, but only where it is not transparent", () => {
    const sprites = [sprite(0x8000, 0), undefined, sprite(0x6000, 0)];
    const amiga = screen(0x1200, { planes: [[0xc000]], sprites, list: [Reg.BPLCON2, 0x08] });
    expect(registers(amiga.colours(0, 0, 3))).toEqual([17, 1, 21]);
  });

  test("none shows on a line with no bitplanes", () => {
    expect(registers(screen(0x0200, { sprites: [sprite(0x8000, 0)] }).colours(0, 0))).toEqual([0]);
  });

  test("collisions gather in CLXDAT until it is read", () => {
    const sprites = [sprite(0x8000, 0), undefined, sprite(0xc000, 0), undefined, undefined, sprite(0x4000, 0)];
    const clxdat = (clxcon) => {
      const amiga = screen(0x2200, { planes: [[0x4000], [0x4000]], sprites, list: [Reg.CLXCON, clxcon] });
      const { denise } = amiga.devices;
      amiga.set(Reg.DMACON, 0x0120).run(3);
      return [denise.readClxdat(), denise.readClxdat()];
    };
    // Sprite 0 meets 2, and 2 meets both playfields. Sprite 5 counts only once it is enabled.
    expect(clxdat(0x00c3)).toEqual([0x8245, 0x8000]);
    expect(clxdat(0x40c3)).toEqual([0x92cd, 0x8000]);
  });
});

/** Checked against vAmiga 4.5, FS-UAE 3.1 or both. */
describe("beyond the manual", () => {
  const FULL = Array(400).fill(0xffff);
  const waitFor = (line, hpos) => [(line << 8) | hpos | 1, 0xfffe];
  /** Where a line of the window changes colour. */
  const edges = (amiga, y) =>
    amiga.colours(0, y, 320).flatMap((colour, x, all) => (x > 0 && colour !== all[x - 1] ? [x] : []));

  test("HAM with two playfields takes its level from the colour number of the one in front", () => {
    // Planes 5 and 1 are the first playfield's colour 5, and plane 5 says to modify blue.
    expect(screen(0x6e00, { planes: planesOf(0x02, 0x11) }).colours(0, 0, 2)).toEqual([0x809, 0x805]);
  });

  test("a sprite with a tenth bit in its start is never reached", () => {
    const shown = [0, 0x40].map((control) =>
      screen(0x1200, { sprites: [sprite(0x8000, 0, { control })] }).colours(0, 0),
    );
    expect(registers(shown.flat())).toEqual([17, 0]);
  });

  test("a sprite at one of the counter's first positions shows at the far right, if the window is open there", () => {
    const amiga = screen(0x1200, { sprites: [sprite(0x8000, 0, { x: 4 - 0x80 })], list: [Reg.DIWSTOP, 0x2cff] });
    expect(registers(amiga.colours(329, 0, 3))).toEqual([0, 17, 0]);
  });

  test("sprite DMA that is switched off among its slots still serves the channels before", () => {
    const list = [Reg.DMACON, 0x8020, ...waitFor(0x2c, 0x14), Reg.DMACON, 0x20];
    const sprites = [sprite(0x8000, 0), undefined, sprite(0x4000, 0)];
    expect(registers(screen(0x1200, { sprites, list }).colours(0, 0, 2))).toEqual([17, 0]);
  });

  test.each([
    ["BPLCON0 with no planes", Reg.BPLCON0, 0x0200, [64, 64, 64, 80]],
    ["DDFSTOP", Reg.DDFSTOP, 0x60, [96, 320, 320, 320]],
    ["BPL1PT, unless it meets a fetch,", Reg.BPL1PTH, 5, [64, 64, 320, 80]],
  ])("a write of %s in mid-line takes effect at its slot", (_, register, word, expected) => {
    const ends = [0x58, 0x5a, 0x5c, 0x5e].map((hpos) => {
      const amiga = screen(0x1200, { planes: [FULL], list: [...waitFor(0x2c, hpos), register, word] });
      return edges(amiga, 0)[0] ?? 320;
    });
    expect(ends).toEqual(expected);
  });

  test("after a DDFSTOP that never matches, the next line is fetched from the earliest slot", () => {
    // From $38 to $D8 is 21 words. The first four of the next line's lie left of the window.
    const plane = [...Array(21 + 4).fill(0), 0x8000];
    const list = [...waitFor(0x2c, 0), Reg.DDFSTOP, 0xf0];
    expect(registers(screen(0x1200, { planes: [plane], list }).colours(0, 1, 2))).toEqual([1, 0]);
  });
});

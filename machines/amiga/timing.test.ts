/** When things happen, to the colour clock. Expected values are vAmiga 4.5's for the same programs, unless a test says otherwise. */

import { describe, expect, test } from "vitest";
import { BareAmiga } from "../../tests/support/amiga.ts";
import * as Reg from "./registers.ts";

const NOTE_BEAM = "move.w 6(a5),(a4)+";

/** Runs `code` with a Copper list, and with `handler` on level 3. */
function withCopper(list, code, handler = "nop") {
  const program = `
        lea     level3(pc),a0; move.l a0,$6c; move.l #$2000,$80(a5); move.w d0,$88(a5); move.w #$82c0,$96(a5)
        ${code}; bra idle
level3  ${handler}; move.w #$70,$9c(a5); nop; nop; rte`;
  return new BareAmiga(program).put(0x2000, [...list, 0xffff, 0xfffe]);
}

describe("an interrupt from the Copper", () => {
  const requests = [0, 1, 2, 3, 4, 5].flatMap((step) => [0x4031 + 0x204 * step, 0xfffe, Reg.INTREQ, 0x8010]);
  test.each([
    ["stop #$2000", [0x4055, 0x4259, 0x445d, 0x4661, 0x4865, 0x4a69]],
    ["nop", [0x4056, 0x4259, 0x445e, 0x4661, 0x4866, 0x4a69]],
    ["mulu d3,d2", [0x4078, 0x4275, 0x4477, 0x4674, 0x4884, 0x4a81]],
    ["add.w d1,(a4)", [0x4058, 0x4260, 0x4462, 0x4664, 0x486c, 0x4a6e]],
  ])("is taken on time during %s", (instruction, expected) => {
    const code = `move.w #$c010,$9a(a5); move.w #$2000,sr\nagain rept 200; ${instruction}; endr; bra again`;
    expect(withCopper(requests, code, NOTE_BEAM).run().results(6)).toEqual(expected);
  });
});

test("VHPOSR has the old line in its first two columns", () => {
  // vAmigaTS, VPOS/probe11. The shift varies the loop's time, so that it meets every column.
  const code = `\nagain addq.w #1,d2; moveq #7,d3; and.w d2,d3; lsl.w d3,d4; move.w 6(a5),d0; move.w 6(a5),d1; cmp.b #COLUMN,d1; bne again; movem.w d0-d1,(a4)`;
  const linesPassed = [0, 1, 2].map((column) => {
    const [before, at] = new BareAmiga(code.replace("COLUMN", column)).run(3).results(2);
    return [at & 0xff, (at >> 8) - (before >> 8)];
  });
  expect(linesPassed).toEqual([
    [0, 0],
    [1, 0],
    [2, 1],
  ]);
});

test("a frame's first SKIP finds the beam past $0A and short of $0C", () => {
  // An A500, in vAmigaTS's copstrt1 and copstrt2, by CopperlineHQ/Copperline#130. FS-UAE agrees.
  const requested = [0x0b, 0x0d].map((position) => {
    const amiga = withCopper([position, 0xffff, Reg.INTREQ, 0x8010], "nop").run(2);
    return amiga.set(Reg.INTREQ, 0x10).run().devices.interrupts.intreq & 0x10;
  });
  expect(requested).toEqual([0, 0x10]);
});

test.each([
  ["no channel", 0x0000, 0, [0xd0, 0x16e]],
  ["D", 0x0100, 0, [0xd2, 0x170]],
  ["A and D, filling", 0x0900, 0x12, [0x1, 0x194]],
  ["every channel", 0x0f00, 0, [0x116, 0x1bb]],
  ["a line", 0x0b00, 1, [0xd2, 0x170]],
])("a blit with %s clears BBUSY, and interrupts, on time", (_, bltcon0, bltcon1, expected) => {
  const start = `move.w #${bltcon0},$40(a5); move.w #${bltcon1},$42(a5); move.w #2,$48(a5); move.w #2,$54(a5); move.w #9<<6|2,$58(a5)`;
  const code = `${start}\nbusy btst #6,2(a5); bne busy; ${NOTE_BEAM}; move.w #$40,$9c(a5); move.w #$c040,$9a(a5); ${start}`;
  expect(withCopper([], code, NOTE_BEAM).run().results(2)).toEqual(expected);
});

test("reading a register that is for writing writes the next word of the program to it", () => {
  const code = " move.w $9a(a5),d0; or.w d1,d2; move.w $1c(a5),(a4)+";
  // The OR is $8441.
  expect(new BareAmiga(code).run().results(1)).toEqual([0x0441]);
});

test("an audio channel that is fed by hand asks once for each word", () => {
  const code = ` move.w #300,$a6(a5); move.w #0,$aa(a5); rept 4; btst #7,$1f(a5); beq *-6; ${NOTE_BEAM}; move.w #$80,$9c(a5); endr`;
  expect(new BareAmiga(code).run().results(4)).toEqual([0x6b, 0x31a, 0x5ad, 0x85d]);
});

test.each([
  ["nothing", 0x00, 32],
  ["volume", 0x01, 32],
  ["period", 0x10, 32],
  ["volume and period", 0x11, 16],
])("eight words at two lines a sample, modulating %s, last so many lines", (_, adkcon, lines) => {
  const start = ` move.w #$8000|${adkcon},$9e(a5); move.w #8,$a4(a5); move.w #454,$a6(a5); move.w #$8201,$96(a5)`;
  const code = `${start}; rept 3; btst #7,$1f(a5); beq *-6; ${NOTE_BEAM}; move.w #$80,$9c(a5); endr`;
  const [, once, twice] = new BareAmiga(code).run().results(3);
  expect((twice >> 8) - (once >> 8)).toBe(lines);
});

test("writing VPOSW makes a long NTSC line a short one", () => {
  const code =
    "\nagain tst.b 5(a5); bmi again\nlong tst.b 5(a5); bpl long; nop; nop; move.w #$8080,$2a(a5); move.w 4(a5),(a4)+";
  expect(new BareAmiga(code, { video: "ntsc" }).run().results(1)[0] & 0x80).toBe(0);
});

describe("the beam's registers", () => {
  const pause = (passes) => `move.w #${passes},d0; dbf d0,*`;
  const NOTE_BOTH = "move.l 4(a5),(a4)+";
  const AT_LINE_100 = "\nwait cmp.b #100,6(a5); bne wait";

  test("stop at the end of the line under ERSY, which is how a program finds that it has no genlock", () => {
    // vAmiga frees them a line later. FS-UAE frees them at once, and has held them from the write.
    const held = `move.w #2,$100(a5); rept 2; ${pause(200)}; ${NOTE_BEAM}; endr`;
    const [first, second, freed] = new BareAmiga(`${AT_LINE_100}; ${held}; move.w #0,$100(a5); ${NOTE_BEAM}`)
      .run()
      .results(3);
    expect([first, second]).toEqual([0x6400, 0x6400]);
    expect(freed).not.toBe(0x6400);
  });

  test("show the last line through the vertical blank under LPEN, since no pen is seen", () => {
    // WinUAE's change log. Copperline holds them so too, and vAmiga has no light pen.
    const inBlank = `move.w #$20,$9c(a5); btst #5,$1f(a5); beq *-6; ${pause(200)}; ${NOTE_BOTH}`;
    const code = `${AT_LINE_100}; move.w #8,$100(a5); ${inBlank}; ${pause(2000)}; ${NOTE_BOTH}`;
    const [vposr, vhposr, later] = new BareAmiga(code).run(2).results(3);
    expect([vposr, vhposr, later]).toEqual([0xa001, 0x3801, 0xa000]);
  });
});

/** The CIAs, Paula, the keyboard, the ports and the drives, as a program on the bare machine finds them. */

import { describe, expect, test } from "vitest";
import { BareAmiga } from "../../tests/support/amiga.ts";
import { readCustom } from "./custom.ts";
import { DISK_BYTES } from "./media/adf.ts";
import { pack, unpack } from "./packing.ts";
import * as Reg from "./registers.ts";

/** Counts the interrupts of one INTREQ bit in the first result. */
const counting = (bit, level, setUp, acknowledge = "") => `
        lea     handler(pc),a0; move.l a0,${0x60 + 4 * level}; move.w #${0xc000 | bit},$9a(a5)
        ${setUp}; bra idle
handler addq.w  #1,(a4); ${acknowledge}; move.w #${bit},$9c(a5); rte`;

describe("the beam", () => {
  test.each([
    ["pal", 313 * 227 * 10, 0xa000],
    ["ntsc", 263 * 227.5 * 10, 0xb000],
  ])("ten %s frames take %i ticks, with a vertical blank between each two", (video, ticks, vposr) => {
    const amiga = new BareAmiga(counting(0x20, 3, "move.w 4(a5),2(a4)"), { video }).run(10);
    expect(amiga.devices.scheduler.sincePowerOn - amiga.devices.beam.hpos).toBe(ticks);
    expect(amiga.results(2)).toEqual([9, vposr]);
  });
});

describe("a CIA", () => {
  test("counts a fifth of the ticks, and interrupts at each underflow", () => {
    const start = "move.b #$81,$bfed01; move.b #999&255,$bfe401; move.b #999>>8,$bfe501; move.b #1,$bfee01";
    expect(new BareAmiga(counting(0x08, 2, start, "tst.b $bfed01")).run(10).results(1)).toEqual([142]);
  });

  test("starts a one-shot timer when its high byte is written, and stops it after one underflow", () => {
    const start = "move.b #$81,$bfdd00; move.b #8,$bfde00; move.b #0,$bfd400; move.b #1,$bfd500";
    expect(new BareAmiga(counting(0x2000, 6, start, "move.b $bfde00,3(a4); tst.b $bfdd00")).run(3).results(2)).toEqual([
      1, 8,
    ]);
  });

  test("lets timer B count timer A's underflows", () => {
    const a = "move.b #99,$bfe401; clr.b $bfe501; move.b #1,$bfee01";
    const start = `move.b #$82,$bfed01; move.b #9,$bfe601; clr.b $bfe701; move.b #$41,$bfef01; ${a}`;
    expect(new BareAmiga(counting(0x08, 2, start, "tst.b $bfed01")).run(10).results(1)).toEqual([142]);
  });

  test("B counts lines up to an alarm, and A counts frames, holding what it shows while it is read", () => {
    const alarm =
      "move.b #$80,$bfdf00; move.b #100,$bfd800; clr.b $bfdf00; move.b #$84,$bfdd00; clr.b $bfd800; clr.b $bfe801";
    const amiga = new BareAmiga(counting(0x2000, 6, alarm, "move.b 6(a5),3(a4); tst.b $bfdd00")).run(5);
    expect(amiga.results(2)).toEqual([1, 100]);
    const { ciaA } = amiga.devices;
    ciaA.read(10);
    amiga.run(2);
    expect([ciaA.read(8), ciaA.read(8)]).toEqual([5, 7]);
  });
});

describe("Paula", () => {
  test("an audio channel interrupts as it starts, and once for each time through its sample", () => {
    // 100 words at a period of 355 take 71,000 ticks.
    const start = "move.w #100,$a4(a5); move.w #355,$a6(a5); move.w #$8201,$96(a5)";
    expect(new BareAmiga(counting(0x80, 4, start)).run(20).results(1)).toEqual([21]);
  });

  test("the serial port sends a character every ten bit times", () => {
    const start = "move.w #368,$32(a5); move.w #$141,$30(a5)";
    const { serial } = new BareAmiga(counting(0x01, 1, start, "move.w #$142,$30(a5)")).run(50).devices;
    expect(serial.sent(0)).toBe(`A${"B".repeat(Math.floor((50 * 71051) / 3690))}`);
  });

  test("the highest level goes first, and none without the master bit", () => {
    const code = `
        lea     low(pc),a0; move.l a0,$64; lea high(pc),a0; move.l a0,$78
        move.w  #$2000,sr; move.w #$a004,$9a(a5); move.w #$a004,$9c(a5); nop; nop; move.w #7,(a4)+
        move.w  #$c000,$9a(a5); bra idle
low     move.w  #1,(a4)+; move.w #4,$9c(a5); rte
high    move.w  #6,(a4)+; move.w #$2000,$9c(a5); rte`;
    expect(new BareAmiga(code).run().results(4)).toEqual([7, 6, 1, 0]);
  });
});

describe("the keyboard", () => {
  const receiving = (handshake) => `
        move.b  #$40,$bfee01; clr.b $bfee01
next    btst    #3,$bfed01; beq next
        move.b  $bfec01,d0; not.b d0; ror.b #1,d0; move.b d0,1(a4); addq.l #2,a4
        ${handshake}; bra next`;

  test("sends its power-up codes and then each key going down and up, rotated and inverted", () => {
    const amiga = new BareAmiga(receiving("move.b #$40,$bfee01; clr.b $bfee01")).run();
    for (const keys of [[0x60, 0x20], [], [0x62], [], [0x62]]) amiga.devices.keyboard.hold(keys);
    expect(amiga.run().results(9)).toEqual([0xfd, 0xfe, 0x60, 0x20, 0xa0, 0xe0, 0x62, 0xe2, 0]);
  });

  test("with no handshake, sends nothing more but single bits, 143 ms apart", () => {
    const amiga = new BareAmiga(receiving("nop"));
    expect(amiga.run(55).results(2)).toEqual([0xfd, 0]);
    expect(amiga.run(5).results(2)).toEqual([0xfd, 0xff]);
  });

  test("resets the computer for CTRL and both Amiga keys", () => {
    const amiga = new BareAmiga(" addq.w #1,(a4)").run();
    amiga.devices.keyboard.hold([0x63, 0x66, 0x67]);
    expect(amiga.run().results(1)).toEqual([2]);
  });
});

describe("the game ports", () => {
  test.each([
    [["JOY_UP"], 0x0100],
    [["JOY_DOWN"], 0x0001],
    [["JOY_LEFT"], 0xff00],
    [["JOY_RIGHT"], 0x00ff],
    [["JOY_UP", "JOY_LEFT"], 0x0200],
  ])("%j is %i in JOY1DAT", (switches, joy1dat) => {
    const { devices } = new BareAmiga();
    devices.ports.hold(switches);
    expect([readCustom(devices, Reg.JOY0DAT), readCustom(devices, Reg.JOY1DAT)]).toEqual([0, joy1dat]);
  });

  test("a joystick that is rolled round counts like a mouse, as it does in FS-UAE", () => {
    const { devices } = new BareAmiga();
    const counts = [["JOY_UP"], ["JOY_UP", "JOY_LEFT"], ["JOY_LEFT"], [], ["JOY_LEFT"]].map((switches) => {
      devices.ports.hold(switches);
      return readCustom(devices, Reg.JOY1DAT) >> 8;
    });
    expect(counts).toEqual([1, 2, 3, 4, 3]);
  });

  test("buttons pull their pins low", () => {
    const { devices } = new BareAmiga().run().set(Reg.POTGO, 0xff00);
    const pins = (switches) => {
      devices.ports.hold(switches);
      return [devices.ciaA.read(0) & 0xc0, readCustom(devices, Reg.POTGOR)];
    };
    expect([pins([]), pins(["FIRE", "MOUSE_RIGHT"]), pins(["MOUSE_LEFT", "FIRE2"])]).toEqual([
      [0xc0, 0x5500],
      [0x40, 0x5100],
      [0x80, 0x1500],
    ]);
  });

  test("a button shows on a pin that is an output too", () => {
    // WinUAE's change log, of every 8520 but the 391078-01. vAmiga 4.5 agrees.
    const { devices } = new BareAmiga(" move.b #$c0,$bfe001; move.b #$c3,$bfe201").run();
    devices.ports.hold(["FIRE"]);
    expect(devices.ciaA.read(0) & 0xc0).toBe(0x40);
  });

  test("a pot counter counts lines, from the ninth after START, for as long as a button holds its pin low", () => {
    // WinUAE's change log, by which Aladdin reads its second button so. vAmiga 4.5 counts the same lines.
    const amiga = new BareAmiga().run().set(Reg.POTGO, 1);
    const counts = (switches) => {
      amiga.devices.ports.hold(switches);
      amiga.run();
      return [Reg.POT0DAT, Reg.POT1DAT].map((register) => readCustom(amiga.devices, register));
    };
    const counted = [0, ((313 - 8) & 0xff) << 8];
    expect([counts(["FIRE2"]), counts([]), counts(["FIRE2"])]).toEqual([counted, counted, counted]);
    amiga.set(Reg.POTGO, 0xffff);
    expect(counts([])).toEqual([0, 0]);
  });

  test("the mouse moves little enough in each frame for its direction to be told", () => {
    const amiga = new BareAmiga();
    amiga.devices.ports.moveMouse(150, -3);
    expect([0, 1, 2].map(() => readCustom(amiga.run().devices, Reg.JOY0DAT))).toEqual([0xfd64, 0xfd96, 0xfd96]);
  });
});

describe("a floppy drive", () => {
  const image = Uint8Array.from({ length: DISK_BYTES }, (_, at) => (at >> 9) + at * 7);
  /** Steps DF1 to cylinder 2, and reads its second side from the first sync word. */
  const READ = `
        move.b  #$ff,$bfd100; move.b #$ff,$bfd300; move.b #$79,$bfd100; move.b #$69,$bfd100
        rept 2; move.b #$68,$bfd100; move.b #$69,$bfd100; endr
.spin   btst    #5,$bfe001; bne .spin
        move.w  #$8210,$96(a5); move.w #$8500,$9e(a5); move.l #$10000,$20(a5); move.w #$9900,$24(a5); move.w #$9900,$24(a5)
.read   btst    #1,$1f(a5); beq .read`;

  test("gives a track as MFM, with its sector headers, in one turn", () => {
    const amiga = new BareAmiga(`${READ}; move.w #1,(a4)`, {}, [new Uint8Array(DISK_BYTES), image]);
    expect([amiga.run(27).results(1), amiga.run(3).results(1)]).toEqual([[0], [1]]);
    const words = amiga.words(0x10000, 0x1900);
    expect(words[0]).toBe(0x4489);
    const decoded = (at, half) => ((words[at] & 0x5555) << 1) | (words[at + half] & 0x5555);
    const sector = decoded(2, 2) >> 8;
    expect([decoded(1, 2), decoded(2, 2) & 0xff]).toEqual([0xff05, 11 - sector]);
    const data = Array.from({ length: 256 }, (_, word) => decoded(29 + word, 256)).flatMap((word) => [
      word >> 8,
      word & 0xff,
    ]);
    expect(data).toEqual([...image.subarray((55 + sector) * 512).subarray(0, 512)]);
    // MFM never has two ones together, or more than three zeros.
    expect(words.map((word) => word.toString(2).padStart(16, "0")).join("")).not.toMatch(/11|0000/);
  });
});

test("following the instructions gives each one's address, and changes nothing", () => {
  const [plain, followed] = [0, 1].map(() => new BareAmiga(counting(0x20, 3, "nop")).run(2));
  const addresses = [];
  followed.board.onInstruction = (address) => addresses.push(address);
  const [clock, followedClock] = [plain, followed].map((amiga) => amiga.run().devices.scheduler.sincePowerOn);
  const handler = plain.board.memory.long(0x6c);
  expect([addresses.slice(0, 3), followedClock]).toEqual([[handler, handler + 2, handler + 8], clock]);
});

test("a machine restored from a packed snapshot, taken in the middle of a blit, runs on identically", () => {
  const busy = `
        move.w  #$8240,$96(a5); move.l #$0d5a0000,$40(a5); move.l #-1,$44(a5); move.b #1,$bfee01
again   move.l  #$20000,$54(a5); move.l #$20002,$50(a5); move.w #$ffff,$58(a5)
.busy   move.b  $bfe401,$181(a5); btst #6,2(a5); bne .busy
        bra     again`;
  const [first, second] = [new BareAmiga(busy).run(2), new BareAmiga(busy)];
  expect(first.devices.blitter.busy).toBe(true);
  second.board.restore(unpack(pack(first.board.save())));
  const [one, other] = [first, second].map((amiga) => Buffer.from(pack(amiga.run(5).board.save())));
  expect(one.equals(other)).toBe(true);
});

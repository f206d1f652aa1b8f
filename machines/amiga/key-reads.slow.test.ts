import { describe, expect, test } from "vitest";
import { assembled, diskWith, started } from "../../tests/support/amiga.ts";

const TAKE_OVER = " move.w #$7fff,$dff09a";
const NEXT_FRAME = "\nframe btst #5,$dff01f; beq frame; move.w #$20,$dff09c; rts";
const HANDSHAKE = "bset #6,$bfee01; bclr #6,$bfee01";
const blitz = (text) => started({ "a.bb2": text }).wait(20);
const long = ({ machine }, symbol) => Buffer.from(machine.read(machine.locate({ symbol }), 4)).readInt32BE();
const watch = ({ model, machine }, key, listener) => model.keyReads.watch(machine, model.keyboard.chord(key), listener);

/** The sites that read during `work`, in order. */
function reads(person, key, work = () => person.wait(5)) {
  const sites = [];
  const stop = watch(person, key, (site) => sites.push(site));
  work();
  stop();
  return sites;
}

/** Holds the key, and lifts it as a site of the program is about to read it again. */
function pressForOnePass(person, key, frames) {
  const seen = new Set();
  person.machine.holdKeys([key]);
  reads(person, key, () => {
    const stop = watch(person, key, (site) => (seen.has(site) ? person.machine.holdKeys([]) : seen.add(site)));
    person.wait(frames);
    stop();
  });
  return seen;
}

describe("a program's read of a port", () => {
  test.each([
    ["move.w $dff00c,d0", "JOY_UP JOY_RIGHT"],
    ["move.l $dff00a,d0", "JOY_UP JOY_RIGHT JOY0_UP"],
    ["btst #1,$dff00d", "JOY_RIGHT"],
    ["move.b $bfe001,d0", "FIRE MOUSE_LEFT"],
    ["move.b $bfe001,d2; and.b #$40,d2", "MOUSE_LEFT"],
    ["lea $bfe001,a0; move.b (a0),d2; andi.b #$80,d2", "FIRE"],
    ["move.b $bfe001,d2; and.b #$40,d3", "FIRE MOUSE_LEFT"],
    ["btst #6,$bfe001", "MOUSE_LEFT"],
    ["moveq #7,d3; btst d3,$bfe001", "FIRE"],
    ["bchg #1,$bfe001", ""],
    ["btst #10,$dff016", "MOUSE_RIGHT"],
    ["move.w $dff016,d0", "FIRE2 MOUSE_RIGHT MOUSE_MIDDLE"],
    ["move.w $dff014,d0", "FIRE2"],
    ["move.b $bfec01,d0", "A"],
    ["move.b $bfd000,d0", ""],
  ])("%s shows %j", (code, shown) => {
    const person = assembled(`${TAKE_OVER}\nloop ${code}; bsr frame; bra loop${NEXT_FRAME}`).wait(3);
    const keys = "JOY_UP JOY_RIGHT JOY0_UP FIRE FIRE2 MOUSE_LEFT MOUSE_RIGHT MOUSE_MIDDLE A".split(" ");
    expect(keys.filter((key) => reads(person, key, () => person.press(key, 2, 2)).length > 0).join(" ")).toBe(shown);
  });

  test("has a site for each caller of a shared routine", () => {
    const person = assembled(`${TAKE_OVER}\nloop bsr stick; bsr stick; bsr frame; bra loop
stick tst.w d7; bra.s read; rts\nread move.w $dff00c,d0; rts${NEXT_FRAME}`).wait(3);
    const sites = reads(person, "JOY_UP");
    expect([sites.length, new Set(sites).size]).toEqual([10, 2]);
  });

  test("in an interrupt has one site, wherever the main loop was", () => {
    const person = assembled(`${TAKE_OVER}; move.l #blank,$6c; move.w #$c020,$dff09a
loop bsr work; bsr work; bra loop\nwork addq.w #1,d1; rts
blank movem.l d0-a6,-(sp); move.w $dff00c,d0; move.w #$20,$dff09c; movem.l (sp)+,d0-a6; rte`).wait(3);
    const sites = reads(person, "JOY_UP", () => person.wait(60));
    expect([sites.length, new Set(sites).size]).toEqual([60, 1]);
  });

  test.each([
    ["JOY_RIGHT", "If Joyx(1)=-1 Or Joyx(1)=1 Then n+1", 2],
    ["JOY_UP", "If Joyr(1)=0 Then n+1", 2],
    ["FIRE", "If Joyb(0)=0 And Joyb(1)=1 Then n+1", 1],
    ["FIRE", "Gosub look:Gosub look:If b=1 Then n+1", 2],
  ])("a slow Blitz loop can be shown %s exactly once: %s", (key, statement, sites) => {
    const person = blitz(`n.w=0\nRepeat\nVWait 25\n${statement}\nForever\n.look\nb=Joyb(1):Return`);
    expect(pressForOnePass(person, key, 100).size).toBe(sites);
    expect(person.machine.variable("n")).toBe(1);
  });
});

describe("the keyboard's serial register", () => {
  test("polled slowly, with a handshake, shows a key that the listener lifts as up", () => {
    const person = assembled(`${TAKE_OVER}\nloop bsr frame; bsr frame; move.b $bfec01,d0; ${HANDSHAKE}
 cmp.b #$bf,d0; bne loop; addq.l #1,count; bra loop${NEXT_FRAME}\ncount dc.l 0`).wait(4);
    expect(pressForOnePass(person, "A", 10).size).toBe(1);
    expect(long(person, "count")).toBe(1);
  });

  test("need not be read by a wait for any key", () => {
    const person = assembled(`${TAKE_OVER}\nloop btst #3,$bfed01; beq loop\nhere bra here`).wait(3);
    expect(reads(person, "A")).toEqual([]);
    expect(reads(person, "A", () => person.press("A", 3, 0))).toHaveLength(1);
  });

  test("is read by a program's own interrupt for the press and for the release", () => {
    const person = assembled(`${TAKE_OVER}; move.l #key,$68; move.b #$77,$bfed01; move.w #$c008,$dff09a\nloop bra loop
key tst.b $bfed01\nread move.b $bfec01,d0; ${HANDSHAKE}; move.w #8,$dff09c; rte`).wait(3);
    const site = `$${person.machine.locate({ symbol: "read" }).toString(16)}`;
    expect(reads(person, "A")).toEqual([]);
    expect(reads(person, "A", () => person.press("A", 3, 3))).toEqual([site, site]);
  });
});

describe("the system", () => {
  test.each(["A", "SHIFT+A", "MOUSE_LEFT", "MOUSE_RIGHT"])("takes the press and the release of %s once each", (key) => {
    const person = blitz("Repeat:VWait:Forever");
    const { machine, model } = person;
    const counts = [];
    const sites = [];
    const stop = watch(person, key, (site) => sites.push(site));
    for (const keys of [[], model.keyboard.chord(key), []]) {
      machine.lookAhead(() => person.wait(2));
      machine.holdKeys(keys);
      person.wait(5);
      counts.push(sites.length);
    }
    stop();
    expect([counts, sites]).toEqual([
      [0, 1, 2],
      ["system", "system"],
    ]);
  });

  test("does not read the joystick by itself, and another key is not this one", () => {
    const person = blitz("Repeat:VWait:Forever");
    expect(reads(person, "FIRE+JOY_UP", () => person.press("FIRE+JOY_UP", 3, 3))).toEqual([]);
    expect(reads(person, "A", () => person.press("B", 3, 3))).toEqual([]);
  });

  test("reads the joystick for a program that asks lowlevel.library", () => {
    const person = assembled(` move.l 4.w,a6; lea name,a1; jsr -408(a6); move.l d0,a6
loop moveq #1,d0; jsr -30(a6); or.l d0,seen; bra loop\nseen dc.l 0\nname dc.b "lowlevel.library",0`).wait(30);
    expect(reads(person, "FIRE", () => person.press("FIRE", 3, 3))).toEqual(["system", "system"]);
    expect(long(person, "seen") & 0x400000).not.toBe(0);
  });

  test("answers the keys that reset the machine", () => {
    const person = blitz("Repeat:VWait:Forever");
    expect(reads(person, "CTRL+AMIGA+RAMIGA", () => person.press("CTRL+AMIGA+RAMIGA", 50, 0))).toEqual(["system"]);
  });
});

test("watching changes nothing, and stops", () => {
  const [watched, plain] = [0, 1].map(() => blitz("Repeat:VWait:n+Joyb(1):Forever"));
  const sites = reads(watched, "FIRE+A", () => watched.press("FIRE+A", 3, 3));
  plain.press("FIRE+A", 3, 3);
  const [a, b] = [watched, plain].map(({ machine }) => machine.save());
  expect(Buffer.concat([a.shared, a.ram]).equals(Buffer.concat([b.shared, b.ram]))).toBe(true);
  expect([new Set(sites).size, watched.board.onDeviceRead]).toEqual([2, undefined]);
});

test("a disk's reads are told, in frames that a checkpoint would have served", () => {
  const person = started({ "a.adf": diskWith("game", { game: "Repeat:VWait:n+Joyb(1):Forever" }) }).wait(1750);
  expect(reads(person, "FIRE")).toHaveLength(5);
});

import { expect, test } from "vitest";
import { assembled, diskWith, started } from "../../tests/support/amiga.ts";

const TAKE_OVER = " move.w #$7fff,$dff09a";
const supervisor = " lea super(pc),a5; move.l 4.w,a6; jsr -30(a6)\nsuper";
const stuck = ({ model, machine }) => model.liveness.stuck(machine);
const showing = (lists) =>
  `${TAKE_OVER}; move.l #one,d0; move.w d0,toOne+6; swap d0; move.w d0,toOne+2
 move.l #two,d0; move.w d0,toTwo+6; swap d0; move.w d0,toTwo+2; move.l #one,$dff080
here bra here\n section c,data_c\n${lists}`;

test.each([
  ["under the system", "here bra.s here"],
  ["with interrupts off", `${TAKE_OVER}\nhere nop; moveq #1,d0; tst.w d0; bne here; rts`],
  [
    "with its own handler masked",
    ` move.l #here,$70; move.w #$8080,$dff09a;${supervisor} move.w #$2700,sr\nhere bra here`,
  ],
  ["on a flag that nothing sets", "here tst.w flag; beq here; rts\nflag dc.w 0"],
  [
    "on a line that the beam never reaches",
    `${TAKE_OVER}\nhere move.l $dff004,d0; and.l #$1ff00,d0; cmp.l #$14c00,d0; bne here`,
  ],
  ["until an idle blitter is busy", `${TAKE_OVER}\nhere btst #6,$dff002; beq here`],
  ["stopped with nothing to wake it", `${TAKE_OVER};${supervisor}\nhere stop #$2000; bra here`],
  ["showing a still Copper list", showing("one\ntoOne dc.w $80,0,$82,0,-1,-2\ntwo\ntoTwo dc.w $80,0,$82,0,-1,-2")],
])("an idle loop %s is stuck", (_, code) => {
  const person = assembled(code).wait(5);
  expect(stuck(person)).toEqual({ cause: "loop", address: person.machine.locate({ symbol: "here" }) });
});

const NODE = "dc.l 0,0; dc.b 2,0; dc.l 0,0";
test.each([
  ["waits for the mouse button", "here btst #6,$bfe001; bne here; rts"],
  ["waits for the system to change its memory", " move.l 4.w,a6\nhere cmp.l #-2,280(a6); bne here; rts"],
  ["waits for the beam", `${TAKE_OVER}\nhere cmp.b #$2c,$dff006; bne here; btst #6,$bfe001; bne here`],
  ["waits for an interrupt's request", `${TAKE_OVER}\nhere btst #7,$dff01f; beq here`],
  ["counts down", " moveq #-1,d0\nhere subq.l #1,d0; bne here; rts"],
  ["changes the colour", "here move.w d0,$dff180; bra here"],
  [
    "has its own vector",
    `${TAKE_OVER}; move.l #key,$68; move.w #$c008,$dff09a\nhere bra here\nkey tst.b $bfed01; move.w #8,$dff09c; rte`,
  ],
  [
    "has a server",
    ` move.l 4.w,a6; moveq #13,d0; lea node,a1; jsr -168(a6)\nhere bra here\nnode ${NODE},serve\nserve moveq #0,d0; rts`,
  ],
  [
    "has an input handler",
    ` move.l 4.w,a6; jsr -666(a6); move.l d0,a0; moveq #48,d0; jsr -654(a6); move.l d0,a2
 lea name,a0; moveq #0,d0; moveq #0,d1; move.l a2,a1; jsr -444(a6)
 move.w #9,28(a2); move.l #node,40(a2); move.l a2,a1; jsr -456(a6)
here bra here\nnode dc.l 0,0; dc.b 2,100; dc.l 0,0,serve\nserve move.l a0,d0; rts\nname dc.b "input.device",0`,
  ],
  [
    "has a task that is waiting",
    ` move.l 4.w,a6; lea task,a1; move.w #$0101,8(a1); move.l #top,54(a1); move.l #stack,58(a1); move.l #top,62(a1)
 lea child,a2; sub.l a3,a3; jsr -282(a6)\nhere bra here\nchild move.l 4.w,a6; move.l #$1000,d0; jsr -318(a6); bra child
task ds.b 92\nstack ds.b 4000\ntop dc.l 0`,
  ],
  ["has Copper lists that take turns", showing("one\ntoTwo dc.w $80,0,$82,0,-1,-2\ntwo\ntoOne dc.w $80,0,$82,0,-1,-2")],
])("a program that %s is alive", (_, code) => {
  const person = assembled(code).wait(10);
  for (let frame = 0; frame < 3; frame++) expect(stuck(person.wait(1))).toBeUndefined();
  expect(person.events).toEqual([]);
});

test.each([
  ["Repeat:Forever", true],
  ["While 1:Wend", true],
  [".here:Goto here", true],
  ["Repeat:VWait:Forever", false],
  ["MouseWait", false],
  ["SetInt 5:n+1:End SetInt\nRepeat:Forever", false],
])("Blitz's %j: %s", (text, isStuck) => {
  expect(stuck(started({ "a.bb2": text }).wait(10)) !== undefined).toBe(isStuck);
});

test("it is proved while the system is at work too, and the proof changes nothing and reads no key", () => {
  const person = assembled("here bra.s here").wait(5);
  const { model, machine, board } = person;
  machine.holdKeys(["A"]);
  for (let frame = 0; frame < 50 && !board.memory.isRom(machine.register("pc")); frame++) person.wait(1);
  expect(board.memory.isRom(machine.register("pc"))).toBe(true);
  const before = machine.save();
  const sites = [];
  model.keyReads.watch(machine, ["RSHIFT", "A"], (site) => sites.push(site));
  expect([stuck(person)?.cause, sites]).toEqual(["loop", []]);
  const after = machine.save();
  expect(Buffer.concat([after.shared, after.ram]).equals(Buffer.concat([before.shared, before.ram]))).toBe(true);
  expect(after.devices).toEqual(before.devices);
});

test("a disk is alive as it boots, and its program can be stuck", () => {
  const person = started({ "a.adf": diskWith("game", { game: "Repeat:Forever" }) });
  expect([stuck(person), stuck(person.wait(1750))?.cause]).toEqual([undefined, "loop"]);
});

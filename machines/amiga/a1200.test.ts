import { expect, test } from "vitest";
import { assembled, BareAmiga, started } from "../../tests/support/amiga.ts";
import { assemble } from "./assembler/assemble.ts";
import { writeHunks } from "./media/hunk.ts";
import { amiga500, amiga1200 } from "./model.ts";

const A1200 = { cpu: "68020", chipset: "aga" };
const CACHE_ON = " moveq #1,d0; movec d0,cacr";
const PASSES = 1024;
const CLOCKS_PER_E = 20;

/** `at` is where in a long word the DBRA lies. */
function clocksPerPass(body, at) {
  const bytes = assemble([{ name: "body", text: ` ${body}\nend` }], "68020")[0].symbols.get("end");
  const amiga = new BareAmiga(
    `${CACHE_ON}; lea $6000,a0; move.w #${PASSES - 1},d6; st $bfe401; st $bfe501; move.b #$11,$bfee01
        cnop ${(at + bytes) % 4},4
pass    ${body}; dbra d6,pass; clr.b $bfee01; move.b $bfe501,(a4)+; move.b $bfe401,(a4)+`,
    A1200,
  );
  return Math.round(((0xffff - amiga.run(1).results(1)[0]) * CLOCKS_PER_E) / PASSES);
}

// What Copperline's probes measured on a real A1200, to the nearest clock.
test.each([
  ["move.w d2,d0", 9, 8],
  ["move.w (a0),d0", 20, 16],
  ["move.w d1,(a0)", 8, 8],
  ["move.w (a0),d0\n move.w (a0),d1", 32, 28],
  ["move.w (a0),d0\n move.w d1,(a0)", 20, 20],
  ["bfset (a0){0:1}", 28, 28],
])("a loop of %j takes %i clocks, or %i if its DBRA straddles two long words", (body, ...clocks) => {
  expect([0, 2].map((at) => clocksPerPass(body, at))).toEqual(clocks);
});

test("operands can be at odd addresses and across a page's end, and a long word reaches two registers", () => {
  const amiga = new BareAmiga(
    ` move.l #$11223344,$1fffd; move.l $1fffe,(a4)+; move.w $1ffff,(a4)+; move.l #$c0048004,$9a(a5); move.l $1c(a5),(a4)+; move.w #4,$9a(a5)`,
    A1200,
  );
  const [enabled, requested] = amiga.run().results(5).slice(3);
  expect([...amiga.results(3), enabled, requested & 4]).toEqual([0x2233, 0x4400, 0x3344, 0x4004, 4]);
});

test("the cache hides the program's write to its own code, but not the host's", () => {
  const amiga = new BareAmiga(`${CACHE_ON}; jmp $2000`, A1200);
  // moveq #1,d1; move.w #$7202,$2000.w; bra $2000
  amiga.put(0x2000, [0x7201, 0x31fc, 0x7202, 0x2000, 0x60f6]).run();
  expect([amiga.words(0x2000, 1)[0], amiga.board.cpu.get("d1")]).toEqual([0x7202, 1]);
  expect(amiga.put(0x2000, [0x7203]).run().board.cpu.get("d1")).toBe(3);
});

test.each(["extb.l d0", "bra.l *+6"])("%s on an A500 crashes with a hint", (line) => {
  const user = assembled(` machine 68020; ${line}; rts`).wait(2);
  expect([user.events[0].kind, user.machine.hints()]).toEqual(["crash", [expect.stringContaining("amiga-1200")]]);
});

test("a relocation at an odd address loads on an A1200, and is refused on an A500 with a hint", () => {
  const [hunk] = assemble([{ name: "a.s", text: " moveq #5,d0\n rts\n ds.l 2" }]);
  const files = { a: writeHunks([{ ...hunk, relocations: [{ offset: 5, target: 0 }] }]) };
  expect(started(files, { machine: amiga1200 }).wait(5).events).toMatchObject([{ code: "5" }]);
  expect(() => started(files)).toThrow(/odd address.*amiga-1200/);
});

test("ILLEGAL gets no such hint, and an A1200 has no slow RAM", () => {
  expect(assembled(" illegal").wait(2).machine.hints()).toEqual([]);
  expect(() => amiga1200.fitted({ slow: "512K" })).toThrow("has no slow RAM");
});

test("a pool's blocks are aligned for a wide fetch, and go back whole", () => {
  const source = `
        movem.l d2-d5/a2-a3/a6,-(sp); move.l 4.w,a6
        moveq   #2,d0; move.l #4096,d1; move.l d1,d2; jsr -696(a6); move.l d0,a2; moveq #0,d5; moveq #40,d4
        move.l  a2,a0; moveq #1,d0; jsr -708(a6)
.size   move.l  a2,a0; move.l d4,d0; jsr -708(a6); move.l d0,a3; and.w #7,d0; or.w d0,d5
        move.l  a2,a0; move.l a3,a1; move.l d4,d0; jsr -714(a6)
        cmp.w   #40,d4; bne .again; move.l a3,d3
.again  cmp.l   a3,d3; beq .same; bset #3,d5
.same   subq.w  #1,d4; bne .size
        move.l  a2,a0; jsr -702(a6); move.l d5,d0; movem.l (sp)+,d2-d5/a2-a3/a6; rts`.replaceAll(";", "\n");
  const codeOn = (machine) => started({ "a.s": source }, { machine }).wait(20).events[0].code;
  expect([codeOn(amiga1200), codeOn(amiga500)]).toEqual(["0", "4"]);
});

test("an allocation that is too large gives zero, each time", () => {
  const allocate = "move.l #$2000000,d0; moveq #0,d1; jsr -198(a6)";
  const source = ` move.l 4.w,a6; ${allocate}; move.l d0,d2; ${allocate}; or.l d2,d0; addq.l #7,d0; rts`;
  for (const machine of [amiga1200, amiga500])
    expect(assembled(source, { machine }).wait(60).events).toMatchObject([{ code: "7" }]);
});

/** The A500 Plus and the A1200 take each step that an A500 takes, run commands, and start a ROM of the user's. */

import { readFileSync } from "node:fs";
import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { colourOf } from "../harness/base/pictures.ts";
import { STEPS } from "../harness/steps/index.ts";
import { assemble } from "../machines/amiga/assembler/assemble.ts";
import { Project } from "./support/project.ts";
import { outcomeOf } from "./support/verdicts.ts";

/** Prints a line, sends one, and holds a note. It then counts frames and notes what it is given, until fire is pressed. */
const PROGRAM = `
start   movem.l d2/a5-a6,-(sp)
        move.l  4.w,a6
        lea     dos(pc),a1
        jsr     -408(a6)                ; OldOpenLibrary
        move.l  d0,a6
        move.l  #hello,d1
        jsr     -948(a6)                ; PutStr
        lea     $dff000,a5
        move.w  #$100+'!',$30(a5)       ; SERDAT
        move.l  #wave,$a0(a5)
        move.l  #1<<16|4031,$a4(a5)     ; AUD0LEN and AUD0PER
        move.w  #64,$a8(a5)
        move.w  #$8001,$96(a5)
        move.l  a6,a1
        move.l  4.w,a6
        jsr     -414(a6)                ; CloseLibrary
frame   move.l  4(a5),d0
        and.l   #$1ff00,d0
        cmp.l   #$10000,d0
        bne     frame
update  clr.b   state+8
        addq.w  #1,state
        move.w  $a(a5),state+2          ; JOY0DAT
        move.w  $c(a5),state+4          ; JOY1DAT
        move.b  $bfec01,state+6
        st      state+8
done    btst    #0,5(a5)
        bne     done
        tst.b   $bfe001
        bmi     frame
        move.w  #1,$96(a5)
        movem.l (sp)+,d2/a5-a6
        moveq   #0,d0
        rts
double  add.l   d0,d0
        rts
dos     dc.b    "dos.library",0
hello   dc.b    "Hello there",10,0
        section chip,data_c
wave    dc.b    127,-127
state   dc.b    0,0,0,0,0,0,0,0,0,90
`;

const SCRIPT = [
  "screen: Hello there",
  "serial: '!'",
  "record: { name: note, keep: sound }",
  "sound: { channel: 0, pitch: A4 }",
  "clip: note",
  "poke: { at: state, bytes: [1, 0] }",
  "sample: first",
  "until: frames > 260",
  "mouse: { right: 9 }",
  "wait: 2",
  "expect: mouse == 9",
  "down: JOY_DOWN",
  "always: { that: stick == 1, for: 3 }",
  "up: JOY_DOWN",
  "type: a",
  "expect: key == 0xbe",
  "disk: { insert: blank, drive: DF1 }",
  "repeat: { times: 2, steps: [survives: 1] }",
  "screenshot: { name: corner, region: { x: 0, y: 0, width: 8, height: 8 } }",
  "check: counted",
  "protect: { at: start, before: dos }",
  "budget: { from: update, to: done, cycles: 100000, for: 3 }",
  "reach: update",
  "set: { regs.d0: 21 }",
  "call: double",
  "expect: regs.d0 == 42",
  "table: here",
  "press: FIRE",
  'output: "Hello there\\n"',
  "exits: { code: 0, clean: true }",
];
const SINCLAIR_ONLY = ["gosub", "report", "tape"];

const REST = `
oracle: oracle.ts
observer:
  at: state
  guards: { 9: [90] }
  complete: { 8: [255] }
  fields: { frames: { offset: 0, type: u16 }, mouse: { offset: 2, type: u16 }, stick: { offset: 4, type: u16 }, key: { offset: 6, type: u8 } }
table:
  call: double
  given: { n: { in: regs.d0, type: u32 } }
  results: { twice: { in: regs.d0, type: u32 } }
  expect: doubled
  rows: [{ n: 70000 }]
`;
const ORACLE = `
export const counted = ({ samples }) => samples.first.frames >= 256;
export const doubled = ({ n }) => ({ twice: 2 * n });
`;

/** Shows DENISEID's low byte as green and blue. */
const ROM = ` dc.w $1114; jmp $f80008; move.b $dff07d,d0; and.w #$ff,d0; move.w d0,$dff180; bra.s *`;

test("the script has each step that an Amiga takes", () => {
  const used = new Set(SCRIPT.join().match(/\w+(?=:)/g));
  expect(
    Object.keys(STEPS)
      .filter((name) => !used.has(name))
      .sort(),
  ).toEqual(SINCLAIR_ONLY);
});

describe.each([
  ["amiga-500-plus", 0x00ffcc],
  ["amiga-1200", 0x00ff88],
])("%s", (name, colour) => {
  test("takes each step, and its record verifies and replays", () => {
    const program = { machine: `{ name: ${name}, drives: 2 }`, name: "a.s", content: PROGRAM };
    expect(outcomeOf(program, SCRIPT.join(", "), REST, { "oracle.ts": ORACLE })).toBe("passed");
  });

  test("runs a command with exec", async () => {
    const project = new Project({ "a.s": PROGRAM.replace("bmi     frame", "").replace("#0,d0", "#5,d0") });
    expect(await project.command(["exec", "--machine", name, "a.s"])).toMatchObject({
      stdout: "Hello there",
      exitCode: 5,
    });
  });

  test("starts a ROM of 512K", async () => {
    const rom = new Uint8Array(0x80000);
    rom.set(assemble([{ name: "rom.s", text: ROM.replaceAll(";", "\n") }])[0].data);
    const project = new Project({ "kick.rom": rom, "a.s": " rts" });
    await project.command(["build", "a.s", "-o", "a.adf"]);
    const words = [
      "run",
      "a.adf",
      "--machine",
      name,
      "--firmware",
      "kick.rom",
      "--frames",
      "3",
      "--screenshot",
      "a.png",
    ];
    expect(await project.command(words)).toMatchObject({ stderr: "" });
    expect(colourOf(PNG.sync.read(readFileSync(project.path("a.png"))), 752 * 300 + 400)).toBe(colour);
  });
});

test("an executable runs on a machine whose first boot hangs in AROS", () => {
  const program = { name: "a.s", content: " moveq #5,d0\n rts", machine: "{ name: amiga-500-plus, fast: 8M }" };
  expect(outcomeOf(program, "exits: 5")).toBe("passed");
});

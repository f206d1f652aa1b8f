/**
 * The program that the harness's own disk starts. It loads and runs the user's executable through dos.library, as a
 * shell would, and pauses before each step until the host lets it go on. So the boot can be shared between programs,
 * frame 0 is exact, and the host learns where the hunks are and what the program returned.
 */

import { assemble } from "../assembler/assemble.ts";
import { BLOCKS_PER_CYLINDER } from "../media/adf.ts";
import { writeHunks } from "../media/hunk.ts";
import { bootableDisk } from "../media/ofs.ts";
import { ExecBase, execBase, type GuestMemory, Task } from "./exec.ts";

/** The launcher writes where it has paused, and the host clears that. */
export const Pause = { none: 0, booted: 1, loaded: 2, returned: 3 } as const;
const Mailbox = { mark: 0, pause: 4, segments: 8, result: 12 } as const;
const MARK = 0x50505246;
const PROGRAM_FILE = "program";

const LAUNCHER = `
OldOpenLibrary  equ -408
IoErr           equ -132
LoadSeg         equ -150
RunCommand      equ -504
lib_Version     equ 20
pr_CLI          equ 172
pr_ReturnAddr   equ 176
cli_DefaultStack equ 52
cli_Module      equ 60

        movem.l d2-d7/a2-a6,-(sp)
        move.l  4.w,a6
        move.l  ${ExecBase.thisTask}(a6),a3
        lea     mailbox(pc),a4
        lea     dosName(pc),a1
        jsr     OldOpenLibrary(a6)
        move.l  d0,a6
        move.l  a4,${Task.userData}(a3)
        moveq   #${Pause.booted},d0
        bsr     pause
        clr.l   ${Task.userData}(a3)

        lea     programName(pc),a0
        move.l  a0,d1
        jsr     LoadSeg(a6)
        move.l  d0,${Mailbox.segments}(a4)
        jsr     IoErr(a6)
        move.l  d0,${Mailbox.result}(a4)
        moveq   #${Pause.loaded},d0
        bsr     pause

        move.l  pr_CLI(a3),a2
        add.l   a2,a2
        add.l   a2,a2
        move.l  cli_Module(a2),-(sp)
        movem.l a2-a4,-(sp)
        move.l  ${Mailbox.segments}(a4),d1
        move.l  d1,cli_Module(a2)
        move.l  cli_DefaultStack(a2),d2
        lsl.l   #2,d2
        lea     arguments(pc),a0
        moveq   #1,d0
        cmp.w   #36,lib_Version(a6)
        bcs     .oldDos
        move.l  a0,d3
        move.l  d0,d4
        jsr     RunCommand(a6)
        bra     .returned

; Before Kickstart 2 a command is called, with its stack's size above the return address.
.oldDos move.l  pr_ReturnAddr(a3),-(sp)
        move.l  d2,-(sp)
        move.l  sp,pr_ReturnAddr(a3)
        lsl.l   #2,d1
        move.l  d1,a1
        jsr     4(a1)
        addq.l  #4,sp
        move.l  8(sp),a3
        move.l  (sp)+,pr_ReturnAddr(a3)

; The hunks stay loaded, so that a case can still read them.
.returned
        movem.l (sp)+,a2-a4
        move.l  (sp)+,cli_Module(a2)
        move.l  d0,${Mailbox.result}(a4)
        moveq   #${Pause.returned},d0
        bsr     pause
        movem.l (sp)+,d2-d7/a2-a6
        moveq   #0,d0
        rts

pause   move.l  d0,${Mailbox.pause}(a4)
.wait   tst.l   ${Mailbox.pause}(a4)
        bne     .wait
        rts

        cnop    0,4
mailbox dc.l    ${MARK},0,0,0
arguments dc.b  10,0
dosName dc.b    "dos.library",0
programName dc.b "${PROGRAM_FILE}",0
`;

let launcher: Uint8Array | undefined;

/** Disks for different executables differ only in tracks that the boot has no cause to read. */
export function launcherDisk(executable: Uint8Array): Uint8Array {
  launcher ??= writeHunks(assemble([{ name: "launcher", text: LAUNCHER }]));
  return bootableDisk("Peekproof", [
    { path: "s/startup-sequence", bytes: new TextEncoder().encode("launch\n") },
    { path: "launch", bytes: launcher },
    { path: PROGRAM_FILE, bytes: executable, firstBlock: BLOCKS_PER_CYLINDER },
  ]);
}

/** The host's side of the launcher. */
export class Launcher {
  constructor(
    private readonly memory: GuestMemory,
    readonly mailbox: number,
  ) {}

  /** The launcher, if it is the task that is running and has paused after the boot. */
  static find(memory: GuestMemory): Launcher | undefined {
    const exec = execBase(memory);
    const mailbox = exec && memory.long(memory.long(exec + ExecBase.thisTask) + Task.userData);
    const found = mailbox && memory.long(mailbox + Mailbox.mark) === MARK ? new Launcher(memory, mailbox) : undefined;
    return found?.pause === Pause.booted ? found : undefined;
  }

  get pause(): number {
    return this.memory.long(this.mailbox + Mailbox.mark) === MARK ? this.memory.long(this.mailbox + Mailbox.pause) : 0;
  }

  /** Once loaded, AmigaDOS's error number; once returned, the return code. */
  get result(): number {
    return this.memory.long(this.mailbox + Mailbox.result) | 0;
  }

  /** Where each hunk starts. They are chained by BCPL pointers, each just before its hunk. */
  hunks(): number[] {
    const starts: number[] = [];
    for (let link = this.mailbox + Mailbox.segments; this.memory.long(link) !== 0; starts.push(link + 4))
      link = 4 * this.memory.long(link);
    return starts;
  }

  /** Undoes `resume`, if no frame has run since. */
  keepPaused(pause: number): void {
    this.memory.write(this.mailbox + Mailbox.pause, [0, 0, 0, pause]);
  }

  resume(): void {
    this.memory.write(this.mailbox + Mailbox.pause, [0, 0, 0, Pause.none]);
  }
}

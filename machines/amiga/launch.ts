/** Brings an executable to frame 0. */

import { InputError, type SnapshotCache } from "../machine.ts";
import { Amiga, type AmigaSnapshot } from "./amiga.ts";
import { USE_68020 } from "./assembler/operands.ts";
import { Board } from "./board.ts";
import { type Fittings, KIB } from "./fittings.ts";
import { Disk, type DiskImage } from "./floppy/disk.ts";
import { pack, unpack } from "./packing.ts";
import type { AmigaProgram } from "./program.ts";
import { holdAtaDeviceOpen } from "./system/ata-device.ts";
import { fillHardwareFields } from "./system/hardware-fields.ts";
import { Launcher } from "./system/launcher.ts";
import { launcherDisk } from "./system/launcher-source.ts";
import { bytesToReserve } from "./system/reserve.ts";

/** Two minutes: twice what AROS needs to boot, or to read a whole disk. */
export const MOST_FRAMES = 6000;

let firstOfThread = true;

export function switchOn(fittings: Fittings, rom: Uint8Array, images: readonly DiskImage[]): Board {
  const disks = images.map((image) => new Disk(image));
  // V8 takes what it learns of the first board's wiring for certain, and drops all its optimised code at the second.
  if (firstOfThread) new Board(fittings, new Uint8Array(), disks);
  firstOfThread = false;
  return new Board(fittings, rom, disks);
}

/** Tells whether it was done in `MOST_FRAMES`. A crash throws. */
function runsUntil(amiga: Amiga, done: () => unknown, failure: string): boolean {
  for (let frame = 0; !done(); frame++) {
    if (frame === MOST_FRAMES) return false;
    const event = amiga.runFrame();
    if (event?.kind === "crash")
      throw complaint(amiga.board.fittings, failure, `the system crashed (${event.name ?? event.cause})`);
  }
  return true;
}

function complaint(
  { chip, slow, fast }: Fittings,
  failure: string,
  what = `nothing had come of it after ${MOST_FRAMES} frames`,
): InputError {
  const advice = `It has ${(chip + slow + fast) / KIB}K of RAM, and AROS needs 1536K`;
  return new InputError(`${failure}: ${what}.${chip + slow + fast < 1536 * KIB ? ` ${advice}.` : ""}`);
}

/**
 * AROS changes its list of ready tasks with interrupts on, and loses a task that one of them wakes just then. If that is
 * trackdisk.device's, the boot hangs, and one that starts a few ticks later does not.
 */
const TICKS_LATE = [0, 100];

/** Gives what starts one executable after another, on the same board and with the same disks of data. */
export function launcher(
  fittings: Fittings,
  rom: Uint8Array,
  dataDisks: readonly Uint8Array[],
  cache: SnapshotCache,
): (program: AmigaProgram) => Amiga {
  const disks = [() => launcherDisk(fittings.chipset), ...dataDisks];
  const board = switchOn(fittings, rom, disks);
  const boots = new Map<number, AmigaSnapshot>();
  const boot = (reserve: number): Uint8Array =>
    cache.remember(["amiga launcher", JSON.stringify(fittings), `${reserve}`, rom, ...dataDisks], () => {
      const failure = "the Amiga did not boot to AmigaDOS";
      for (const ticks of TICKS_LATE) {
        const bare = new Amiga(switchOn(fittings, rom, disks), undefined, reserve);
        bare.board.cpu.clock += ticks;
        if (runsUntil(bare, () => Launcher.find(bare.board.memory), failure)) return pack(bare.save());
      }
      throw complaint(fittings, failure);
    });

  return ({ name, executable, invocation = {} }) => {
    const isUnaligned = executable!.hunks.some(({ relocations }) => relocations.some(({ offset }) => offset % 2));
    if (isUnaligned && fittings.cpu === "68000")
      throw new InputError(`${name}: it has a relocation at an odd address${USE_68020}.`);
    const reserve = bytesToReserve(fittings, rom, executable!.hunks);
    if (!boots.has(reserve)) boots.set(reserve, unpack(boot(reserve)));
    const amiga = new Amiga(board, executable);
    amiga.restore(boots.get(reserve)!);
    amiga.serve(invocation);
    fillHardwareFields(board.memory, fittings);
    holdAtaDeviceOpen(board.memory, fittings);
    amiga.load(name, (done, failure) => {
      if (!runsUntil(amiga, done, failure)) throw complaint(fittings, failure);
    });
    board.devices.serial.forgetSent();
    return amiga;
  };
}

/** Brings an executable to frame 0. */

import { InputError, type SnapshotCache } from "../machine.ts";
import { Amiga } from "./amiga.ts";
import { Board } from "./board.ts";
import { type Fittings, KIB } from "./fittings.ts";
import { Disk } from "./floppy/disk.ts";
import { readHunks } from "./media/hunk.ts";
import { pack, unpack } from "./packing.ts";
import type { AmigaProgram } from "./program.ts";
import { Launcher, launcherDisk } from "./system/launcher.ts";
import { bytesToReserve } from "./system/reserve.ts";

/** Two minutes: twice what AROS needs to boot, or to read a whole disk. */
export const MOST_FRAMES = 6000;

let firstOfThread = true;

export function switchOn(fittings: Fittings, rom: Uint8Array, images: readonly Uint8Array[]): Board {
  const disks = images.map((image) => new Disk(image));
  // V8 takes what it learns of the first board's wiring for certain, and drops all its optimised code at the second.
  if (firstOfThread) new Board(fittings, new Uint8Array(), disks);
  firstOfThread = false;
  return new Board(fittings, rom, disks);
}

function runUntil(amiga: Amiga, done: () => unknown, failure: string): void {
  const { chip, slow, fast } = amiga.board.fittings;
  const advice = `It has ${(chip + slow + fast) / KIB}K of RAM, and AROS needs 1536K`;
  const complaint = (what: string): InputError =>
    new InputError(`${failure}: ${what}.${chip + slow + fast < 1536 * KIB ? ` ${advice}.` : ""}`);
  for (let frame = 0; !done(); frame++) {
    if (frame === MOST_FRAMES) throw complaint(`nothing had come of it after ${frame} frames`);
    const event = amiga.runFrame();
    if (event?.kind === "crash") throw complaint(`the system crashed (${event.name ?? event.cause})`);
  }
}

export function launch(fittings: Fittings, rom: Uint8Array, program: AmigaProgram, cache: SnapshotCache): Amiga {
  const { name, executable, disks } = program;
  const amiga = new Amiga(switchOn(fittings, rom, disks), executable);

  // The boot is from a disk that has no executable yet, so no byte of one is in the snapshot.
  const dataDisks = disks.slice(1);
  const reserve = bytesToReserve(fittings, rom, readHunks(name, executable!.bytes));
  const booted = cache.remember(["amiga launcher", JSON.stringify(fittings), `${reserve}`, rom, ...dataDisks], () => {
    const bareDisks = [launcherDisk(new Uint8Array()), ...dataDisks];
    const bare = new Amiga(switchOn(fittings, rom, bareDisks), undefined, reserve);
    runUntil(bare, () => Launcher.find(bare.board.memory), "the Amiga did not boot to AmigaDOS");
    return pack(bare.save());
  });
  amiga.restore(unpack(booted));

  amiga.load(name, (done, failure) => runUntil(amiga, done, failure));
  amiga.board.devices.serial.forgetSent();
  return amiga;
}

/** Starts variations on one executable without the floppy: AmigaDOS loads it once, with room to spare in each hunk. */

import type { Reloader } from "../machine.ts";
import { Amiga } from "./amiga.ts";
import { type Hunk, readHunks, writeHunks } from "./media/hunk.ts";
import type { AmigaProgram } from "./program.ts";
import { launcherDisk } from "./system/launcher.ts";

/** Enough for a changed line, and for any part of a runtime that it brings in. */
const SPARE_BYTES = 4096;

const hunksOf = ({ name, executable }: AmigaProgram): Hunk[] => readHunks(name, executable!.bytes);

/** As LoadSeg leaves it. The rest of its room is zeros. */
function relocated({ data, relocations }: Hunk, starts: readonly number[], length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  const view = new DataView(bytes.buffer);
  bytes.set(data);
  for (const { offset, target } of relocations) view.setUint32(offset, view.getUint32(offset) + starts[target]!);
  return bytes;
}

/** `launch` loads a program in the ordinary way. */
export function reloader(launch: (program: AmigaProgram) => Amiga, original: AmigaProgram): Reloader {
  const rooms = hunksOf(original).map((hunk) => ({ ...hunk, size: hunk.size + SPARE_BYTES }));
  const bytes = writeHunks(rooms);
  const disks = [launcherDisk(bytes), ...original.disks.slice(1)];
  const roomy = launch({ ...original, executable: { ...original.executable!, bytes }, disks });
  const loaded = roomy.save();
  const starts = loaded.loaded!.hunks;

  return (program) => {
    const changed = program as AmigaProgram;
    const hunks = hunksOf(changed);
    const fits = ({ size, memory }: Hunk, index: number): boolean =>
      size <= rooms[index]!.size && memory === rooms[index]!.memory;
    if (hunks.length !== rooms.length || !hunks.every(fits)) return launch(changed);
    const amiga = new Amiga(roomy.board, changed.executable);
    amiga.restore(loaded);
    for (const [index, hunk] of hunks.entries()) {
      const length = Math.max(hunk.data.length, rooms[index]!.data.length);
      amiga.write(starts[index]!, relocated(hunk, starts, length));
    }
    return amiga;
  };
}

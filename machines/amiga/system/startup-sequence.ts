/** Finds the executables that a disk's startup-sequence names, from the first block of each file. */

import { BLOCK_BYTES } from "../media/adf.ts";
import type { Section } from "./reserve.ts";

/** Offsets in a file's header block. Its table of data blocks is filled from the end. */
const Header = { type: 0, firstData: 308, name: 432, secondaryType: 508 } as const;
const T_HEADER = 2;
const ST_FILE = -3;
/** In the original file system, which an even fourth byte of the disk marks, a data block has a header too. */
const OFS_DATA_START = 24;

const HUNK_HEADER = 0x3f3;
const HunkHeader = { lastHunk: 16, sizes: 20 } as const;
const HUNKF_CHIP = 1 << 30;

const textOf = (bytes: Uint8Array): string => String.fromCharCode(...bytes).toLowerCase();
const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function* filesOn(disk: Uint8Array): Generator<{ name: string; start: Uint8Array }> {
  const view = viewOf(disk);
  for (let at = 0; at + BLOCK_BYTES <= disk.length; at += BLOCK_BYTES) {
    if (view.getInt32(at + Header.type) !== T_HEADER || view.getInt32(at + Header.secondaryType) !== ST_FILE) continue;
    const name = disk.subarray(at + Header.name + 1).subarray(0, disk[at + Header.name]);
    const data = view.getUint32(at + Header.firstData) * BLOCK_BYTES;
    if (data > 0 && data < disk.length)
      yield {
        name: textOf(name),
        start: disk.subarray(data + (disk[3]! & 1 ? 0 : OFS_DATA_START), data + BLOCK_BYTES),
      };
  }
}

function sectionsOf(start: Uint8Array): Section[] {
  const view = viewOf(start);
  if (view.getUint32(0) !== HUNK_HEADER) return [];
  const count = Math.min(view.getUint32(HunkHeader.lastHunk) + 1, (start.length - HunkHeader.sizes) / 4);
  return Array.from({ length: count }, (_, hunk) => {
    const size = view.getUint32(HunkHeader.sizes + 4 * hunk);
    return { memory: size & HUNKF_CHIP ? "chip" : "any", size: 4 * (size % HUNKF_CHIP) };
  });
}

/** For each executable, its sections. A disk with no file system has none. */
export function startupCommands(disk: Uint8Array): Section[][] {
  const files = [...filesOn(disk)];
  const scripts = files.filter(({ name }) => name === "startup-sequence");
  const words = scripts.flatMap(({ start }) => textOf(start).split(/[\s\0:/";]+/));
  return files.filter(({ name }) => words.includes(name)).map(({ start }) => sectionsOf(start));
}

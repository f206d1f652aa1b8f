/** ADF files: the sectors of a double-density disk, in order. */

import { InputError } from "../../machine.ts";
import { gunzipped, isGzip, startsWith } from "../../unpack.ts";

export const BLOCK_BYTES = 512;
export const BLOCKS_PER_CYLINDER = 2 * 11;
const CYLINDERS = 80;
export const DISK_BYTES = CYLINDERS * BLOCKS_PER_CYLINDER * BLOCK_BYTES;
const CYLINDER_BYTES = BLOCKS_PER_CYLINDER * BLOCK_BYTES;
/** A drive's head can step a little past the last cylinder, and some disks use that. */
const MOST_CYLINDERS = 84;
const BOOT_BYTES = 2 * BLOCK_BYTES;
export const BOOT_CHECKSUM_OFFSET = 4;

const OTHER_FORMATS: Readonly<Record<string, string>> = {
  "UAE-1ADF": "an extended ADF, which holds raw tracks. Only plain ADFs can be read",
  "UAE--ADF": "an extended ADF, which holds raw tracks. Only plain ADFs can be read",
  "DMS!": "a DMS archive. Unpack it to an ADF with xdms",
  CAPS: "an IPF image, which holds raw tracks. Only plain ADFs can be read",
  RDSK: "a hard disk image, not a floppy disk",
  "\0\0\x03\xf3": "an executable, not a disk. Give it the extension .exe",
};

/** Why a file of this size cannot be a disk's sectors. */
function whyNotSectors(length: number): string | undefined {
  const cylinders = Math.floor(length / CYLINDER_BYTES);
  if (cylinders > MOST_CYLINDERS)
    return `That is more than ${MOST_CYLINDERS} cylinders, so it is not the ADF of a floppy disk`;
  if (cylinders >= CYLINDERS || (length >= BOOT_BYTES && length % BLOCK_BYTES === 0)) return undefined;
  return `It ends in cylinder ${cylinders} of ${CYLINDERS}, so it is truncated, or not an ADF`;
}

/**
 * The disk's sectors, from a plain or gzipped file, as 80 to 84 whole cylinders. Tools that write only the sectors in use
 * leave the rest to be zeros, and transfers add stray bytes after the last.
 */
export function readAdf(name: string, bytes: Uint8Array): Uint8Array {
  const image = isGzip(bytes) ? gunzipped(name, bytes) : bytes;
  const cylinders = image.length / CYLINDER_BYTES;
  if (Number.isInteger(cylinders) && cylinders >= CYLINDERS && cylinders <= MOST_CYLINDERS) return image;

  const other = Object.keys(OTHER_FORMATS).find((mark) => startsWith(image, mark));
  if (other) throw new InputError(`${name}: this is ${OTHER_FORMATS[other]}.`);
  if (image.length === 2 * DISK_BYTES) {
    throw new InputError(`${name}: this is a high-density disk, which an Amiga 500's drive cannot read.`);
  }
  const cause = whyNotSectors(image.length);
  if (cause)
    throw new InputError(`${name}: the image has ${image.length} bytes, where a disk has ${DISK_BYTES}. ${cause}.`);
  const sectorBytes = Math.min(image.length - (image.length % BLOCK_BYTES), MOST_CYLINDERS * CYLINDER_BYTES);
  const disk = new Uint8Array(Math.max(CYLINDERS, Math.ceil(sectorBytes / CYLINDER_BYTES)) * CYLINDER_BYTES);
  disk.set(image.subarray(0, sectorBytes));
  return disk;
}

/** The checksum that the boot block should hold: with it, the longs add up to all ones, carries included. */
export function bootChecksum(image: Uint8Array): number {
  const view = new DataView(image.buffer, image.byteOffset, BOOT_BYTES);
  let sum = 0;
  for (let offset = 0; offset < BOOT_BYTES; offset += 4) {
    if (offset !== BOOT_CHECKSUM_OFFSET) sum += view.getUint32(offset);
    if (sum > 0xffffffff) sum -= 0xffffffff;
  }
  return ~sum >>> 0;
}

/** Why the firmware would pass this disk over, or nothing if it would run its boot block. */
export function whyNotBootable(image: Uint8Array): string | undefined {
  if (!startsWith(image, "DOS")) return 'its boot block does not start with the mark "DOS"';
  const stored = new DataView(image.buffer, image.byteOffset).getUint32(BOOT_CHECKSUM_OFFSET);
  const wanted = bootChecksum(image);
  if (stored === wanted) return undefined;
  if (image.subarray(12, BOOT_BYTES).every((byte) => byte === 0))
    return "it is formatted, but has no boot code installed";
  const hex = (long: number): string => `$${long.toString(16).toUpperCase().padStart(8, "0")}`;
  return `its boot block's checksum is ${hex(stored)}, but should be ${hex(wanted)}`;
}

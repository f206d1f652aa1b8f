/** ADF files: the sectors of a double-density disk, in order. */

import { Gunzip, gzipSync } from "fflate";
import { InputError } from "../../machine.ts";

export const BLOCK_BYTES = 512;
export const BLOCKS_PER_CYLINDER = 2 * 11;
const CYLINDERS = 80;
export const DISK_BYTES = CYLINDERS * BLOCKS_PER_CYLINDER * BLOCK_BYTES;
const CYLINDER_BYTES = BLOCKS_PER_CYLINDER * BLOCK_BYTES;
/** A drive's head can step a little past the last cylinder, and some disks use that. */
const MOST_CYLINDERS = 84;
const BOOT_BYTES = 2 * BLOCK_BYTES;
export const BOOT_CHECKSUM_OFFSET = 4;

const GZIP_MAGIC = "\x1f\x8b";
const GZIP_TRAILER_BYTES = 8;
const MOST_UNPACKED_BYTES = 32 * 1024 * 1024;
/** Deflate packs by at most about a thousand to one, so one step cannot overshoot the limit by much. */
const UNPACKING_STEP_BYTES = 4096;

const OTHER_FORMATS: Readonly<Record<string, string>> = {
  "UAE-1ADF": "an extended ADF, which holds raw tracks. Only plain ADFs can be read",
  "UAE--ADF": "an extended ADF, which holds raw tracks. Only plain ADFs can be read",
  "DMS!": "a DMS archive. Unpack it to an ADF with xdms",
  CAPS: "an IPF image, which holds raw tracks. Only plain ADFs can be read",
  "PK\x03\x04": "a zip archive. Unpack the ADF from it",
  RDSK: "a hard disk image, not a floppy disk",
  "\0\0\x03\xf3": "an executable, not a disk. Give it the extension .exe",
  "version https://git-lfs": "a Git LFS pointer, not the disk itself. Run git lfs pull",
};

const startsWith = (bytes: Uint8Array, mark: string): boolean =>
  String.fromCharCode(...bytes.subarray(0, mark.length)) === mark;

function gunzipped(name: string, packed: Uint8Array): Uint8Array {
  const chunks: Uint8Array[] = [];
  let length = 0;
  const stream = new Gunzip((chunk) => {
    chunks.push(chunk);
    length += chunk.length;
  });
  for (let offset = 0; offset < packed.length; offset += UNPACKING_STEP_BYTES) {
    const end = offset + UNPACKING_STEP_BYTES;
    try {
      stream.push(packed.subarray(offset, end), end >= packed.length);
    } catch (error) {
      const cause = (error as Error).message;
      throw new InputError(`${name}: the gzip data is damaged or truncated after byte ${offset}: ${cause}.`);
    }
    if (length > MOST_UNPACKED_BYTES) throw new InputError(`${name}: unpacked, the file is past the limit of 32 MiB.`);
  }
  const bytes = new Uint8Array(length);
  let filled = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  // fflate writes a checksum but does not check one.
  const trailer = (gzip: Uint8Array): string => gzip.subarray(-GZIP_TRAILER_BYTES).join();
  if (trailer(gzipSync(bytes, { level: 0 })) !== trailer(packed)) {
    throw new InputError(`${name}: the gzip data fails its checksum. The file is damaged or truncated.`);
  }
  return bytes;
}

/** The disk's sectors, from a plain or gzipped file: 80 to 84 whole cylinders. */
export function readAdf(name: string, bytes: Uint8Array): Uint8Array {
  const image = startsWith(bytes, GZIP_MAGIC) ? gunzipped(name, bytes) : bytes;
  const cylinders = image.length / CYLINDER_BYTES;
  if (Number.isInteger(cylinders) && cylinders >= CYLINDERS && cylinders <= MOST_CYLINDERS) return image;

  const other = Object.keys(OTHER_FORMATS).find((mark) => startsWith(image, mark));
  if (other) throw new InputError(`${name}: this is ${OTHER_FORMATS[other]}.`);
  if (image.length === 2 * DISK_BYTES) {
    throw new InputError(`${name}: this is a high-density disk, which an Amiga 500's drive cannot read.`);
  }
  const cause =
    image.length < DISK_BYTES
      ? `It ends in cylinder ${Math.floor(cylinders)} of ${CYLINDERS}, so it is truncated, or not an ADF`
      : `That is not ${CYLINDERS} to ${MOST_CYLINDERS} whole cylinders, so it is not the ADF of a floppy disk`;
  throw new InputError(`${name}: the image has ${image.length} bytes, where a disk has ${DISK_BYTES}. ${cause}.`);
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

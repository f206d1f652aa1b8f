/** Searches RAM for a block. It may be asked at every frame, of megabytes. */

import type { BasicMachine, Region } from "../../machines/machine.ts";
import { isIntact, type Mark } from "./block.ts";

/** What empty and filled memory holds. A search that starts with one of these stops everywhere. */
const COMMON_BYTES = [0x00, 0xff];

/** The longest part of a mark that starts with an uncommon byte. */
function anchorOf(marks: readonly Mark[]): Mark {
  const tails = marks.flatMap(({ offset, bytes }) => {
    const start = bytes.findIndex((byte) => !COMMON_BYTES.includes(byte));
    return start < 0 ? [] : [{ offset: offset + start, bytes: bytes.slice(start) }];
  });
  return tails.sort((a, b) => b.bytes.length - a.bytes.length)[0] ?? marks.find(({ bytes }) => bytes.some(Boolean))!;
}

/** Each offset in `memory` from which all the marks stand. */
function offsetsOf(marks: readonly Mark[], { buffer, byteOffset, length }: Uint8Array): number[] {
  const memory = Buffer.from(buffer, byteOffset, length);
  const anchor = anchorOf(marks);
  const pattern = Buffer.from(anchor.bytes);
  const found: number[] = [];
  for (let at = memory.indexOf(pattern, anchor.offset); at >= 0; at = memory.indexOf(pattern, at + 1))
    if (marks.every((mark) => isIntact(mark, memory, at - anchor.offset))) found.push(at - anchor.offset);
  return found;
}

/** How the marks of a block at an even or odd address look, from the even one, when each word's bytes are exchanged. */
function swapped(marks: readonly Mark[], parity: number): Mark[] {
  const places = marks.flatMap(({ offset, bytes }) =>
    bytes.map((byte, at) => ({ at: (parity + offset + at) ^ 1, byte })),
  );
  const runs: { offset: number; bytes: number[] }[] = [];
  for (const { at, byte } of places.sort((a, b) => a.at - b.at)) {
    const last = runs.at(-1);
    if (last && last.offset + last.bytes.length === at) last.bytes.push(byte);
    else runs.push({ offset: at, bytes: [byte] });
  }
  return runs;
}

type Memory = Pick<BasicMachine, "read" | "swappedRam">;

function offsetsIn(memory: Memory, region: Region, marks: readonly Mark[]): number[] {
  const inPlace = memory.swappedRam?.(region);
  if (!inPlace) return offsetsOf(marks, memory.read(region.start, region.end - region.start));
  return [0, 1].flatMap((parity) =>
    offsetsOf(swapped(marks, parity), inPlace).flatMap((offset) => (offset % 2 === 0 ? offset + parity : [])),
  );
}

/** Each address at which `size` bytes of RAM have all the marks. */
export function scan(memory: Memory, ram: readonly Region[], marks: readonly Mark[], size: number): number[] {
  return ram
    .flatMap((region) =>
      offsetsIn(memory, region, marks)
        .map((offset) => region.start + offset)
        .filter((address) => address + size <= region.end),
    )
    .sort((a, b) => a - b);
}

/** Bytes as text that can be read in a diff: hex, with a long run of one byte written as `00*6144`. */

import { InputError } from "../../machines/machine.ts";
import { LIMITS } from "./limits.ts";

const SHORTEST_RUN = 8;

export function toHex(data: Uint8Array): string {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  const words: string[] = [];
  let written = 0;
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    while (bytes[end] === bytes[start]) end++;
    if (end - start < SHORTEST_RUN) continue;
    words.push(bytes.toString("hex", written, start), `${bytes.toString("hex", start, start + 1)}*${end - start}`);
    written = end;
  }
  return [...words, bytes.toString("hex", written)].filter(Boolean).join(" ");
}

export function fromHex(text: string): Uint8Array {
  let length = 0;
  const parts = text.split(" ").map((word) => {
    const [, byte, count] = /^([\da-f]{2})\*(\d+)$/.exec(word) ?? [];
    length += count ? Number(count) : word.length / 2;
    if (length > LIMITS.mediaBytes || (!byte && (word.length % 2 !== 0 || /[^\da-f]/.test(word)))) {
      throw new InputError(`"${word.slice(0, 20)}" is not bytes in hex`);
    }
    return byte ? Buffer.alloc(Number(count), byte, "hex") : Buffer.from(word, "hex");
  });
  return Buffer.concat(parts);
}

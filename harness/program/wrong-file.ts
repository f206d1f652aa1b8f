/** Says what a file is, when it is not the program that its name promises. */

import { InputError } from "../../machines/machine.ts";
import { isZ80Source, Z80_SOURCE } from "../../machines/z80-source.ts";
import { foreignKind, headOf } from "../base/file-kinds.ts";
import { LIMITS } from "../base/limits.ts";

/** Blitz's editor ends each line with a zero, and keeps a keyword as two bytes, the first with its top bit set. */
function isTokenisedBlitz(name: string, bytes: Uint8Array): boolean {
  const isUtf16 = /^(\xff\xfe|\xfe\xff)/.test(headOf(bytes));
  return /\.(bb2?|asc)$/i.test(name) && !isUtf16 && bytes.includes(0) && bytes.some((byte) => byte >= 0x80);
}

function wrongListing(name: string, bytes: Uint8Array): string | undefined {
  if (isTokenisedBlitz(name, bytes))
    return "tokenised Blitz, as its editor saves it. Load it there, and save it with Save ASCII";
  if (headOf(bytes).startsWith("PLUS3DOS")) return "a program as a +3 or a Next saves it, not a listing as text";
  return undefined;
}

/** `.z80` is also an extension for source. */
function wrongMedium(bytes: Uint8Array): string | undefined {
  const isText = bytes.length <= LIMITS.textBytes && !bytes.includes(0) && !/(?!\s)[\0-\cY]/.test(headOf(bytes));
  return isText && isZ80Source(new TextDecoder().decode(bytes)) ? Z80_SOURCE : undefined;
}

export function refuseWrongFile(name: string, bytes: Uint8Array, isListing: boolean): void {
  const kind = foreignKind(bytes) ?? (isListing ? wrongListing(name, bytes) : wrongMedium(bytes));
  if (kind) throw new InputError(`${name}: this is ${kind}.`);
}

/** Deflated data, in any of its three wrappings, unpacked no further than a limit. */

import { Gunzip, gzipSync, Inflate, Unzlib } from "fflate";
import { InputError } from "./machine.ts";

const GZIP_SIGNATURE = "\x1f\x8b\x08";
const GZIP_TRAILER_BYTES = 8;
const MOST_GUNZIPPED_BYTES = 32 * 1024 * 1024;
/** Deflate packs by at most about a thousand to one, so one step cannot overshoot a limit by much. */
const STEP_BYTES = 0x4000;
const ADLER_MODULUS = 65521;

function adler32(bytes: Uint8Array): Buffer {
  let low = 1;
  let high = 0;
  for (let at = 0; at < bytes.length; at++) {
    low = (low + bytes[at]!) % ADLER_MODULUS;
    high = (high + low) % ADLER_MODULUS;
  }
  return Buffer.of(high >> 8, high, low >> 8, low);
}

/** `trailer` is what the packed data must end with. fflate writes checksums, but checks none. */
const WRAPPINGS = {
  gzip: { Stream: Gunzip, trailer: (bytes: Uint8Array) => gzipSync(bytes, { level: 0 }).subarray(-GZIP_TRAILER_BYTES) },
  zlib: { Stream: Unzlib, trailer: adler32 },
  raw: { Stream: Inflate, trailer: () => new Uint8Array() },
};

export const startsWith = (bytes: Uint8Array, mark: string): boolean =>
  String.fromCharCode(...bytes.subarray(0, mark.length)) === mark;

export const isGzip = (bytes: Uint8Array): boolean => startsWith(bytes, GZIP_SIGNATURE);

/** Gives nothing past `limit`. `fail` is given a cause that follows the name of the data, as in "fails its checksum". */
export function unpacked(
  wrapping: keyof typeof WRAPPINGS,
  packed: Uint8Array,
  limit: number,
  fail: (cause: string) => never,
): Uint8Array | undefined {
  const { Stream, trailer } = WRAPPINGS[wrapping];
  const pieces: Uint8Array[] = [];
  let length = 0;
  const stream = new Stream((piece) => {
    pieces.push(piece);
    length += piece.length;
  });
  try {
    for (let at = 0; at < packed.length && length <= limit; at += STEP_BYTES)
      stream.push(packed.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= packed.length);
  } catch (error) {
    fail(`cannot be unpacked: ${(error as Error).message}. The file is damaged or truncated.`);
  }
  if (length > limit) return undefined;
  const bytes = new Uint8Array(Buffer.concat(pieces));
  const wanted = trailer(bytes);
  if (Buffer.compare(wanted, packed.subarray(packed.length - wanted.length)) !== 0)
    fail("fails its checksum. The file is damaged or truncated.");
  return bytes;
}

export function gunzipped(name: string, packed: Uint8Array): Uint8Array {
  const fail = (cause: string): never => {
    throw new InputError(`${name}: the gzip data ${cause}`);
  };
  return unpacked("gzip", packed, MOST_GUNZIPPED_BYTES, fail) ?? fail("unpacks past the limit of 32 MiB.");
}

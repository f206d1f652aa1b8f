/** The files in a zip archive. fflate's reader checks no CRC, and unpacks a file to its end whatever size it declares. */

import { crc32 } from "node:zlib";
import { InputError } from "../../machines/machine.ts";
import { unpacked } from "../../machines/unpack.ts";
import { inMebibytes, LIMITS } from "../base/limits.ts";

export interface ZipEntry {
  /** Within the archive, with forward slashes. */
  readonly path: string;
  read(): Uint8Array;
}

/** The three records, as PKWARE's APPNOTE lays them out. */
const End = { signature: "PK\x05\x06", entries: 10, directory: 16, bytes: 22 } as const;
const Listed = {
  signature: "PK\x01\x02",
  flags: 8,
  method: 10,
  crc: 16,
  packedSize: 20,
  size: 24,
  nameLength: 28,
  extraLength: 30,
  commentLength: 32,
  local: 42,
  bytes: 46,
} as const;
const Local = { signature: "PK\x03\x04", nameLength: 26, extraLength: 28, bytes: 30 } as const;

const Method = { stored: 0, deflated: 8 } as const;
const MOST_ENTRIES = 10_000;
const ENCRYPTED = 0x01;
/** In place of a size or an offset that is kept in a Zip64 record. */
const IN_ZIP64 = 0xffffffff;

class Zip {
  private readonly bytes: Buffer;
  private unpackedBytes = 0;

  constructor(
    private readonly name: string,
    content: Uint8Array,
  ) {
    this.bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  }

  entries(): ZipEntry[] {
    const end = this.record(End, this.bytes.lastIndexOf(End.signature));
    let at = this.long(end, End.directory);
    const length = end.readUInt16LE(End.entries);
    if (length > MOST_ENTRIES) this.fail(`the archive is past the limit of ${MOST_ENTRIES} files.`);
    return Array.from({ length }, () => {
      const listed = this.record(Listed, at);
      const nameEnd = Listed.bytes + listed.readUInt16LE(Listed.nameLength);
      at += nameEnd + listed.readUInt16LE(Listed.extraLength) + listed.readUInt16LE(Listed.commentLength);
      const path = listed.toString("utf8", Listed.bytes, nameEnd).replaceAll("\\", "/");
      return { path: path.replace(/^(\.?\/)+/, ""), read: () => this.read(path, listed) };
    });
  }

  private read(path: string, listed: Buffer): Uint8Array {
    const fail = (cause: string): never => this.fail(`${path} ${cause}`);
    const method = listed.readUInt16LE(Listed.method);
    if (listed.readUInt16LE(Listed.flags) & ENCRYPTED) fail("needs a password. Unpack it first.");
    if (method !== Method.stored && method !== Method.deflated)
      fail(`is packed by method ${method}, and only deflate is read. Unpack it first.`);
    const [size, packedSize] = [this.long(listed, Listed.size), this.long(listed, Listed.packedSize)];
    this.unpackedBytes += Math.max(size, packedSize);
    if (this.unpackedBytes > LIMITS.mediaBytes)
      fail(`takes what is unpacked past the limit of ${inMebibytes(LIMITS.mediaBytes)}.`);

    const local = this.record(Local, this.long(listed, Listed.local));
    const start = Local.bytes + local.readUInt16LE(Local.nameLength) + local.readUInt16LE(Local.extraLength);
    const packed = local.subarray(start, start + packedSize);
    const bytes = method === Method.stored ? new Uint8Array(packed) : unpacked("raw", packed, size, fail);
    if (bytes?.length === size && crc32(bytes) === listed.readUInt32LE(Listed.crc)) return bytes;
    return fail("fails its checksum. The file is damaged.");
  }

  /** The file from the start of a record. */
  private record({ signature, bytes }: { signature: string; bytes: number }, at: number): Buffer {
    const record = this.bytes.subarray(at);
    if (at >= 0 && record.length >= bytes && record.toString("latin1", 0, signature.length) === signature)
      return record;
    return this.fail("this is not a whole zip archive. The file may be truncated.");
  }

  private long(record: Buffer, offset: number): number {
    const value = record.readUInt32LE(offset);
    return value === IN_ZIP64 ? this.fail("this is a Zip64 archive, which is not read. Unpack it first.") : value;
  }

  private fail(cause: string): never {
    throw new InputError(`${this.name}: ${cause}`);
  }
}

/** Folders are left out. All that is read from the entries counts towards one limit. */
export const zipEntries = (name: string, content: Uint8Array): ZipEntry[] =>
  new Zip(name, content).entries().filter(({ path }) => !path.endsWith("/"));

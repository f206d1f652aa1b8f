/** A folder of the user's cache, for what can be made again. One that cannot be read or written only costs time. */

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "./cache.ts";
import { isUsersError } from "./files.ts";

const DIGEST_BYTES = 32;
/** Each write lists the folder, so many small files would make it slow. */
const MOST_FILES = 4096;

export type Key = readonly (string | Uint8Array)[];

/** Each part goes in with its length, so that no two lists give the same bytes. */
function digestOf(parts: Key): Buffer {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${typeof part} ${Buffer.byteLength(part)} `).update(part);
  return hash.digest();
}

export const nameFor = (key: Key): string => digestOf(key).toString("hex");

function ifPossible<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (!isUsersError(error)) throw error;
    return undefined;
  }
}

/** Of things in order of last use, newest first: those that do not fit. The newest always stays. */
export function overflow<Thing extends { readonly size: number }>(things: readonly Thing[], limit: number): Thing[] {
  let total = 0;
  return things.filter(({ size }, index) => {
    total += size;
    return index > 0 && total > limit;
  });
}

/** A file holds a digest of its name and its contents, and then the contents. */
export class DiskCache {
  constructor(
    private readonly folder: string,
    private readonly mostBytes: number,
  ) {}

  find(name: string): Uint8Array | undefined {
    const path = join(this.folder, name);
    const file = ifPossible(() => (statSync(path).size <= this.mostBytes ? readFileSync(path) : undefined));
    const contents = file?.subarray(DIGEST_BYTES);
    if (!contents || !digestOf([name, contents]).equals(file!.subarray(0, DIGEST_BYTES))) return undefined;
    const now = new Date();
    ifPossible(() => utimesSync(path, now, now));
    return contents;
  }

  /** What was used longest ago makes room. */
  keep(name: string, contents: Uint8Array): void {
    if (DIGEST_BYTES + contents.length > this.mostBytes) return;
    ifPossible(() => {
      writeAtomically(join(this.folder, name), Buffer.concat([digestOf([name, contents]), contents]));
      const files = readdirSync(this.folder).flatMap((each) => {
        const path = join(this.folder, each);
        const stats = statSync(path, { throwIfNoEntry: false });
        return stats ? [{ path, size: Math.max(stats.size, this.mostBytes / MOST_FILES), used: stats.mtimeMs }] : [];
      });
      files.sort((a, b) => b.used - a.used);
      for (const { path } of overflow(files, this.mostBytes)) rmSync(path, { recursive: true, force: true });
    });
  }
}

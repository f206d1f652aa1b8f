/** Lists folders. A glob library passes over what it cannot read, and takes a backslash in a name for an escape. */

import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../machines/machine.ts";
import { isUsersError, shown } from "./files.ts";

export interface FolderEntry {
  readonly name: string;
  readonly path: string;
  /** A link counts as what it leads to, and as a file if that is nothing. */
  readonly isFolder: boolean;
}

const LEADS_NOWHERE = ["ENOENT", "ENOTDIR", "ELOOP"];

function ifPresent<Result>(path: string, read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (!isUsersError(error)) throw error;
    if (LEADS_NOWHERE.includes((error as NodeJS.ErrnoException).code!)) return undefined;
    throw new InputError(`${shown(path)} cannot be searched: ${error.message}`);
  }
}

/** A folder and all those above it, nearest first. */
export const foldersUpFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];

/** The path with no link in it. One that leads nowhere stays as it is. */
export const realPath = (path: string): string => ifPresent(path, () => realpathSync(path)) ?? path;

function entryFor(folder: string, found: Dirent): FolderEntry[] {
  const { name } = found;
  const path = join(folder, name);
  if (!found.isSymbolicLink()) return [{ name, path, isFolder: found.isDirectory() }];
  const isFolder = ifPresent(path, () => statSync(path).isDirectory()) ?? false;
  const isLoop = isFolder && foldersUpFrom(resolve(folder)).map(realPath).includes(realPath(path));
  return isLoop ? [] : [{ name, path, isFolder }];
}

/** A folder that is not there is empty, and one that cannot be read is an error. Links to a folder above are left out. */
export function entriesIn(folder: string, isWanted: (name: string) => boolean = () => true): FolderEntry[] {
  const found = ifPresent(folder, () => readdirSync(folder, { withFileTypes: true })) ?? [];
  return found.filter(({ name }) => isWanted(name)).flatMap((each) => entryFor(folder, each));
}

export const isSearched = (name: string): boolean => !name.startsWith(".") && name !== "node_modules";

/** Everything below a folder. A name that is not wanted is neither given nor entered. */
export function* walk(folder: string, isWanted: (name: string) => boolean = isSearched): Generator<FolderEntry> {
  for (const entry of entriesIn(folder, isWanted)) {
    yield entry;
    if (entry.isFolder) yield* walk(entry.path, isWanted);
  }
}

/** A file's path with no link among its folders. A linked file stays itself, since its own paths count from beside it. */
export const inRealFolder = (path: string): string => join(realPath(dirname(path)), basename(path));

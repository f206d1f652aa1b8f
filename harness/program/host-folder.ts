/** One of the user's folders, as a guest may see it. Nothing outside it can be reached. */

import { type Dirent, existsSync, lstatSync, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../../machines/machine.ts";
import type { Folder, FolderEntry, Invocation } from "../../machines/shell.ts";
import { allowedPath } from "../base/confinement.ts";
import { isUsersError, noteListing, noteRead, pathInside, readBytes, shown } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { realPath } from "../base/walk.ts";

/** Files that stand in place of the user's own, by their paths with no link. */
export type MadeFiles = ReadonlyMap<string, Uint8Array>;

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** The same as `realPath`, also for a folder that a build has yet to make. */
const realFolder = (path: string): string =>
  existsSync(path) ? realPath(path) : join(realFolder(dirname(path)), basename(path));

/** The files that are new or changed in a build's copy of these folders. */
export function filesMade(folders: readonly string[], copyOf: (path: string) => string): MadeFiles {
  const made = new Map<string, Uint8Array>();
  for (const folder of folders) {
    const copy = copyOf(folder);
    for (const found of isFolder(copy) ? readdirSync(copy, { recursive: true, withFileTypes: true }) : []) {
      if (!found.isFile()) continue;
      const from = join(found.parentPath, found.name);
      const path = join(realFolder(folder), pathInside(copy, from)!);
      const bytes = readBytes(from, LIMITS.sourceBytes);
      const old = existsSync(path) ? statSync(path) : undefined;
      if (!old?.isFile() || old.size !== bytes.length || !readFileSync(path).equals(bytes)) made.set(path, bytes);
    }
  }
  return made;
}

/** Each listing and file is read once, so that looking ahead and going back find the same. */
export class HostFolder implements Folder {
  private readonly listings = new Map<string, FolderEntry[]>();
  private readonly files: Map<string, Uint8Array>;

  /** `root` has no link in it. */
  constructor(
    readonly root: string,
    private readonly made: MadeFiles,
  ) {
    this.files = new Map(made);
  }

  list(path: string): FolderEntry[] {
    if (!this.listings.has(path)) this.listings.set(path, this.entriesOf(join(this.root, path)));
    return this.listings.get(path)!;
  }

  read(inside: string): Uint8Array {
    const path = join(this.root, inside);
    if (!this.files.has(path)) this.files.set(path, readBytes(path, LIMITS.sourceBytes));
    return this.files.get(path)!;
  }

  /** The first thing along a path that the guest may not have. It asks the host, which may ignore capitals. */
  barredAlong(inside: string): { path: string; why: string } | undefined {
    let folder = this.root;
    for (const name of inside.split("/")) {
      const path = join(folder, name);
      const found = lstatSync(path, { throwIfNoEntry: false });
      const entry = found && this.entryFor(folder, name, found);
      if (entry?.barred) return { path, why: entry.barred };
      if (!entry?.isFolder) break;
      folder = path;
    }
    return undefined;
  }

  private entriesOf(folder: string): FolderEntry[] {
    noteListing(folder);
    const isThere = lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() && realPath(folder) === folder;
    const found = isThere ? readdirSync(folder, { withFileTypes: true }) : [];
    const entries = new Map(found.map((each) => [each.name, this.entryFor(folder, each.name, each)]));
    for (const [path, { length }] of this.made) {
      const [name, deeper] = pathInside(folder, path)?.split("/") ?? [];
      if (name) entries.set(name, { name, isFolder: deeper !== undefined, size: deeper === undefined ? length : 0 });
    }
    return [...entries.values()];
  }

  private entryFor(folder: string, name: string, found: Dirent | Stats): FolderEntry {
    const path = join(folder, name);
    const barred = (why: string): FolderEntry => ({ name, isFolder: false, size: 0, barred: why });
    if (found.isDirectory()) return { name, isFolder: true, size: 0 };
    try {
      const stats = statSync(path);
      if (found.isSymbolicLink() && pathInside(this.root, realPath(path)) === undefined)
        return barred("a link that leads out of the folder");
      if (stats.isDirectory()) return barred("a link to a folder");
      return stats.isFile() ? { name, isFolder: false, size: stats.size } : barred("not a file");
    } catch (error) {
      if (!isUsersError(error)) throw error;
      return barred("a link that leads nowhere, or a name that cannot be read");
    }
  }
}

export interface Mounted extends Pick<Invocation, "assigns"> {
  readonly volumes: Readonly<Record<string, HostFolder>>;
  /** The guest's path of a folder, if it lies in one of these. */
  guestPath(folder: string): string | undefined;
}

/** Folders by the guest's name for each. One that lies in another is reached through that, so both show the same files. */
export function mountFolders(
  folders: readonly (readonly [name: string, path: string])[],
  made: MadeFiles = new Map(),
): Mounted {
  const given = folders.map(([name, path]) => {
    noteRead(allowedPath(path));
    const root = realFolder(path);
    if (isFolder(root) || [...made.keys()].some((file) => pathInside(root, file)))
      return { name: name.replace(/:$/, ""), root };
    throw new InputError(`${shown(path)}: there is no such folder.`);
  });
  const twice = given.find(({ name }, index) => given.findIndex((each) => each.name === name) < index);
  if (twice) throw new InputError(`two folders are called ${twice.name}.`);
  const outerOf = (path: string) =>
    given.filter(({ root }) => pathInside(root, path) !== undefined).sort((a, b) => a.root.length - b.root.length)[0];
  const guestPath = (folder: string): string | undefined => {
    const outer = outerOf(realFolder(folder));
    return outer && `${outer.name}:${pathInside(outer.root, realFolder(folder))!.normalize()}`;
  };
  const outermost = given.filter((each) => outerOf(each.root) === each);
  const inner = given.filter((each) => !outermost.includes(each));
  return {
    volumes: Object.fromEntries(outermost.map(({ name, root }) => [name, new HostFolder(root, made)])),
    assigns: Object.fromEntries(inner.map(({ name, root }) => [name, guestPath(root)!])),
    guestPath,
  };
}

/** Where each case's evidence lives. The evidence folder mirrors the cases, less a leading `cases/`. */

import { existsSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { globSync } from "tinyglobby";
import { InputError } from "../../machines/machine.ts";
import { pathInside, shown } from "../base/files.ts";

const CASE_FOLDER_SUFFIX = ".case";

/** A path counts from the current folder, or else from the folder that holds the evidence. */
export function mirrored(root: string, path: string): string {
  const outside = relative(process.cwd(), path)
    .split(sep)
    .filter((part) => part !== "..")
    .join("/")
    .replace(":", "");
  const inside = pathInside(process.cwd(), path) ?? pathInside(dirname(root), path) ?? outside;
  return join(root, inside.replace(/^cases(\/|$)/, ""));
}

/** `cases/a/b.case.yaml` keeps its evidence in `a/b.case`. */
export function caseFolder(root: string, casePath: string): string {
  return mirrored(root, casePath).replace(/(\.case)?\.ya?ml$/i, "") + CASE_FOLDER_SUFFIX;
}

/** What another emulator saw is kept beside ours, as `a/b.case@mame`. */
export const runsFolder = (root: string, { path, emulator }: { path: string; emulator?: string }): string =>
  caseFolder(root, path) + (emulator ? `@${emulator}` : "");

/** The case files, chosen for this run or not, that a folder of evidence can belong to. */
export function ownersOf(root: string, folder: string): string[] {
  const stem = relative(root, folder);
  const tops = [process.cwd(), dirname(root)].flatMap((base) => [base, join(base, "cases")]);
  return tops.flatMap((top) => [".yaml", ".yml"].map((ending) => join(top, stem + ending))).filter(existsSync);
}

/** Refuses two cases of which one's update would replace the other's evidence. */
export function refuseSharedFolders(root: string, chosen: readonly string[]): void {
  const casePaths = [...new Set([...chosen, ...chosen.flatMap((path) => ownersOf(root, caseFolder(root, path)))])];
  const folderOf = (path: string): string => caseFolder(root, path).toLowerCase();
  const owners = new Map(casePaths.map((path) => [folderOf(path), path]));
  for (const path of casePaths) {
    for (let folder = folderOf(path); folder.length > root.length; folder = dirname(folder)) {
      const owner = owners.get(folder) ?? path;
      if (owner === path) continue;
      const areBothHere = [path, owner].every((each) => pathInside(process.cwd(), each) !== undefined);
      const advice = areBothHere ? "Rename one" : "Run Peekproof from a folder that holds both";
      throw new InputError(`${shown(path)} and ${shown(owner)} would keep their evidence in one folder. ${advice}.`);
    }
  }
}

/** The case folders at or below `folder`. */
export function caseFoldersIn(folder: string): string[] {
  const found = globSync(`**/*${CASE_FOLDER_SUFFIX}`, { cwd: folder, onlyDirectories: true, expandDirectories: false });
  return found.map((path) => join(folder, path.replace(/\/$/, ""))).sort();
}

/** A hidden folder beside a case's, which an update uses while it swaps. */
export const sideFolder = (folder: string, role: string): string =>
  join(dirname(folder), `.${basename(folder)}.${role}`);

/** Where the evidence is to be read: an update that was killed in mid-swap has left it whole in the side folder. */
export function readableFolder(folder: string): string {
  const previous = sideFolder(folder, "previous");
  return !existsSync(folder) && existsSync(previous) ? previous : folder;
}

/** The files of a case's evidence, as `run/name`. What file managers leave, which is mostly hidden, is passed over. */
export const filesIn = (folder: string): string[] =>
  globSync("**", { cwd: folder, followSymbolicLinks: true, ignore: ["**/Thumbs.db", "**/desktop.ini"] }).sort();

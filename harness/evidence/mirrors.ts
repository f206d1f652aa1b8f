/** The folders of evidence that can serve a folder of cases. The current folder counts only where nothing else decides. */

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import { pathInside } from "../base/files.ts";
import { foldersUpFrom, walk } from "../base/walk.ts";

export const EVIDENCE = "evidence";
export const CASE_FOLDER_SUFFIX = ".case";

/** `root` holds evidence under each case's path from `base`, less a leading `cases/`. */
export interface Mirror {
  readonly base: string;
  readonly root: string;
}

export const mirrorIn = (base: string): Mirror => ({ base, root: join(base, EVIDENCE) });

export function mirrored({ base, root }: Mirror, path: string): string {
  const outside = (): string =>
    relative(base, path)
      .split(sep)
      .filter((part) => part !== "..")
      .join("/")
      .replace(":", "");
  return join(root, (pathInside(base, path) ?? outside()).replace(/^cases(\/|$)/, ""));
}

export const holds = (folder: string, path: string): boolean => pathInside(folder, path) !== undefined;

/** The home folder often has one of these, and is no project for that. */
const has = (name: ".git" | "package.json") => (folder: string) =>
  folder !== homedir() && existsSync(join(folder, name));

export const isProject = (folder: string): boolean => has(".git")(folder) || has("package.json")(folder);

/** The top of the repository, or else of the outermost package. */
const topAmong = (above: readonly string[]): string | undefined =>
  above.find(has(".git")) ?? above.findLast(has("package.json"));

/** A folder may be named `evidence` for another reason. */
function keepsEvidence(folder: string): boolean {
  for (const { name, isFolder } of walk(join(folder, EVIDENCE)))
    if (isFolder && name.endsWith(CASE_FOLDER_SUFFIX)) return true;
  return false;
}

function projectOf(folder: string): string {
  // What is kept in an installed package goes with the next install.
  const start = folder.split(sep).includes("node_modules") ? process.cwd() : folder;
  const above = foldersUpFrom(start);
  const top = topAmong(above);
  const within = top ? above.slice(0, above.indexOf(top) + 1) : above;
  return within.find(keepsEvidence) ?? within.find(isProject) ?? (holds(process.cwd(), start) ? process.cwd() : start);
}

/** Where a case in `folder` keeps its first evidence. `given` is the folder that `--evidence` names. */
export function mirrorForNew(given: string | undefined, folder: string): Mirror {
  if (given === undefined) return mirrorIn(projectOf(folder));
  const above = foldersUpFrom(folder);
  const bases = [given, dirname(given), topAmong(above)];
  return { base: above.find((each) => bases.includes(each)) ?? process.cwd(), root: given };
}

/** The mirrors in which a case's path can stand for no case in another folder. */
export const certainMirrors = (given: string | undefined, folder: string): Mirror[] =>
  given === undefined ? foldersUpFrom(folder).map(mirrorIn) : [mirrorForNew(given, folder)];

/** Releases up to 0.2.0 counted each path from wherever they were run. These are the likely places. */
export function formerMirrors(given: string | undefined, folder: string): Mirror[] {
  if (given === undefined) return [mirrorIn(process.cwd())];
  const bases = foldersUpFrom(folder).filter((each) => isProject(each) || holds(each, given));
  return [process.cwd(), ...bases].map((base) => ({ base, root: given }));
}

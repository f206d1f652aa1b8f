/** Matches folders of evidence with cases: none may have two, and none may be left with none. */

import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "../../machines/machine.ts";
import { shown } from "../base/files.ts";
import { inRealFolder, realPath, walk } from "../base/walk.ts";
import { type CasePlace, ownersOf, placesOf } from "./folders.ts";
import {
  CASE_FOLDER_SUFFIX,
  certainMirrors,
  EVIDENCE,
  formerMirrors,
  holds,
  isProject,
  type Mirror,
  mirrored,
  mirrorIn,
} from "./mirrors.ts";

const distinct = (mirrors: readonly Mirror[]): Mirror[] => [
  ...new Map(mirrors.map((mirror) => [`${mirror.base}\0${mirror.root}`, mirror])).values(),
];

/** The folders that hold the evidence of these cases, or that will. */
export const evidenceRoots = (given: string | undefined, cases: readonly string[]): string[] => [
  ...new Set(cases.flatMap((path) => placesOf(given, path).map(({ root }) => root))),
];

/** Refuses two cases of which one's update would replace the other's evidence. */
export function refuseSharedFolders(given: string | undefined, chosen: readonly string[]): void {
  const places = new Map<string, CasePlace>(chosen.map((path) => [path, placesOf(given, path)[0]!]));
  const known = new Set(chosen.map(inRealFolder));
  for (const [path, place] of [...places]) {
    for (const rival of ownersOf([place, ...formerMirrors(given, dirname(path))], place.folder))
      if (!known.has(inRealFolder(rival))) places.set(rival, placesOf(given, rival)[0]!);
  }
  const owners = new Map([...places].map(([path, { folder }]) => [folder.toLowerCase(), path]));
  for (const [path, place] of places) {
    for (let folder = place.folder.toLowerCase(); folder.length > place.root.length; folder = dirname(folder)) {
      const owner = owners.get(folder) ?? path;
      if (owner === path) continue;
      const areBothHere = [path, owner].every((each) => holds(place.base, each));
      const advice = areBothHere ? "Rename one" : "Run Peekproof from a folder that holds both";
      throw new InputError(`${shown(path)} and ${shown(owner)} would keep their evidence in one folder. ${advice}.`);
    }
  }
}

/** Those of the projects below a folder, whose cases may all have gone. */
const mirrorsBelow = (folder: string): Mirror[] =>
  [...walk(folder)]
    .filter(({ name, path }) => name === EVIDENCE && isProject(dirname(path)))
    .map(({ path }) => mirrorIn(dirname(path)));

const caseFoldersIn = (folder: string): string[] =>
  [...walk(folder)]
    .filter(({ name, isFolder }) => isFolder && name.endsWith(CASE_FOLDER_SUFFIX))
    .map(({ path }) => path);

/** Evidence in a mirror of a folder that was searched, which has no case there or elsewhere. */
export function orphanedFolders(
  given: string | undefined,
  paths: readonly string[],
  cases: readonly string[],
): string[] {
  const places = new Map(cases.map((path) => [path, placesOf(given, path)]));
  const claimed = new Set([...places.values()].flat().map(({ folder }) => realPath(folder)));
  const searched = paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory());
  const orphans = searched
    .map((path) => resolve(path))
    .flatMap((folder) => {
      const mirrors = distinct([
        ...certainMirrors(given, folder),
        ...cases.flatMap((path) => (holds(folder, path) ? places.get(path)! : [])),
        ...(given === undefined ? mirrorsBelow(folder) : []),
      ]);
      const possible = [...mirrors, ...formerMirrors(given, folder)];
      return mirrors
        .flatMap((mirror) => caseFoldersIn(holds(folder, mirror.base) ? mirror.root : mirrored(mirror, folder)))
        .filter((each) => !claimed.has(realPath(each)) && ownersOf(possible, each).length === 0);
    });
  return [...new Set(orphans)].sort();
}

import { symlinkSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { Project } from "../../tests/support/project.ts";
import { pathInside } from "../base/files.ts";
import { caseFolder, runsFolder } from "./folders.ts";
import { orphanedFolders, refuseSharedFolders } from "./owners.ts";

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

const CASE = "top/game/cases/x/a.case.yaml";
const EVERYWHERE = ["top", "top/game", "top/game/cases", "top/game/cases/x", "elsewhere"];

/** `names` are files, or folders of evidence. */
const projectOf = (names) =>
  new Project(
    Object.fromEntries([CASE, ...names].map((name) => [name.replace(/\.case(@\w+)?$/, "$&/base/record.json"), ""])),
  );

function from(project, folder) {
  vi.spyOn(process, "cwd").mockReturnValue(project.path(folder));
}

function foldersFrom(project, folders, given, path = CASE) {
  const found = folders.map((folder) => {
    from(project, folder);
    return pathInside(project.folder, caseFolder(given && project.path(given), project.path(path)));
  });
  return [...new Set(found)];
}

test.each([
  "top/evidence/game/cases/x/a.case",
  "top/game/evidence/x/a.case",
  "top/game/cases/evidence/x/a.case",
  "top/game/cases/x/evidence/a.case",
])("evidence at %s is found from everywhere, whatever marks the project", (kept) => {
  for (const marks of [[], ["top/.git"], ["top/game/.git"], ["top/package.json", "top/game/package.json"]])
    expect(foldersFrom(projectOf([kept, ...marks]), EVERYWHERE)).toEqual([kept]);
});

test.each([
  [["top/.git"], "top/evidence/game/cases/x/a.case"],
  [["top/.git", "top/game/package.json"], "top/game/evidence/x/a.case"],
  [["top/.git", "top/game/package.json", "top/evidence/b.case"], "top/evidence/game/cases/x/a.case"],
  [["top/.git", "top/game/cases/evidence/b.case"], "top/game/cases/evidence/x/a.case"],
  [["top/.git", "top/game/evidence/notes.txt"], "top/evidence/game/cases/x/a.case"],
  [["top/game/.git", "top/evidence/b.case"], "top/game/evidence/x/a.case"],
  [["top/game/evidence/b.case"], "top/game/evidence/x/a.case"],
])("with %j, new evidence goes to %s from everywhere", (names, expected) => {
  expect(foldersFrom(projectOf(names), EVERYWHERE)).toEqual([expected]);
});

test("with nothing to mark a project but a file in the home folder, new evidence goes to the current folder", () => {
  const project = projectOf(["top/package.json"]);
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, project.path("top"));
  expect(foldersFrom(project, ["top/game"])).toEqual(["top/game/evidence/x/a.case"]);
});

test("the evidence of an installed package's case stays out of the package", () => {
  const project = projectOf(["top/package.json", "top/node_modules/p/package.json"]);
  expect(foldersFrom(project, ["top", "top/game"], undefined, "top/node_modules/p/a.case.yaml")).toEqual([
    "top/evidence/node_modules/p/a.case",
  ]);
});

test("evidence that 0.2.0 kept for a case outside the current folder is found from there, unless it is another's", () => {
  const kept = "elsewhere/evidence/top/game/cases/x/a.case";
  const project = projectOf([kept, "top/game/.git"]);
  expect(foldersFrom(project, ["elsewhere"])).toEqual([kept]);
  project.write(`elsewhere/${CASE}`, "");
  expect(foldersFrom(project, ["elsewhere"])).toEqual(["top/game/evidence/x/a.case"]);
});

test.each([
  ["top/game/kept", [], "top/game/kept/x/a.case"],
  ["top/game", [], "top/game/x/a.case"],
  ["top/kept", ["top/.git", "top/game/package.json"], "top/kept/game/cases/x/a.case"],
  ["top/kept", ["top/game/.git"], "top/kept/x/a.case"],
  ["top/game/tests/kept", ["top/game/package.json"], "top/game/tests/kept/x/a.case"],
  ["far/kept", ["top/.git", "top/game/package.json", "far/kept/x/a.case"], "far/kept/x/a.case"],
  ["top/game/kept", ["top/game/cases/a.case.yaml", "top/game/kept/a.case"], "top/game/kept/x/a.case"],
])("--evidence %s with %j gives %s from everywhere", (given, names, expected) => {
  expect(foldersFrom(projectOf(names), EVERYWHERE, given)).toEqual([expected]);
});

test("--evidence as 0.2.0 filled it from a subfolder is found from there", () => {
  const project = projectOf(["top/.git", "top/kept/a.case"]);
  expect(foldersFrom(project, ["top/game/cases/x"], "top/kept")).toEqual(["top/kept/a.case"]);
});

test("two copies of a case's evidence are refused", () => {
  const project = projectOf(["top/game/evidence/x/a.case", "top/game/cases/x/evidence/a.case"]);
  expect(() => runsFolder(undefined, { path: project.path(CASE) })).toThrow(/has evidence in .* and .*Keep one/);
});

test("another emulator's evidence is found with none of ours, and otherwise goes beside ours", () => {
  for (const kept of ["a.case@mame", "a.case"]) {
    const project = projectOf(["top/.git", `top/game/cases/x/evidence/${kept}`, "top/game/cases/x/package.json"]);
    expect(runsFolder(undefined, { path: project.path(CASE), emulator: "mame" })).toBe(
      project.path("top/game/cases/x/evidence/a.case@mame"),
    );
  }
});

test("a case has the same evidence through a linked folder", () => {
  const project = projectOf(["top/game/.git"]);
  symlinkSync(project.path("top/game/cases/x"), project.path("top/game/link"), "junction");
  expect(foldersFrom(project, EVERYWHERE, undefined, "top/game/link/a.case.yaml")).toEqual([
    "top/game/evidence/x/a.case",
  ]);
  expect(() => refuseSharedFolders(undefined, [project.path("top/game/link/a.case.yaml")])).not.toThrow();
});

test("two cases cannot share a folder, from wherever one is run", () => {
  const project = projectOf(["top/game/.git", "top/game/x/a.case.yaml"]);
  for (const folder of EVERYWHERE) {
    from(project, folder);
    expect(() => refuseSharedFolders(undefined, [project.path(CASE)])).toThrow("one folder. Rename one");
  }
});

test("evidence with no case is found below the folder that is searched, in whichever project", () => {
  const orphans = ["top/game/evidence/x/gone.case", "top/game/evidence/y/gone.case", "top/old/evidence/gone.case"];
  const project = projectOf([...orphans, "top/game/evidence/x/a.case", "top/old/package.json"]);
  const below = (folder) =>
    orphanedFolders(undefined, [project.path(folder)], [project.path(CASE)]).map((each) =>
      pathInside(project.folder, each),
    );
  expect(["top", "top/game", "top/game/cases/x"].map(below)).toEqual([
    orphans,
    orphans.slice(0, 2),
    orphans.slice(0, 1),
  ]);
});

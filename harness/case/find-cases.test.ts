import { chmodSync, symlinkSync } from "node:fs";
import { relative } from "node:path";
import { convertPathToPattern } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { Project } from "../../tests/support/project.ts";
import { findCases } from "./find-cases.ts";

const NOBODY = 65534;

/** Permissions do not stop root. */
function unprivileged(work) {
  if (process.geteuid() !== 0) return work();
  process.seteuid(NOBODY);
  try {
    return work();
  } finally {
    process.seteuid(0);
  }
}

describe.skipIf(process.platform === "win32").each([
  ["a folder", (folder) => folder],
  ["a glob", (folder) => `${convertPathToPattern(folder)}/**/*.case.yaml`],
])("searching %s", (_, pathFor) => {
  const found = ({ folder }) => findCases([pathFor(folder)]).map((path) => relative(folder, path));

  test("refuses a folder that it cannot read, unless it would not look there", () => {
    const project = new Project({ "a.case.yaml": "", "shut/b.case.yaml": "", ".hidden/x": "", "node_modules/x": "" });
    const setMode = (names, mode) => names.map((name) => chmodSync(project.path(name), mode));
    setMode(["."], 0o755);
    try {
      setMode([".hidden", "node_modules"], 0);
      expect(unprivileged(() => found(project))).toEqual(["a.case.yaml", "shut/b.case.yaml"]);
      setMode(["shut"], 0);
      expect(() => unprivileged(() => found(project))).toThrow(/shut cannot be searched: EACCES/);
    } finally {
      setMode([".hidden", "node_modules", "shut"], 0o755);
    }
  });

  test("finds a dangling link that is named as a case, so that it fails to load", () => {
    const project = new Project({ "b.case.yaml": "" });
    for (const name of ["a.case.yaml", "other"]) symlinkSync("nowhere", project.path(name));
    expect(found(project)).toEqual(["a.case.yaml", "b.case.yaml"]);
    expect(project.test()).toMatchObject({ status: "error", problems: [expect.stringContaining("no such file")] });
  });

  test("finds a case once, by its own path, however folders are linked", () => {
    const project = new Project({ "m/a.case.yaml": "", "n/b.case.yaml": "" });
    const outside = new Project({ "c.case.yaml": "" }).folder;
    const links = { a: "m", z: "m", "m/up": "..", "m/n": "../n", "n/m": "../m", x: outside, y: outside };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, project.path(name));
    expect(found(project)).toEqual(["m/a.case.yaml", "n/b.case.yaml", "x/c.case.yaml"]);
  });

  test("takes a linked file for a case of its own, since its program is the one beside it", () => {
    const project = new Project({ "m/a.case.yaml": "", "n/a.bas": "" });
    symlinkSync("../m/a.case.yaml", project.path("n/a.case.yaml"));
    expect(found(project)).toEqual(["m/a.case.yaml", "n/a.case.yaml"]);
  });
});

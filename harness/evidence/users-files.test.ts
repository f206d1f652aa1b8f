/** An update removes only what an update wrote. */

import { existsSync, lstatSync, mkdirSync, readlinkSync, renameSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { projectWith } from "../../tests/support/project.ts";

const withPicture = (files) =>
  projectWith(
    '10 PRINT "HI"',
    'load: instant\nsteps: [screen: HI, screenshot: p]\nvariants: { v: { edit: { from: PRINT, to: "PRINT INK 1;" } } }',
    files,
  );

test("a folder of the user's that has the case's name keeps its files, and the evidence verifies", () => {
  const project = withPicture({ "a.case/a.bas": "mine", "a.case/.gitattributes": "* -text" });
  const options = { evidence: project.folder };
  expect(project.test({ ...options, update: true })).toMatchObject({ status: "passed", removed: [] });
  expect(["a.case/a.bas", "a.case/.gitattributes"].map((name) => project.read(name))).toEqual(["mine", "* -text"]);
  expect(project.verify(options).status).toBe("passed");
});

test("a run or a picture that has gone takes only its own files with it", () => {
  const project = withPicture();
  project.test({ update: true });
  const record = project.read("evidence/a.case/base/record.json");
  const own = {
    ".gitattributes": "* -text",
    "base/sketch.png": "a",
    "variant-v/notes.txt": "b",
    "control-mine/record.json": "{}",
    "backup/record.json": record,
    "backup/p.png": "c",
  };
  for (const [name, text] of Object.entries(own)) project.write(`evidence/a.case/${name}`, text);
  mkdirSync(project.path("evidence/a.case/empty"));
  project.edit("a.case.yaml", /p\]\n.*/, "q]");
  expect(project.test({ update: true }).removed).toEqual(["base/p.png", "variant-v/p.png", "variant-v/record.json"]);
  expect(Object.keys(own).map((name) => project.read(`evidence/a.case/${name}`))).toEqual(Object.values(own));
  const isThere = (name) => existsSync(project.path(`evidence/a.case/${name}`));
  expect(["empty", "base/q.png", "base/p.png", "variant-v/p.png"].map(isThere)).toEqual([true, true, false, false]);
});

test.skipIf(process.platform === "win32")("links stay links", () => {
  const project = withPicture();
  project.test({ update: true });
  renameSync(project.path("evidence/a.case"), project.path("store"));
  symlinkSync("../store", project.path("evidence/a.case"));
  symlinkSync("nowhere", project.path("store/link"));
  project.edit("a.case.yaml", /\nvariants.*/, "");
  project.test({ update: true });
  expect(lstatSync(project.path("evidence/a.case")).isSymbolicLink()).toBe(true);
  expect([readlinkSync(project.path("store/link")), existsSync(project.path("store/variant-v"))]).toEqual([
    "nowhere",
    false,
  ]);
});

test("a file that is in the way stops the update, and is kept", () => {
  const project = withPicture({ "evidence/a.case/base": "mine" });
  expect(project.test({ update: true }).problems).toEqual([expect.stringContaining("is as it was")]);
  expect(project.read("evidence/a.case/base")).toBe("mine");
});

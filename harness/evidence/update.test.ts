import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { expect, test } from "vitest";
import { Project, REPOSITORY } from "../../tests/support/project.ts";
import { tidyEvidence } from "./drafts.ts";
import { filesIn, readableFolder } from "./folders.ts";
import { updateEvidence } from "./update.ts";

const RECORD = fs.readFileSync(
  `${REPOSITORY}tests/released/0.1.0/spectrum/deadline/live.case/base/record.json`,
  "utf8",
);
const OLD = { "base/record.json": "old", "base/same.png": "same", "variant-gone/record.json": RECORD };
const NEW = { "base/record.json": "new", "base/same.png": "same", "variant-more/record.json": "new" };
const NEEDS_SPACE = ["mkdirSync", "mkdtempSync", "writeFileSync", "linkSync", "copyFileSync"];

/** Updates OLD to NEW, with the given calls failing from the nth on. Gives nothing if there were not so many. */
function interrupted(calls, nth) {
  const project = new Project(
    Object.fromEntries(Object.entries(OLD).map(([name, text]) => [`e/a.case/${name}`, text])),
  );
  const real = { ...fs };
  let count = 0;
  for (const call of calls) {
    fs[call] = (...given) => {
      if (count++ < nth) return real[call](...given);
      if (call === "writeFileSync") real[call](given[0], "");
      throw Object.assign(new Error("ENOSPC: no space left on device"), { syscall: call });
    };
  }
  syncBuiltinESMExports();
  try {
    updateEvidence(project.path("e/a.case"), new Map(Object.entries(NEW)));
  } catch (error) {
    return { project, error };
  } finally {
    for (const call of calls) fs[call] = real[call];
    syncBuiltinESMExports();
  }
}

function evidenceOf(project) {
  const folder = readableFolder(project.path("e/a.case"));
  return Object.fromEntries(filesIn(folder).map((name) => [name, fs.readFileSync(`${folder}/${name}`, "utf8")]));
}

function* everyInterruption(calls) {
  for (let nth = 0, each = interrupted(calls, 0); each; each = interrupted(calls, ++nth)) yield each;
}

test("wherever the disk fills, the old evidence is whole and no draft is left", () => {
  const all = [...everyInterruption(NEEDS_SPACE)];
  expect(all.length).toBeGreaterThan(6);
  for (const { project, error } of all) {
    expect(error.message).toMatch(/a\.case could not be updated, and is as it was: ENOSPC/);
    expect([evidenceOf(project), fs.readdirSync(project.path("e"))]).toEqual([OLD, ["a.case"]]);
  }
});

// A process that is killed makes no further change, its own clearing up included.
test("wherever an update is killed, the evidence is all old or all new, and the next update clears up", () => {
  const leftBehind = new Set();
  for (const { project } of everyInterruption([...NEEDS_SPACE, "renameSync", "rmSync"])) {
    const evidence = evidenceOf(project);
    expect([OLD, NEW]).toContainEqual(evidence);
    leftBehind.add(
      fs
        .readdirSync(project.path("e"))
        .join()
        .replace(/-\d+-\w+/, ""),
    );
    tidyEvidence(project.path("e"));
    expect([evidenceOf(project), fs.readdirSync(project.path("e"))]).toEqual([evidence, ["a.case"]]);
  }
  expect([...leftBehind]).toContain(".a.case.draft,.a.case.previous");
});

test("clearing up leaves alone a draft that another process is writing, and the user's own folders", () => {
  const live = `.a.case.draft-${process.ppid}-abcdef`;
  const [kept, dead] = [
    [live, ".a.case.notes"],
    [".gone.case.draftAbc123", ".b.case.draft-4194999-abcdef"],
  ];
  const project = new Project(Object.fromEntries([...kept, ...dead].map((name) => [`e/deep/${name}/file`, ""])));
  tidyEvidence(project.path("e"));
  expect(fs.readdirSync(project.path("e/deep"))).toEqual(kept);
  fs.utimesSync(project.path(`e/deep/${live}`), 0, 0);
  tidyEvidence(project.path("e"));
  expect(fs.readdirSync(project.path("e/deep"))).toEqual([".a.case.notes"]);
});

import { once } from "node:events";
import { readdirSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { execa } from "execa";
import { expect, test } from "vitest";
import { Project } from "./support/project.ts";

const built = (name) => JSON.stringify(new URL(`../dist/harness/evidence/${name}.js`, import.meta.url));

/** Starts once all three are ready, and then changes the evidence over and over. */
const racer = (project, name) => `(async () => {
  const [{ updateEvidence }, { tidyEvidence }] = [await import(${built("update")}), await import(${built("drafts")})];
  const [fs, top] = [require("node:fs"), ${JSON.stringify(project.folder)}];
  fs.writeFileSync(top + "/ready/${name}", "");
  while (fs.readdirSync(top + "/ready").length < 4) await new Promise((resolve) => setTimeout(resolve, 5));
  for (let round = 0; round < 30; round++) {
    tidyEvidence(top + "/e");
    updateEvidence(top + "/e/a.case", new Map(["base", "variant-v"].map((run) => [run + "/record.json", "${name}" + round])));
  }
})()`;

test.each([
  ["processes", (code) => execa(process.execPath, ["--eval", code])],
  ["threads", (code) => once(new Worker(code, { eval: true, execArgv: [] }), "exit")],
])("updates in several %s take turns, and the last one's evidence is whole", async (_, start) => {
  const project = new Project({ "ready/go": "", "e/a.case/notes.txt": "mine" });
  await Promise.all(["a", "b", "c"].map((name) => start(racer(project, name))));
  const last = project.read("e/a.case/base/record.json");
  expect(last).toMatch(/^[abc]29$/);
  expect([project.read("e/a.case/variant-v/record.json"), project.read("e/a.case/notes.txt")]).toEqual([last, "mine"]);
  expect(readdirSync(project.path("e"))).toEqual(["a.case"]);
});

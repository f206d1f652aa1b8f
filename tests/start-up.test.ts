/** What makes a short command quick must not change what it does. */

import { cpSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cachePath } from "../harness/base/cache.ts";
import { needsWorker } from "../harness/run/this-thread.ts";
import { projectWith } from "./support/project.ts";

const HELLO = '10 PRINT "HI"';

test("compiled code is kept, and made again if it is damaged", async () => {
  const project = projectWith(HELLO, "load: instant\nsteps: [screen: HI]");
  cpSync(cachePath("firmware", "spectrum-48k.rom"), project.path("cache/firmware/spectrum-48k.rom"));
  const exitCode = async () => (await project.command(["test"], { PEEKPROOF_CACHE: project.path("cache") })).exitCode;
  expect(await exitCode()).toBe(0);
  const kept = readdirSync(project.path("cache/code")).map((name) => `cache/code/${name}`);
  expect(kept.length).toBeGreaterThan(5);

  const damaged = kept.map((name) => readFileSync(project.path(name)).fill(0xff, 100, 200));
  for (const [index, name] of kept.entries()) project.write(name, damaged[index]);
  expect(await exitCode()).toBe(0);
  expect(kept.filter((name, index) => readFileSync(project.path(name)).equals(damaged[index]))).toEqual([]);
});

test.each([
  ["oracle: o.ts", true],
  ['"\\x6fracle": o.ts', true],
  ['? "ora\\\n  cle"\n: o.ts', true],
  ['steps: [type: "RUN\\n"]', false],
])("a lone case with %j needs a worker: %s", (yaml, needed) => {
  expect(needsWorker(projectWith(HELLO, yaml).path("a.case.yaml"))).toBe(needed);
});

test.each([
  [490, 0, "1 passed"],
  [3000, 2, "past the limit of 500 operators deep"],
])("the smaller stack of the command's own thread does not decide a sum of %i terms", async (terms, code, text) => {
  const project = projectWith(HELLO, `steps: [expect: peek(0)${" + 0".repeat(terms)} == 243]`);
  const { exitCode, stdout } = await project.command(["test"]);
  expect([exitCode, stdout]).toEqual([code, expect.stringContaining(text)]);
});

import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { Project } from "../../tests/support/project.ts";
import { Snapshots } from "./boot-cache.ts";

const LIMITS = { diskBytes: 300, processBytes: 200 };
/** Each is as a new process would have it. */
const cacheIn = (project, cores = 1) => new Snapshots(project.path("kept"), () => Uint8Array.of(cores), LIMITS);
const maker = () => vi.fn(() => new Uint8Array(100).fill(7));
const files = (project) => readdirSync(project.path("kept")).map((name) => `kept/${name}`);

test("a snapshot is made once for its key and cores, and a caller cannot spoil it", () => {
  const project = new Project();
  const make = maker();
  const cache = new Snapshots(project.path("kept"));
  cache.remember(["ab", "c"], make).fill(0);
  const again = [cache, new Snapshots(project.path("kept"))].map((each) => each.remember(["ab", "c"], make));
  expect([again, make.mock.calls.length]).toEqual([[maker()(), maker()()], 1]);
  cache.remember(["a", "bc"], make);
  cache.remember(["ab", Buffer.from("c")], make);
  cacheIn(project).remember(["ab", "c"], make);
  expect(make).toHaveBeenCalledTimes(4);
});

test.each([
  ["cut short", (bytes) => bytes.subarray(0, 50)],
  ["empty", () => ""],
  ["changed", (bytes) => bytes.fill(8, 99, 100)],
])("a file that is %s is made again, and then serves", (_, damage) => {
  const project = new Project();
  const make = maker();
  cacheIn(project).remember(["a"], make);
  const [file] = files(project);
  project.write(file, damage(readFileSync(project.path(file))));
  expect(cacheIn(project).remember(["a"], make)).toEqual(maker()());
  cacheIn(project).remember(["a"], make);
  expect(make).toHaveBeenCalledTimes(2);
});

test("when the cache is full, what was used longest ago goes", () => {
  const project = new Project();
  const make = maker();
  for (const key of ["a", "b"]) cacheIn(project).remember([key], make);
  for (const file of files(project)) utimesSync(project.path(file), 0, 0);
  for (const key of ["a", "c", "a", "c"]) cacheIn(project).remember([key], make);
  expect([make.mock.calls.length, files(project).length]).toEqual([3, 2]);
});

test("a cache that cannot be written still serves its own process, within its limit", () => {
  const cache = cacheIn(new Project({ kept: "a file where the folder should be" }));
  const make = maker();
  for (const key of ["a", "b", "a", "c", "a"]) cache.remember([key], make);
  expect(make).toHaveBeenCalledTimes(3);
  cache.remember(["b"], make);
  expect(make).toHaveBeenCalledTimes(4);
});

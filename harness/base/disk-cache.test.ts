import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Project } from "../../tests/support/project.ts";
import { DiskCache } from "./disk-cache.ts";

test("an entry under another's name is not used", () => {
  const project = new Project();
  const cache = new DiskCache(project.folder, 1000);
  cache.keep("a", Uint8Array.of(1));
  project.write("b", readFileSync(project.path("a")));
  expect([[...cache.find("a")], cache.find("b")]).toEqual([[1], undefined]);
});

test("an entry that is past the limit by itself is not kept, and pushes nothing out", () => {
  const { folder } = new Project();
  const cache = new DiskCache(folder, 100);
  cache.keep("fits", new Uint8Array(68));
  cache.keep("large", new Uint8Array(69));
  expect(readdirSync(folder)).toEqual(["fits"]);
});

test("the number of files is bounded too", () => {
  const { folder } = new Project(Object.fromEntries(Array.from({ length: 4100 }, (_, name) => [name, ""])));
  new DiskCache(folder, 2 ** 26).keep("a", Uint8Array.of(1));
  expect(readdirSync(folder)).toHaveLength(4096);
});

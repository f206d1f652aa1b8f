import { expect, test } from "vitest";
import { Project } from "../../tests/support/project.ts";

test("an overlaid executable that the firmware does not load is not blamed on memory", () => {
  const root = [0x3f3, 0, 2, 0, 0, 1, 0x3e9, 1, 0x70074e75, 0x3f2];
  const table = [0x3f5, 10, 2, ...Array(10).fill(0)];
  const overlay = [0x3f3, 0, 2, 1, 1, 1, 0x3e9, 1, 0x4e754e75, 0x3f2, 0x3f6];
  const file = Buffer.from(Uint32Array.from([...root, ...table, ...overlay]).buffer).swap32();
  const project = new Project({ "a.exe": file, "a.case.yaml": "program: a.exe\nsteps: [{ exits: 7 }]" });
  expect(JSON.stringify(project.test())).toContain("AmigaDOS did not load it: it has overlays");
}, 60_000);

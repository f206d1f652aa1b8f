import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { describe, expect, onTestFinished, test } from "vitest";
import { packageProgram } from "../../machines/amiga/build.ts";
import { modelNamed } from "../../machines/registry.ts";
import { Project } from "../../tests/support/project.ts";
import { machineState, tap, z80 } from "../../tests/support/spectrum-media.ts";
import { onEachRead } from "../base/files.ts";
import { defaultModel, programFileOf } from "./files.ts";

const LISTING = '10 PRINT "HELLO"\n';
const TAP = tap(LISTING);
const P = modelNamed("zx81-16k").files.package([{ name: "a.bas", content: LISTING }], "a", ".p");
const [EXE, ADF] = [".exe", ".adf"].map((end) => packageProgram([{ name: "a.s", content: " rts" }], "a", end));
const CLUTTER = {
  "readme.txt": "10 reasons to play",
  README: "Hello",
  "SETUP.EXE": "MZ",
  "scans/inlay.jpg": "JFIF",
  "title.scr": new Uint8Array(6912),
  "__MACOSX/._game.tap": "resource fork",
  "empty/": "",
};

const zip = (files, level = 6) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes)])), { level });

function opened(name, content, machine) {
  const model = machine ? modelNamed(machine) : defaultModel({ name, content });
  const file = programFileOf(model, { name, content });
  return [model.name, file.name, Buffer.from(file.content).toString("latin1")];
}

const text = (bytes) => Buffer.from(bytes).toString("latin1");

describe("the one program in an archive picks its machine", () => {
  describe.each([
    ["GAME.TAP", TAP, "spectrum-48k"],
    ["game.z80", z80(machineState({ paging: 0 }), 3), "spectrum-128k"],
    ["game.bas", LISTING, "spectrum-48k"],
    ["game.p", P, "zx81-16k"],
    ["game.adf", ADF, "amiga-500"],
    ["game", EXE, "amiga-500"],
  ])("%s", (name, bytes, machine) => {
    test.each([0, 6])("in a zip at level %i, among other files", (level) => {
      const archive = zip({ ...CLUTTER, [`dir/${name}`]: bytes }, level);
      expect(opened("a.ZIP", archive)).toEqual([machine, `a.ZIP/dir/${name}`, text(bytes)]);
    });

    test("gzipped", () => {
      expect(opened(`${name}.gz`, gzipSync(bytes))).toEqual([machine, `${name}.gz/${name}`, text(bytes)]);
    });
  });

  test("a gzip file may keep the name that its own lacks", () => {
    const packed = gzipSync(P);
    const named = Buffer.concat([packed.subarray(0, 10).with(3, 8), Buffer.from("maze.p\0"), packed.subarray(10)]);
    expect(opened("download.gz", named)).toEqual(["zx81-16k", "download.gz/maze.p", text(P)]);
  });

  test.each(["disk.gz", "disk.adz", "disk.adf.gz"])("%s builds to the plain disk", (name) => {
    const source = { name, content: gzipSync(ADF) };
    const model = defaultModel(source);
    expect(Buffer.compare(model.build([programFileOf(model, source)]).image, ADF)).toBe(0);
  });

  test("a screen counts if it is the only file", () => {
    expect(opened("a.zip", zip({ "a.scr": CLUTTER["title.scr"] }))[1]).toBe("a.zip/a.scr");
  });
});

describe("of several programs", () => {
  const archive = zip({ "a.tap": TAP, "zx81/b.p": P, ...CLUTTER });

  test("none is guessed", () => {
    expect(() => opened("games.zip", archive)).toThrow(
      "games.zip holds 2 programs: a.tap, zx81/b.p. To choose one, name it as in games.zip/a.tap.",
    );
  });

  test("a path or a machine chooses", () => {
    const wanted = ["zx81-16k", "games.zip/zx81/b.p", text(P)];
    expect(opened("games.zip/zx81/b.p", archive)).toEqual(wanted);
    expect(opened("games.zip", archive, "zx81-16k")).toEqual(wanted);
    expect(() => opened("games.zip/c.tap", archive)).toThrow("games.zip has no file c.tap. It has: a.tap, zx81/b.p");
  });
});

describe("an archive is refused", () => {
  const stored = Buffer.from(zip({ "a.tap": TAP }, 0));
  const listed = (bytes, offset, long) => {
    const copy = Buffer.from(bytes);
    copy.writeUInt32LE(long, copy.lastIndexOf("PK\x01\x02") + offset);
    return copy;
  };
  test.each([
    ["a.zip", zip({ "readme.txt": "", "a.trd": "" }), "no file that is plainly a program. It has: readme.txt, a.trd"],
    ["a.zip", stored.subarray(0, -30), "a.zip: this is not a whole zip archive"],
    ["a.zip", stored.with(40, 1), "a.zip: a.tap fails its checksum"],
    ["a.zip", listed(stored, 8, 1), "a.tap needs a password"],
    ["a.zip", listed(stored, 8, 6 << 16), "a.tap is packed by method 6"],
    ["a.zip", listed(stored, 24, 2 ** 25 + 1), "past the limit of 32 MiB"],
    ["a.zip", listed(zip({ "a.tap": new Uint8Array(99999) }), 24, 10), "fails its checksum"],
    ["a.zip", zip({ "a.bas": "#".repeat(2 ** 22 + 1) }), "a.zip/a.bas: the file is past the limit of 4 MiB"],
    ["a.tap.gz", gzipSync(new Uint8Array(2 ** 25 + 1)), "a.tap.gz: the gzip data unpacks past the limit of 32 MiB"],
    ["a.tap.gz", gzipSync(TAP).with(-6, 0), "fails its checksum"],
  ])("%s (%#)", (name, bytes, message) => expect(() => opened(name, bytes)).toThrow(message));
});

describe("in a case", () => {
  const outcomes = (files, yaml) => {
    const project = new Project({ ...files, "a.case.yaml": `${yaml}\nsteps: [{ screen: HELLO, id: greets }]` });
    const { status, problems } = project.test();
    return [status, ...problems];
  };

  test.each([
    ["g.zip", "g.zip"],
    ["g.zip", "g.zip/g.bas"],
    ["g.zip/g.bas", "g.bas"],
  ])("the listing of %s can be edited as %s", (program, file) => {
    const yaml = `program: ${program}\ncontrols: { c: { edit: { file: ${file}, from: HELLO, to: BYE }, fails: { step: greets } } }`;
    expect(outcomes({ "g.zip": zip({ "g.bas": LISTING }) }, yaml)).toEqual(["passed"]);
  });

  test("a folder may be called .zip", () => {
    expect(outcomes({ "g.zip/g.tap": TAP }, "program: g.zip/g.tap")).toEqual(["passed"]);
  });

  test("a build may make the archive", () => {
    const build = `build: [${JSON.stringify(process.execPath)}, -e, 'fs.copyFileSync("made", "g.zip")']`;
    const made = zip({ "g.tap": TAP, "other.p": P });
    expect(outcomes({ made }, `${build}\nprogram: g.zip/g.tap`)).toEqual(["passed"]);
  });

  test("it is the archive that is read, and so watched", () => {
    const read = [];
    onEachRead((path) => read.push(path));
    onTestFinished(() => onEachRead(() => {}));
    outcomes({ "g.zip": zip({ "g.tap": TAP }) }, "program: g.zip/g.tap");
    expect(new Set(read.filter((path) => path.includes("g.zip")).map((path) => path.slice(-5)))).toEqual(
      new Set(["g.zip"]),
    );
  });
});

test("init writes its case beside an archive, and coverage counts a listing inside one", async () => {
  const project = new Project({ "games.zip": zip({ "a.bas": `${LISTING}20 GO TO 20`, "b.bas": LISTING }) });
  expect((await project.command(["init", "games.zip/a.bas"])).exitCode).toBe(0);
  expect(project.read("a.case.yaml")).toContain("games.zip/a.bas");
  expect((await project.command(["test", "--coverage"])).stdout).toMatch(/games.zip\/a.bas +2\/2/);
});

import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { Project } from "../../tests/support/project.ts";
import { readPng } from "../base/png.ts";
import { programFileOf } from "./files.ts";
import { fittedModel } from "./machine-choice.ts";

const LFS = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 12\n`;
const Z80 = "        org 32768\nstart:  ld a,2\n        out (254),a\n        ret\n";

function built(name, bytes, machine) {
  const source = { name, content: Buffer.from(bytes, "latin1") };
  const model = fittedModel(source, { machine });
  return model.build([programFileOf(model, source)]);
}

describe("a wrong file is named for what it is", () => {
  test.each(["a.tap", "a.bas", "a.p", "a.adf", "a.adf.gz", "a.zip", "a.exe", "a.bin"])(
    "a Git LFS pointer as %s",
    (name) => {
      expect(() => built(name, LFS)).toThrow("this is a Git LFS pointer, not the file itself. Run git lfs pull.");
    },
  );

  test.each([["a.asm"], ["a.s"], ["a.z80"], ["a.a80"], ["a.asm", "spectrum-48k"]])(
    "Z80 source as %s %s",
    (name, machine) => {
      expect(() => built(name, Z80, machine)).toThrow(/^a\.\w+: this is Z80 source.*`build: /);
    },
  );

  test.each([
    ["a.tap", zipSync({ "a.tap": new Uint8Array(9) }), "a.tap: this is a zip archive. Give it the extension .zip"],
    ["a.tzx", "\n<!DOCTYPE html>\n<html>", "a web page"],
    ["a.lha", "\x20\x00-lh5-", "an LHA archive"],
    ["a.bb2", "\x80\x01 .ship\0  x.w\0", "a.bb2: this is tokenised Blitz"],
    ["a.bas", "REM demo\nDIM x AS UBYTE\nx=1", "a.bas:2 has `DIM x AS UBYTE`, so it looks like Boriel's"],
    ["a.bas", "10 IF 1 THEN\n20 PRINT 1\n30 END IF", "a.bas:3 has `END IF`, so it looks like Boriel's"],
  ])("%s (%#)", (name, bytes, message) => expect(() => built(name, bytes)).toThrow(message));

  test("a 68000 source with a slip, or with Z80 code that it skips, is not called Z80", () => {
    expect(() => built("a.s", " call Open\n rts")).toThrow("a.s:1: call is not a 68000 instruction");
    expect(built("a.s", ` if 0\n${Z80} endc\n nop`).image).toEqual(built("a.s", " nop").image);
  });

  test.each([
    ["", "it is empty."],
    [LFS, "it is a Git LFS pointer"],
    ["GIF89a", "it is not a PNG."],
    ["\x89PNG\r\n\x1a\n\0\0", "it is truncated."],
  ])("a picture (%#)", (bytes, cause) => {
    const project = new Project({ "a.png": Buffer.from(bytes, "latin1") });
    expect(() => readPng(project.path("a.png"))).toThrow(`a.png cannot be read as a picture: ${cause}`);
  });
});

describe.each([
  ["a.bas", "10 PRINT 1"],
  ["a.b81", "10 PRINT 1"],
  ["a.s", " rts"],
  ["a.bb2", "NPrint 1"],
])("Ctrl-Z in %s", (name, listing) => {
  test.each(["\x1a", "\r\n\x1a", "\r\n\x1a\x1a\x1a\0\0", "\n\x1a\n"])("ends the file: %j", (ending) => {
    expect(built(name, listing + ending).image).toEqual(built(name, listing).image);
  });

  test("drops no text after it", () => {
    expect(() => built(name, `${listing}\n\x1a\n${listing.replace("10", "20")}`)).toThrow(`${name}:2`);
  });
});

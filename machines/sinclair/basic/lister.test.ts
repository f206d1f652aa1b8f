import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Project, REPOSITORY } from "../../../tests/support/project.ts";
import { programTap } from "../../spectrum/media/tap.ts";
import { spectrum48k } from "../../spectrum/model.ts";
import { saveProgram } from "../../zx81/media.ts";
import { zx81With16k } from "../../zx81/model.ts";
import { programBytes } from "./listing.ts";

const SPECTRUM = { model: spectrum48k, extension: ".tap", newline: 0x0d };
const ZX81 = { model: zx81With16k, extension: ".p", newline: 0x76 };

const saved = ({ model, extension }, content, options) =>
  model.files.package([{ name: "a.bas", content }], "title", extension, options);
const listed = ({ model, extension }, bytes) => model.language.list(`a${extension}`, bytes);
const hex = (bytes) => Buffer.from(bytes).toString("hex");

test.each([
  [
    SPECTRUM,
    `# tape name: "demo"
# autostart: 20
  10 DEF FN f(x,a$)=INT (x/2)+LEN a$: LET ink=-1: REM  two  spaces\\{32}
  20 IF a<=0.5\\[8000000000] AND NOT b THEN\\{32}PRINT AT 1,2;"£©\\a▚\\{16}\\{2}""\\\\";{INK 2}RND*PI
  30 FOR i=-1 TO 9 STEP -2: GO SUB 100: OPEN #4,"p"
\\variables[610000050000]
`,
  ],
  [
    ZX81,
    `# dialect: zxtext2p
# autostart: none
   0 REM \\{118}\\{201}%A▒
  10 IF A$<>"\\"%Z" THEN LET B=2**INT (RND*3)
\\variables[6681000000001a47]
`,
  ],
])("a listing in the lister's own style comes back as it was", (machine, text) => {
  expect(listed(machine, saved(machine, text))).toBe(text);
});

test("what no listing could say is kept as bytes, under a comment", () => {
  const program = Buffer.from("00140200fb0d" + "000a0300f1f10d" + "001e0200e20d", "hex");
  expect(listed(SPECTRUM, programTap("odd", program, 20))).toBe(
    '# tape name: "odd"\n  20 CLS\n# 10 LET LET\n\\[000a0300f1f10d]\n  30 STOP\n',
  );
});

describe.each([
  ["spectrum/blocks/blocks.bas", SPECTRUM, (program) => programTap("t", program)],
  ["zx81/rooms/rooms.bas", ZX81, (program) => saveProgram(program, 0x4000)],
])("%s", (file, machine, save) => {
  const { lines } = machine.model.build([{ name: file, content: readFileSync(`${REPOSITORY}cases/${file}`, "utf8") }]);

  test("lists as text alone", () => {
    const original = save(programBytes(lines));
    const listing = listed(machine, original);
    expect(listing).not.toContain("\\[");
    expect(hex(saved(machine, listing))).toBe(hex(original));
  });

  test("with any bytes changed, lists to what builds to the same file", () => {
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 6 });
    const property = fc.property(fc.subarray([...lines], { minLength: 1, maxLength: 4 }), damage, (some, changes) => {
      const program = programBytes(some);
      for (const [at, byte] of changes) program[at % program.length] = byte;
      const original = save(program);
      expect(hex(saved(machine, listed(machine, original)))).toBe(hex(original));
    });
    fc.assert(property, { seed: 1, numRuns: 150 * Number(process.env.PROPERTY_SCALE ?? 1) });
  });
});

test("the autostart line of a case or a command replaces the listing's", () => {
  const text = "# autostart: 10\nCLS\n@go: STOP";
  for (const machine of [SPECTRUM, ZX81])
    expect(listed(machine, saved(machine, text, { autostart: "go" }))).toContain("# autostart: 12\n");
});

describe.skipIf(spawnSync("zmakebas", ["-h"]).error)("beside zmakebas", () => {
  const EXAMPLES = "/usr/share/doc/zmakebas/examples";
  const theirs = (text, ...flags) => {
    const project = new Project({ "a.bas": text });
    execFileSync("zmakebas", [...flags, "-n", "title", "-o", project.path("a.tap"), project.path("a.bas")]);
    return new Uint8Array(readFileSync(project.path("a.tap")));
  };

  test("labels, escapes, continued lines and an autostart label give the same tape", () => {
    const text = `# note
randomise
@top-1: print "\\a\\U\\*\`\\:.\\ '\\{65}\\{0x10}\\{2}\\\\\\@ @on: ";\\
   bin 101;bin 0x1f;65536;1e3
@on:
if a<>1 then gosub @top-1: goto @on
rem print @on`;
    expect(hex(saved(SPECTRUM, text, { autostart: "@on" }))).toBe(hex(theirs(text, "-l", "-a", "@on")));
  });

  test.skipIf(!existsSync(EXAMPLES)).each([["demo.bas"], ["demolbl.bas", "-l"]])("its own %s", (name, ...flags) => {
    const text = readFileSync(`${EXAMPLES}/${name}`, "utf8").replaceAll("is48", "small");
    const spaceless = (tape) =>
      listed(SPECTRUM, tape).replace(/"[^"]*"|REM.*|( )/g, (all, space) => (space ? "" : all));
    expect(spaceless(saved(SPECTRUM, text))).toBe(spaceless(theirs(text, ...flags, "-a", "10")));
  });

  test("it differs from the ROM in rounding, in spaces, in DEF FN, and in keywords and digits inside names", () => {
    const text = "10 LET a = 0.5";
    expect(listed(SPECTRUM, theirs(text))).toContain("LET a=0.5\\[8000000000]");
    expect(listed(SPECTRUM, saved(SPECTRUM, text))).toContain("LET a = 0.5\n");
    expect(hex(theirs("10 DEF FN f(x)=x"))).toContain("ce662878293d78");
    expect(hex(theirs("10 PRINT ab12"))).toContain("616231320e");
    expect(listed(SPECTRUM, theirs("10 LET ink=1"))).toContain("# 10 LET INK");
  });
});

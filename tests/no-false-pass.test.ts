/** Cases that look as if they hold, and must not. */

import { expect, test } from "vitest";
import { bootableDisk } from "../machines/amiga/media/ofs.ts";
import { spectrum48k } from "../machines/spectrum/model.ts";
import { Project, projectWith } from "./support/project.ts";

function findingOf(name, listing, steps) {
  const { runs, problems } = new Project({
    [name]: listing,
    "a.case.yaml": `program: ${name}\nsteps: ${steps}`,
  }).test();
  return runs[0]?.finding?.message ?? runs[0]?.outcome ?? problems[0];
}

test("a ZX81's text has not gone just because PAUSE makes the picture flicker", () => {
  const steps = "[{ screen: GAME OVER }, { screen: { hides: GAME OVER, within: 60 } }]";
  expect(findingOf("a.b81", '10 PRINT "GAME OVER"\n20 PAUSE 20\n30 GOTO 20', steps)).toContain("GAME OVER");
});

test("a Blitz variable is not 0 before the program has started", () => {
  const steps = "[{ until: { that: vars.lives == 0, within: 20 } }]";
  expect(findingOf("a.asc", "lives.w=3\nIf lives=<3 Then Repeat:VWait:Forever", steps)).toContain("still false");
});

test("keys do not go to the shell after an exit, unless a step expected it", () => {
  const typing = "{ type: Bob }, { screen: { shows: Bob, within: 50 } }";
  expect(findingOf("a.bb2", 'NPrint "Name?"', `[{ wait: 30 }, ${typing}]`)).toContain("had already exited");
  expect(findingOf("a.bb2", 'NPrint "Name?"', `[{ exits: 0 }, ${typing}]`)).toBe("passed");
});

/** A tape that calls machine code as soon as it has loaded. The code writes 1 to 40000, and then does `ending`. */
const selfStarting = (ending) =>
  spectrum48k.package(
    [{ name: "a.bas", content: `1 REM \\{62}\\{1}\\{50}\\{64}\\{156}${ending}\n2 RANDOMIZE USR 23760` }],
    "a",
    ".tap",
  );

test("a tape that starts itself cannot write to protected memory before frame 0", () => {
  const steps = "[{ protect: { at: 40000, length: 1 } }, { wait: 5 }, { expect: peek(40000) == 1 }]";
  expect(findingOf("a.tap", selfStarting("\\{24}\\{254}"), steps)).toContain("wrote to protected memory");
});

test("a crash before frame 0 fails a case that needs no frame", () => {
  const steps = "[{ expect: peek(40000) == 1 }]";
  expect(findingOf("a.tap", selfStarting("\\{243}\\{118}"), steps)).toContain("halted");
});

test("a disk has no return code to expect", () => {
  expect(findingOf("a.adf", bootableDisk("Empty", []), "[{ exits: 0 }]")).toContain("a disk has no return code");
});

test.each(["a.s", "a.bb2"])("%s may have an ISO 8859-1 byte in a comment, but not in a string", (name) => {
  const [ends, text] = name === "a.s" ? [" moveq #0,d0\n rts", ' dc.b "\xa9"'] : ["End", 'Print "\xa9"'];
  const saved = (listing) => findingOf(name, Buffer.from(listing, "latin1"), "[{ exits: 0 }]");
  expect(saved(`; \xa9 1994\n${ends}`)).toBe("passed");
  expect(saved(`${ends}\n${text}`)).toContain("this is not UTF-8 text");
});

test("typing as the first step waits for the program's window", () => {
  const listing = 'WbToScreen 0\nWindow 0,0,12,640,200,$140e,"Quiz",1,0\nn$=Edit$(60)\nMouseWait';
  const steps = `[{ type: "abc\\n" }, { expect: 'vars["n$"] == "abc"' }]`;
  expect(findingOf("a.bb2", listing, steps)).toBe("passed");
});

test("a variant that edits only a listing's comment is not a second program", () => {
  const yaml = "load: instant\nsteps: [report: 0]\nvariants: { v: { edit: { from: speed 1, to: speed 2 } } }";
  const { status, runs } = projectWith("# speed 1\n10 LET s=1", yaml).test();
  expect([status, runs[1].finding.message]).toEqual(["failed", expect.stringContaining("the same, byte for byte")]);
});

import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { COUNTER, OBSERVER, Project } from "../../tests/support/project.ts";
import { build } from "../../tests/support/spectrum.ts";
import { sha256 } from "../base/files.ts";
import { pixelHash } from "../base/pictures.ts";
import { encodePng, readPng } from "../base/png.ts";
import { filesIn } from "../evidence/folders.ts";
import { isSound } from "./results.ts";

const FILES = {
  "a.bas": `${COUNTER}110 IF INKEY$="t" THEN GO TO 200
200 POKE 50004,202
210 IF NOT PEEK 50101 THEN GO TO 210
220 POKE 50101,0: LET x=PEEK 50100: POKE 50000,2*x: POKE 50004,202: IF x<3 THEN GO TO 210
230 STOP
`,
  "o.ts":
    "export const double = ({ x }) => ({ n: 2 * x });\nexport const rule = () => ({ before: { n: 0 }, after: { n: 1 } });\n" +
    "export const state = ({ guest }) => ({ screen: ['N 1'], vars: { n: guest.peek(50000) }, memory: [{ at: 50000, bytes: [1] }] });\n" +
    "export const border = ({ width }) => (x, y) => (y === 0 && x < width ? 0xd7d7d7 : undefined);\n",
  "a.case.yaml": `program: a.bas
oracle: o.ts
${OBSERVER}
table:
  input: { at: 50100, ready: { 1: 1 }, fields: { x: { offset: 0, type: u8 } } }
  expect: double
  rows: [{ x: 1 }, { x: 2 }, { x: 3 }]
steps:
  - sample: before
  - screen: N 0
  - screenshot: before
  - press: { key: SPACE, hold: 10 }
  - sample: after
  - { expect: after.n == before.n + 1 && vars.n == 1 && peek(50000) < 9, id: counts }
  - until: passes > 12
  - always: { that: n == 1 && passes > 0, for: 20 }
  - screenshot: { name: after, oracle: border }
  - check: rule
  - check: state
  - poke: { at: 40000, bytes: [1] }
  - type: t
  - wait: 20
  - table: here
  - report: 9
variants:
  bright: { edit: { from: "AT 0,0", to: "BRIGHT 1;AT 0,0" } }
controls:
  stuck: { edit: { from: "n+(k", to: "n*(k" }, fails: { step: counts } }
  triple: { edit: { from: "2*x", to: "(1+x)*x" }, fails: { rows: [2, 3] } }
`,
};

const STEP = {
  before: 0,
  screen: 1,
  shot: 2,
  press: 3,
  after: 4,
  expect: 5,
  until: 6,
  always: 7,
  lastShot: 8,
  check: 9,
  state: 10,
  poke: 11,
  type: 12,
  wait: 13,
  table: 14,
};
const at = (name) => `evidence/a.case/${name}`;

let retained: Map<string, Buffer> | undefined;
const contents = (project) =>
  new Map(filesIn(project.path("evidence")).map((name) => [name, readFileSync(project.path(`evidence/${name}`))]));

function withEvidence() {
  const project = new Project(FILES);
  if (!retained) {
    expect(project.test({ update: true }).runs.filter((run) => !isSound(run))).toEqual([]);
    retained = contents(project);
  }
  for (const [name, bytes] of retained) project.write(`evidence/${name}`, bytes);
  return project;
}

const record =
  (change, run = "base") =>
  (project) => {
    const data = JSON.parse(project.read(at(`${run}/record.json`)));
    change(data, project);
    project.write(at(`${run}/record.json`), JSON.stringify(data));
  };
const step = (name, change, run) => record((data, project) => change(data.steps[STEP[name]], project), run);
const sample = (name, change, run) => step(name, ({ samples }) => change(samples.at(-1)), run);
const remove = (name) => (project) => rmSync(project.path(at(name)), { recursive: true });
const copy = (from, to) => (project) => cpSync(project.path(at(from)), project.path(at(to)), { recursive: true });
const edit = (name, from, to) => (project) => project.edit(name, from, to);
const set = (object, changes) => Object.assign(object, changes);

function flipPixel(project) {
  const picture = readPng(project.path(at("base/before.png")));
  picture.data[4 * 20_000] ^= 1;
  project.write(at("base/before.png"), encodePng(picture));
  return pixelHash(picture);
}

const complaints = ({ problems, runs }) =>
  [...problems, ...runs.filter(({ outcome }) => outcome === "rejected").map(({ finding }) => finding.message)].join(
    "\n",
  );

test("untouched evidence is accepted, on replay too", () => {
  const project = withEvidence();
  expect(project.verify().runs.map(({ outcome }) => outcome)).toEqual(["passed", "passed", "caught", "caught"]);
  expect(project.verify({ replay: true }).status).toBe("passed");
});

test.each([
  ["a dropped case", remove(""), "there is no evidence"],
  ["a dropped variant", remove("variant-bright"), "has no record"],
  ["a dropped control", remove("control-stuck"), "has no record"],
  ["an extra run", copy("base", "variant-other"), "is no run of this case"],
  ["another run's record", copy("base/record.json", "variant-bright/record.json"), "program.sha256"],
  ["a dropped image", remove("base/after.png"), "after.png: there is no such file"],
  ["an extra image", copy("base/after.png", "base/other.png"), "not part of this run"],
  ["another stage's image", copy("base/after.png", "base/before.png"), "before.png is not the picture in the record"],
  ["another run's image", copy("variant-bright/after.png", "base/after.png"), "after.png is not the picture"],
  [
    "a truncated image",
    (project) => project.write(at("base/after.png"), retained.get("a.case/base/after.png").subarray(0, 99)),
    "cannot be read",
  ],
  ["one flipped pixel", flipPixel, "differs in one pixel"],
  [
    "one flipped pixel with its hash updated",
    step("shot", (shot, project) => set(shot, { pixels: flipPixel(project) })),
    "pixels is",
  ],
  ["a changed picture hash", step("shot", (shot) => set(shot, { pixels: "0".repeat(64) })), "pixels is"],
  [
    "changed display memory",
    record(({ steps }) => {
      for (const { view } of [steps[STEP.lastShot], steps[STEP.state]])
        set(view, { display: view.display.replace("38*768", "30 38*767") });
    }),
    "pixels is",
  ],
  ["text that the display does not show", step("screen", ({ view }) => set(view.text, { 5: "HI" })), "view.text.5"],
  ["a display that is none", step("screen", ({ view }) => set(view, { display: "00" })), "not a Spectrum display"],
  ["a truncated record", (project) => project.write(at("base/record.json"), "{"), "not JSON"],
  ["a later format", record((data) => set(data, { format: 2 })), "Upgrade Peekproof"],
  ["an unknown key", record((data) => set(data, { approved: true })), "malformed"],
  ["a dropped step", record(({ steps }) => steps.splice(STEP.wait, 1)), "the case now has"],
  ["a dropped last step", record(({ steps }) => steps.pop()), "the case now has"],
  ["a dropped sample", step("after", (entry) => delete entry.samples), "never completed"],
  ["a dropped sample of an until", step("until", ({ samples }) => samples.shift()), "samplesKept"],
  ["a dropped sample of an always", step("always", ({ samples }) => samples.splice(1, 1)), "samplesKept"],
  ["an extra sample", step("after", ({ samples }) => samples.push(samples[0])), "samples[1]"],
  ["a field that disagrees with its bytes", sample("after", ({ fields }) => fields.passes++), "fields.passes"],
  [
    "bytes that disagree with their field",
    sample("before", (each) => set(each, { bytes: "0063a55aca" })),
    "fields.passes",
  ],
  [
    "a field and its bytes changed together",
    sample("after", (each) => set(each, { bytes: `02${each.bytes.slice(2)}`, fields: { ...each.fields, n: 2 } })),
    "is false",
  ],
  [
    "a cleared completion marker",
    sample("after", (each) => set(each, { bytes: each.bytes.replace(/ca$/, "00") })),
    "marker is not set",
  ],
  ["a broken guard", sample("after", (each) => set(each, { bytes: each.bytes.replace("a55a", "a55b") })), "guard"],
  ["a short block", sample("after", (each) => set(each, { bytes: "01" })), "not the size"],
  ["a sample from another address", sample("after", (each) => each.at++), "at is 50001"],
  ["a sample moved in time", sample("after", (each) => each.frame++), "cannot have taken"],
  [
    "a sample that cannot be fresh",
    step("after", (entry) => set(entry.samples[0], { frame: entry.from })),
    "cannot have taken",
  ],
  ["a changed variable", sample("expect", ({ reads }) => set(reads, { "vars.n": 2 })), "is false"],
  ["a dropped read", sample("expect", ({ reads }) => delete reads["vars.n"]), "lacks vars.n"],
  [
    "a peek that the sample of the same frame contradicts",
    sample("expect", ({ reads }) => set(reads, { "peek(50000)": 2 })),
    "peek(50000)",
  ],
  ["a peek that is no byte", sample("expect", ({ reads }) => set(reads, { "peek(50000)": -1 })), "no byte"],
  [
    "two displays for one frame",
    step("screen", ({ view }) => set(view, { display: view.display.replace("38*768 07", "38*768 02") })),
    "gives the display another value",
  ],
  [
    "a shape read in two ways",
    step("shot", ({ view }) => set(view, { glyphs: view.glyphs.replace("=N", "=Z"), text: { 0: "Z 0" } })),
    "gives glyph",
  ],
  ["a dropped key", step("press", ({ inputs }) => inputs.shift()), "inputs[0]"],
  ["a key moved in time", step("press", ({ inputs }) => inputs[1].frame++), "inputs[1].frame"],
  ["another key", step("press", ({ inputs }) => set(inputs[0], { keys: ["A"] })), "inputs[0].keys"],
  ["dropped typing", step("type", (entry) => delete entry.inputs), "lacks some of the keys"],
  ["a changed poke", step("poke", ({ inputs }) => inputs[0].bytes.fill(2)), "inputs[0].bytes"],
  ["a shortened wait", step("wait", (entry) => entry.to--), "steps[13].to"],
  ["a dropped report", record(({ steps }) => steps.map((each) => delete each.events)), "no report"],
  [
    "another report",
    record(({ steps }) => set(steps.find(({ events }) => events).events[0], { code: "B" })),
    "Integer out of range",
  ],
  ["a dropped row", step("table", ({ samples }) => samples.pop()), "row 3 is nothing"],
  ["a changed row", sample("table", ({ rows }) => rows[0].given.x++), "row 3.x is 4"],
  ["a changed expectation", step("check", ({ expected }) => expected.after.n++), "expected.after.n"],
  ["a dropped read of an oracle's", sample("state", ({ reads }) => delete reads["peek(50000)"]), "lacks peek(50000)"],
  ["an added read", sample("state", ({ reads }) => set(reads, { "peek(1)": 0 })), "reads.peek(1)"],
  ["a changed variable of an oracle's", sample("state", ({ reads }) => set(reads, { "vars.n": 2 })), "disagrees"],
  [
    "memory that a peek contradicts",
    sample("state", ({ reads }) => set(reads, { "read(50000, 1)": "02" })),
    "gives peek(50000) another value",
  ],
  ["memory of another length", sample("state", ({ reads }) => set(reads, { "read(50000, 1)": "0101" })), "2 bytes"],
  ["a dropped view of an oracle's", step("state", (entry) => delete entry.view), "lacks its view"],
  [
    "a changed expectation of the screen",
    step("state", ({ expectedGuest }) => set(expectedGuest.screen, { 0: "N 2" })),
    "expectedGuest.screen.0",
  ],
  ["an oracle that now expects less of the guest", edit("o.ts", "screen: ['N 1'], ", ""), "steps[10].view"],
  ["a pixel oracle that now disagrees", edit("o.ts", "0xd7d7d7", "0xd7d7d6"), "disagrees with the picture"],
  ["a pixel oracle that now judges less", edit("o.ts", "x < width", "x < 9"), "pixelsJudged"],
  ["a row that the guest had not taken", sample("table", (each) => set(each, { inputBytes: "0301" })), "had not taken"],
  [
    "a control that claims to pass",
    record((data) => set(data, { verdict: { outcome: "passed" } }), "control-stuck"),
    "verdict.outcome",
  ],
  [
    "a control whose failing step claims to hold",
    step("expect", (entry) => set(entry, { verdict: "held" }), "control-stuck"),
    "verdict is",
  ],
  ["a control that claims other rows", record(({ verdict }) => verdict.rows.pop(), "control-triple"), "verdict.rows"],
  [
    "a control with a row put right",
    sample("table", (each) => set(each, { bytes: `06${each.bytes.slice(2)}` }), "control-triple"),
    "must fail on exactly rows 2, 3",
  ],
  ["another firmware", record(({ firmware }) => set(firmware, { sha256: "0".repeat(64) })), "firmware.sha256"],
  ["another machine", record(({ machine }) => machine.ram++), "machine.ram"],
  ["another emulator", record(({ emulator }) => set(emulator, { name: "other" })), "emulator.name"],
  ["a changed program hash", record(({ program }) => set(program, { sha256: "0".repeat(64) })), "program.sha256"],
  ["a changed program size", record(({ program }) => program.found.size++), "found.size"],
  ["a changed size of the variable area", record(({ end }) => end.variables.size++), "variables.size"],
  ["a changed program", edit("a.bas", "p<255", "p<254"), "the program now builds to"],
  [
    "a program changed together with its hash",
    record(({ program }, project) => {
      project.edit("a.bas", "p<255", "p<254");
      program.sha256 = sha256(build(project.read("a.bas")).image);
    }),
    "program.found.lines",
  ],
  ["a loosened check", edit("a.case.yaml", "passes > 12", "passes > 11"), "the case now has"],
  ["an added check", edit("a.case.yaml", "report: 9", "report: 9\n  - screen: N"), "the case now has"],
  ["a moved field", edit("a.case.yaml", "offset: 1, type: u8", "offset: 1, type: i8"), "setting.observer"],
  ["an oracle that now disagrees", edit("o.ts", "2 * x", "3 * x"), "disagrees"],
  ["an oracle that now checks less", edit("o.ts", "before: { n: 0 }, ", ""), "expected.before"],
])("rejects %s", (_, tamper, message) => {
  const project = withEvidence();
  tamper(project);
  const result = project.verify();
  expect([result.status, complaints(result)]).toEqual(["failed", expect.stringContaining(message)]);
});

test.each([
  ["a source comment", edit("a.bas", "130 GO TO", "# round again\n\n  130 goto")],
  ["a comment in an oracle", edit("o.ts", "export", "// doubles\nexport")],
  [
    "a reformatted case",
    edit("a.case.yaml", "until: passes > 12", '# note\n    until:\n      that: "passes>12"\n      within: 1000'),
  ],
  ["a named case", edit("a.case.yaml", "program:", "name: Counting\nprogram:")],
  ["a record from an earlier Peekproof", record(({ emulator }) => set(emulator, { version: "0.0.1" }))],
  ["a record checked out with CRLF", (project) => project.edit(at("base/record.json"), /\n/g, "\r\n")],
  ["a file manager's hidden file", (project) => project.write(at("base/.DS_Store"), "")],
])("accepts %s", (_, change) => {
  const project = withEvidence();
  change(project);
  expect([complaints(project.verify()), project.verify({ replay: true }).status]).toEqual(["", "passed"]);
});

test("a forgery that is consistent throughout is caught by --replay alone", () => {
  const project = withEvidence();
  sample("before", (each) => set(each, { bytes: "0063a55aca", fields: { n: 0, passes: 99 } }))(project);
  expect(project.verify().status).toBe("passed");
  expect(complaints(project.verify({ replay: true }))).toContain("the replay gives");
});

describe("--update", () => {
  const stamps = (project) =>
    [...contents(project).keys()].map((name) => statSync(project.path(`evidence/${name}`), { bigint: true }).mtimeNs);

  test("gives the same bytes in another folder, and touches nothing a second time", () => {
    withEvidence();
    const project = new Project(FILES);
    project.test({ update: true });
    const before = stamps(project);
    expect(project.test({ update: true }).updated).toEqual([]);
    expect([contents(project), stamps(project)]).toEqual([retained, before]);
  });

  test("accepts a new picture, leaves the files that are the same alone, and removes a run that has gone", () => {
    const project = withEvidence();
    const kept = () => statSync(project.path(at("base/after.png")), { bigint: true }).mtimeNs;
    const before = kept();
    project.edit("a.case.yaml", "BRIGHT 1", "INK 2");
    project.edit("a.case.yaml", / {2}triple.*\n/, "");
    const { removed, updated } = project.test({ update: true });
    expect([...removed, ...updated.sort()]).toEqual([
      "control-triple/after.png",
      "control-triple/before.png",
      "control-triple/record.json",
      "variant-bright/after.png",
      "variant-bright/before.png",
      "variant-bright/record.json",
    ]);
    expect([kept(), project.verify().status]).toEqual([before, "passed"]);
  });

  test.each([
    ["a failing check", "report: 9", "report: 0"],
    ["a control that survives", '"n*(k"', '"n+1*(k"'],
  ])("changes nothing after %s", (_, from, to) => {
    const project = withEvidence();
    project.edit("a.bas", '"N "', 'INK 1;"N "');
    project.edit("a.case.yaml", from, to);
    expect([project.test({ update: true }).status, contents(project)]).toEqual(["failed", retained]);
  });

  test("killed in mid-swap, leaves evidence that still opens and that the next update puts back", () => {
    const project = withEvidence();
    renameSync(project.path(at("")), project.path("evidence/.a.case.previous"));
    mkdirSync(project.path("evidence/.a.case.draft123456/case/base"), { recursive: true });
    expect([project.verify().status, project.test().status]).toEqual(["passed", "passed"]);
    expect([project.test({ update: true }).updated, contents(project)]).toEqual([[], retained]);
  });
});

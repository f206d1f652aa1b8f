/** The parts that only some machines have: places, return codes, a mouse, a serial port, a raster and a compiler. */

import { describe, expect, onTestFinished, test } from "vitest";
import { registerToy, toyProject, toyShop, toyVerdict } from "../../tests/support/toy.ts";
import { sha256 } from "../base/files.ts";
import { encodePng, readPng } from "../base/png.ts";

registerToy();

const steps = (...lines) => `steps:\n${lines.map((line) => `  - ${line}\n`).join("")}`;
const failure = (kind, message = "") => ({ kind, message: expect.stringContaining(message) });
const observer = (at, more = "") =>
  `observer: { at: ${at}, guards: { 0: { u32: 0x1A2B3C4D } }, complete: { 4: { u32: 239 } }, fields: { n: { offset: 8, type: u8 } }${more} }\n`;
const PUBLISH = "const publish = (at, n) => g.ram.set([0x1a, 0x2b, 0x3c, 0x4d, 0, 0, 0, 239, n], at);";
const SEVEN = steps("sample: { name: s, within: 20 }", "expect: n == 7");

describe("an observer", () => {
  test.each(["{ symbol: state }", "{ bank: 3 }", "scan"])("at %s is waited for", (at) => {
    const program = `${PUBLISH} if (g.frame > 5) publish(g.banks[3] = 0x1000, 7);`;
    expect(toyVerdict(program, observer(at) + SEVEN)).toBe("passed");
  });

  test.each([0, 0x2fff7])("is found once by scan at %d", (at) => {
    expect(toyVerdict(`${PUBLISH} publish(${at}, 7);`, observer("scan") + SEVEN)).toBe("passed");
  });

  test("that scan finds twice has both addresses in hex", () => {
    expect(toyVerdict(`${PUBLISH} publish(16, 7); publish(0x20000, 7);`, observer("scan") + SEVEN)).toMatchObject(
      failure("error", "2 places: $000010, $020000"),
    );
  });

  test.each(["", ", once: true"])("in a bank that has been freed is not read%s", (once) => {
    const program = `${PUBLISH} publish(64, 7); g.banks[0] = g.frame < 3 ? 64 : undefined;`;
    const yaml = observer("{ bank: 0 }", once) + steps("wait: 5", "until: n == 7");
    expect(toyVerdict(program, yaml)).toMatchObject({ kind: "timeout", details: ["bank 0 does not exist"] });
  });

  test("in a bank that moves on to an old observation waits for a new one", () => {
    const program = `${PUBLISH} if (g.frame === 1) publish(128, 7); g.banks[0] = g.frame < 5 ? 64 : 128;`;
    expect(toyVerdict(program, observer("{ bank: 0 }") + SEVEN)).toMatchObject(failure("timeout"));
    expect(toyVerdict(`${program} if (g.frame > 9) publish(128, 7);`, observer("{ bank: 0 }") + SEVEN)).toBe("passed");
  });

  test("that runs off the end of RAM is an error", () => {
    expect(toyVerdict("g.banks[0] = 0x2fffc;", observer("{ bank: 0 }") + SEVEN)).toMatchObject(
      failure("error", "not all in RAM"),
    );
  });
});

describe("a table's input", () => {
  const doubling = (input) => `${PUBLISH} g.banks[0] ??= 0x1000; g.banks[1] = 0x2000; const at = ${input};
    if (g.frame === 1) { publish(0x1000, 0); g.ram.set([9, 8], at); }
    if (g.ram[at + 2]) { g.ram[at + 2] = 0; publish(g.banks[0], 2 * g.ram[at + 3]); }`;
  const table = (at, from, guards = "") =>
    `oracle: o.ts\ntable: { expect: f, rows: [{ x: 1 }, { x: 2 }], input: { at: ${at}, ${guards} ready: { ${from + 2}: 1 }, fields: { x: { offset: ${from + 3}, type: u8 } } } }`;
  const ORACLE = { "o.ts": "export const f = ({ x }) => ({ n: 2 * x });" };

  test.each([
    ["{ bank: 0 }", table("{ bank: 1 }", 0), 0x2000],
    ["{ bank: 0 }", table("{ bank: 0 }", 16), 0x1010],
    ["scan", table("{ symbol: _inbox }", 0), 0x2000],
    ["scan", table("scan", 16), 0x1010],
    ["0x1000", table("scan", 0, "guards: { 0: [9, 8] },"), 0x2000],
  ])("works beside an observer at %s: %#", (at, yaml, input) => {
    expect(toyVerdict(doubling(input), observer(at) + yaml, ORACLE)).toBe("passed");
  });

  test("cannot lie on the observer, under the same name or another", () => {
    const overlapping = (at) => toyVerdict(doubling(0x2000), observer("{ symbol: state }") + table(at, 5), ORACLE);
    expect(overlapping("{ symbol: state }")).toContain("overlap at offset 7");
    expect(overlapping("{ symbol: alias }")).toMatchObject(failure("error", "overlap at address $001007"));
  });

  test("gets no answer from an observer that moves away from its junk", () => {
    const program = `${doubling(0x2000)} if (g.frame === 2) g.banks[0] = 64; if (g.frame > 2) publish(64, 2);`;
    expect(toyVerdict(program, observer("{ bank: 0 }") + table("{ bank: 1 }", 0), ORACLE)).toMatchObject(
      failure("error", "moved in memory during row 1"),
    );
  });
});

describe("symbols and pokes", () => {
  test.each(["{ symbol: state }", "{ bank: 0 }", "scan"])("a poke goes to an offset from %s", (at) => {
    const yaml = steps(
      `poke: { at: ${at}, offset: 16, bytes: [1, 2, 3, 4] }`,
      "expect: peek32(symbols.state + 16) == 0x01020304 && peek16(0x1011) == 0x0203",
    );
    expect(toyVerdict(`${PUBLISH} if (g.frame > 3) publish(g.banks[0] = 0x1000, 0);`, observer("scan") + yaml)).toBe(
      "passed",
    );
  });

  test("a poke to a bank that never comes is a timeout", () => {
    const yaml = steps("poke: { at: { bank: 0 }, bytes: 1, within: 5 }", "expect: peek(0) == 0");
    expect(toyVerdict("", yaml)).toMatchObject(failure("timeout", "bank 0 did not exist after 5 frames"));
  });

  test.each([
    [observer("{ symbol: State }") + SEVEN, ':2: the program has no symbol "State". It has "state"'],
    [steps("wait: 1", "expect: peek(symbols.inbox) == 0"), ':4: the program has no symbol "inbox". It has "_inbox"'],
    [steps("poke: { at: { symbol: x }, bytes: 1 }", "exits: 0"), "It has: state, alias, _inbox"],
  ])("an unknown symbol is found before any frame runs: %#", (yaml, message) => {
    expect(toyVerdict("throw new Error('it ran');", yaml)).toContain(message);
  });
});

describe("endings", () => {
  const ends = (event) => `if (g.frame === 5) return ${JSON.stringify(event)};`;
  const exits = (code) => ends({ kind: "report", code: `${code}`, line: 0, statement: 0 });

  test.each([0, 20, -1])("exits expects the return code %d", (code) => {
    expect(toyVerdict(exits(code), steps(`exits: ${code}`))).toBe("passed");
    expect(toyVerdict(exits(code), steps("exits: 5"))).toMatchObject({
      expected: "return code 5",
      observed: `return code ${code}`,
    });
  });

  test("no exit, or one with an error that was not expected, fails", () => {
    expect(toyVerdict("", steps("exits: { code: 0, within: 9 }"))).toMatchObject(failure("timeout", "did not exit"));
    const yaml = steps("wait: 9", "expect: peek(0) == 0");
    expect([toyVerdict(exits(0), yaml), toyVerdict(exits(20), yaml).kind]).toEqual(["passed", "report"]);
  });

  test("a control can be caught by its return code, and `report` points to `exits`", () => {
    const control = (fails) =>
      `${steps("exits: 0")}controls: { c: { edit: { from: '"0"', to: '"20"' }, fails: ${fails} } }`;
    const outcome = (fails) => toyProject(exits(0), control(fails)).test().runs[1].outcome;
    expect([outcome("{ exits: 20 }"), outcome("{ exits: 10 }")]).toEqual(["caught", "misplaced"]);
    for (const yaml of [control("{ report: 20 }"), steps("report: 0")])
      expect(toyVerdict("", yaml)).toContain("Use `exits`");
  });

  test("a crash is named", () => {
    const crash = ends({ kind: "crash", cause: "exception", name: "illegal instruction", address: 0xc01234 });
    expect(toyVerdict(crash, steps("exits: 0"))).toMatchObject(
      failure("crash", "an exception (illegal instruction) at address $C01234"),
    );
  });
});

describe("the serial port", () => {
  const sends = (text) => `g.serial = ${JSON.stringify(text)}.slice(0, g.frame);`;
  const shows = (text, ...words) =>
    toyVerdict(sends(text), steps(...words.map((each) => `serial: { shows: ${each}, within: 30 }`)));

  test.each(["SCORE 1", "SCORE 1\n", "SCORE 1.", "SCORE 10 SCORE 1 "])("shows SCORE 1 in %j", (text) => {
    expect(shows(text, "SCORE 1")).toBe("passed");
  });

  test.each(["SCORE 10", "SCORE 1.5", ""])("does not show SCORE 1 on the way to %j", (text) => {
    expect(shows(text, "SCORE 1")).toMatchObject({ kind: "unmet", observed: JSON.stringify(text) });
  });

  test("of words pasted from a page, takes a no-break space and refuses a curly quote", () => {
    expect(shows("SCORE 1 ", "SCORE\u00a01")).toBe("passed");
    expect(shows("", "don’t")).toContain('has no "’"');
  });

  test("answers one step with each word, in order", () => {
    expect([shows("OK OK", "OK", "OK"), shows("OK", "OK", "OK").kind, shows("A B", "B", "A").kind]).toEqual([
      "passed",
      "unmet",
      "unmet",
    ]);
  });
});

test("a raster is read only when it changes, and drawn only for a picture or a record", () => {
  Object.assign(toyShop, { textsRead: 0, picturesDrawn: 0 });
  const project = toyProject("if (g.frame === 50) g.screen = 'HI THERE';", steps("screen: HI", "screen: THERE"));
  expect([project.test().status, toyShop]).toMatchObject(["passed", { textsRead: 2, picturesDrawn: 0 }]);
});

describe("evidence", () => {
  const PROGRAM = `${PUBLISH} publish(0x1000, g.mouse[0]); g.screen = "N " + g.mouse[0]; g.serial = "up go on".slice(0, g.frame);`;
  const CASE = `oracle: o.ts\nmachine: { name: toy, chip: 2M }\nfirmware: [1.rom, 2.rom]\n${observer("{ symbol: state }")}${steps(
    "mouse: { right: 7, down: -2 }",
    "serial: up",
    "screen: N 7",
    "screenshot: { name: n, oracle: first }",
    "sample: s",
    "poke: { at: { symbol: state }, offset: 20, bytes: 1 }",
    "check: sent",
    "wait: 9",
  )}variants: { fast: { machine: { fast: 4M } }, plain: { machine: toy } }`;
  const ORACLES = `export const first = () => (x, y) => (x + y === 0 ? 78 : undefined);
    export const sent = ({ guest, inputs }) => guest.serial() === "up g" && guest.symbol("state") > 0 && inputs[0].down === -2;`;
  const RECORD = "evidence/a.case/base/record.json";
  const PICTURE = "evidence/a.case/base/n.png";

  function withEvidence() {
    const project = toyProject(PROGRAM, CASE, { "o.ts": ORACLES, "1.rom": "one", "2.rom": "two" });
    expect(project.test({ update: true }).status).toBe("passed");
    return project;
  }
  const complaint = (project, options) => project.verify(options).runs[0].finding?.message ?? "accepted";
  const record = (change) => (project) => {
    const data = JSON.parse(project.read(RECORD));
    change(data, project);
    project.write(RECORD, JSON.stringify(data));
  };
  const set = Object.assign;
  const redraw = (change) => (project) => {
    const picture = readPng(project.path(PICTURE));
    change(picture);
    project.write(PICTURE, encodePng(picture));
    return sha256(picture.data);
  };
  const ZEROS = "0".repeat(64);

  test("keeps the fittings, the joined ROM, the compiler, the serial text, and a raster's text and hash", () => {
    const project = withEvidence();
    const { firmware, program, steps, end } = JSON.parse(project.read(RECORD));
    const machines = ["base", "variant-fast", "variant-plain"].map(
      (run) => JSON.parse(project.read(RECORD.replace("base", run))).machine,
    );
    expect(machines).toEqual([
      { name: "toy", chip: "2M" },
      { name: "toy", chip: "2M", fast: "4M" },
      { name: "toy", chip: "1M" },
    ]);
    expect([firmware.sha256, program.compiled.by, end.serial]).toEqual([
      sha256(Buffer.from("onetwo")),
      "toy 1",
      "o on",
    ]);
    expect(steps[2].view).toEqual({
      frame: 3,
      text: { 0: "N 7" },
      raster: { width: 8, height: 2, pixels: steps[3].pixels, rows: 2, columns: 8 },
    });
    expect(complaint(project, { replay: true })).toBe("accepted");
  });

  test.each([
    ["other fittings", record(({ machine }) => set(machine, { chip: "1M" })), "machine.chip"],
    ["a changed half of the ROM", (project) => project.write("2.rom", "too"), "firmware.sha256"],
    ["another mouse movement", record(({ steps }) => steps[0].inputs[0].right++), "inputs[0].right"],
    ["other serial text", record(({ steps }) => set(steps[1].serial[0], { text: "no" })), "cannot have stopped"],
    ["a dropped serial reading", record(({ steps }) => steps[1].serial.pop()), "lacks a reading"],
    ["an extra serial reading", record(({ steps }) => steps[1].serial.push({ frame: 3, text: "" })), "serial[2]"],
    ["other text for one view of a frame", record(({ steps }) => set(steps[3].view.text, { 1: "X" })), "the text"],
    ["text outside the screen", record(({ end }) => set(end.view.text, { 2: "X" })), "end.view.text.2"],
    ["a view without its hash", record(({ end }) => delete end.view.raster), "lacks the hash"],
    ["another hash", record(({ steps }) => set(steps[3].view.raster, { pixels: ZEROS })), "the display"],
    ["a changed pixel", redraw(({ data }) => data[4]++), "n.png is not the picture"],
    ["the same pixels in another shape", redraw((each) => set(each, { width: 4, height: 4 })), "n.png is not"],
    [
      "a pixel that the oracle judges, changed with every hash",
      record(({ steps }, project) => {
        const pixels = redraw(({ data }) => data[0]++)(project);
        for (const each of [steps[2].view.raster, steps[3].view.raster, steps[3]]) set(each, { pixels });
      }),
      "disagrees with the picture",
    ],
    ["a symbol in two places", record(({ steps }) => steps[4].samples[0].at++), "symbols.state another value"],
    ["a block outside RAM", record(({ steps }) => set(steps[4].samples[0], { at: 2 ** 23 })), "not in RAM"],
    ["a poke to another address", record(({ steps }) => steps[5].inputs[0].at++), "symbols.state another value"],
    ["another executable", record(({ program }) => set(program, { sha256: ZEROS })), "compiled.binding"],
    ["other tokens", record(({ program }) => set(program.compiled, { tokens: ZEROS })), "compiled.binding"],
    ["another compiler", record(({ program }) => set(program.compiled, { by: "Blitz" })), "compiled.binding"],
    ["no compiler", record(({ program }) => delete program.compiled), "program.compiled"],
    ["a changed source", (project) => project.edit("a.toy", "N ", "M "), "the program now builds to"],
  ])("is rejected for %s", (_, tamper, message) => {
    const project = withEvidence();
    tamper(project);
    expect(complaint(project)).toContain(message);
  });

  test("outlasts a better compiler, though a replay cannot", () => {
    const project = withEvidence();
    onTestFinished(() => void set(toyShop, { compiler: "toy 1" }));
    toyShop.compiler = "toy 2";
    expect([complaint(project), complaint(project, { replay: true })]).toEqual([
      "accepted",
      expect.stringContaining("program.sha256"),
    ]);
  });
});

test("a fitting that the machine refuses is traced to its line", () => {
  expect(toyVerdict("", `machine: toy,chip=9M\n${steps("exits: 0")}`)).toContain("a.case.yaml:2: chip is at most 2M");
});

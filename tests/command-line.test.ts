import { existsSync, readFileSync, rmSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readPng } from "../harness/base/png.ts";
import { COUNTER, OBSERVER, Project, projectWith } from "./support/project.ts";
import { RUNS_SLOW_TESTS, slowTest } from "./support/slow.ts";
import { rom } from "./support/spectrum.ts";

const HELLO = '10 PRINT "HELLO"';
const showing = (words, name = words) =>
  `name: ${JSON.stringify(name)}\nprogram: /HERE/a.bas\nsteps:\n  - screen: { shows: ${words}, within: 20 }\n`;

function withCases(cases) {
  const project = new Project({ "a.bas": HELLO });
  for (const [name, yaml] of Object.entries(cases))
    project.write(`${name}.case.yaml`, yaml.replace("/HERE", project.folder));
  return project;
}

describe("test", () => {
  test("exits 0 when all hold, 1 on a failure that it explains, and 2 on bad input, without skipping the others", async () => {
    const project = withCases({ "cases/good": showing("HELLO"), "cases/bad": showing("BYE"), broken: "steps: 5" });
    const [good, bad, all] = await Promise.all(
      [["cases/good.case.yaml"], ["cases"], []].map((paths) => project.command(["test", ...paths])),
    );
    expect([good.exitCode, bad.exitCode, all.exitCode]).toEqual([0, 1, 2]);
    expect(bad.stdout).toContain('cases/bad.case.yaml:4: step 1 (screen), frame 20: the screen did not show "BYE"');
    expect(bad.stdout).toMatch(/0 \| HELLO[\s\S]*not real hardware/);
    expect([all.stdout, all.stderr]).toEqual([expect.stringContaining("1 passed, 1 failed, 1 could not run"), ""]);
  });

  test.each([
    [["test"]],
    [["test", "missing"]],
    [["verify"]],
    [["test", "--jobs", "0"]],
    [["test", "--reporter", "x"]],
    [["tset"]],
    [[]],
  ])("%j with nothing to do exits 2, with no stack trace", async (words) => {
    const { exitCode, stdout, stderr } = await new Project().command(words);
    expect([exitCode, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(/^(peekproof:|error:|Usage:)/);
  });

  test("mutate refuses --emulator, since mutants run on our own cores", async () => {
    const { exitCode, stderr } = await withCases({ a: showing("HELLO") }).command(["mutate", "--emulator", "mame"]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("unknown option '--emulator'")]);
  });

  test("--grep picks by name, and matching nothing is an error", async () => {
    const project = withCases({ a: showing("HELLO"), b: showing("BYE") });
    const codes = await Promise.all(
      ["hel+o", "nothing"].map(async (pattern) => (await project.command(["test", "--grep", pattern])).exitCode),
    );
    expect(codes).toEqual([0, 2]);
  });

  test("a case's text cannot act on the terminal or the CI log", async () => {
    const { stdout } = await withCases({ a: showing("HELLO", "\x1b[2J\n::error::x") }).command(["test"]);
    expect(stdout).toContain("\\x1b[2J\n\\::error::x");
  });

  test("two cases cannot share an evidence folder, even if only one is run", async () => {
    const { exitCode, stderr } = await withCases({ a: showing("HELLO"), "cases/a": showing("HELLO") }).command([
      "test",
      "--update",
      "cases",
    ]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("one folder")]);
  });

  const withOracle = (body) =>
    projectWith(COUNTER, `oracle: o.ts${OBSERVER}steps: [sample: s, check: f]`, {
      "o.ts": `export function f() { ${body} }`,
      "b.case.yaml": "program: a.bas\nsteps: [screen: N 0]",
    }).command(["test", "--reporter", "json", "--jobs", "1"]);

  test.each([
    ["console.log('noise'); return true;", 0, "passed"],
    ["process.exit(0);", 1, "it called process.exit"],
    ["Promise.reject(new Error('late')); return true;", 1, "left a promise to be rejected: late"],
    ...(RUNS_SLOW_TESTS ? [["for (;;);", 1, "the oracle f was stopped at the time limit"]] : []),
  ])("an oracle that does %s leaves the JSON whole and the next case running", async (body, code, text) => {
    const { exitCode, stdout } = await withOracle(body);
    const { ok, cases } = JSON.parse(stdout);
    expect([exitCode, ok, JSON.stringify(cases[0]), cases[1].status]).toEqual([
      code,
      code === 0,
      expect.stringContaining(text),
      "passed",
    ]);
  });

  const FIRST_CALL_ONLY = "({ guest }) => (guest.peek(0), ++state.calls === 1)";
  test.each([
    ["o.cjs", { "o.cjs": `const state = { calls: 0 }; exports.f = ${FIRST_CALL_ONLY};` }],
    ["o.ts", { "o.ts": `import state from "./s.json"; export const f = ${FIRST_CALL_ONLY};`, "s.json": '{"calls":0}' }],
    [
      "o.mjs",
      {
        "o.mjs": `import { state } from "kept"; export const f = ${FIRST_CALL_ONLY};`,
        "node_modules/kept/index.js": "exports.state = { calls: 0 };",
      },
    ],
  ])("what %s keeps from the base run does not catch a harmless control", async (name, files) => {
    const control = "controls: { c: { edit: { from: LET p=0, to: LET p=1 }, fails: { step: f } } }";
    const project = projectWith(COUNTER, `oracle: ${name}\nsteps: [check: f]\n${control}`, files);
    const { runs } = JSON.parse((await project.command(["test", "--reporter", "json"])).stdout).cases[0];
    expect(runs.map(({ outcome }) => outcome)).toEqual(["passed", "survived"]);
  });
});

slowTest("verify needs no firmware, and rejects evidence whose case has gone", async () => {
  const project = withCases({ "cases/a": showing("HELLO"), "cases/more/b": showing("HELLO") });
  await project.command(["test", "--update", "--evidence", "kept"]);
  const verify = (...paths) =>
    project.command(["verify", "--evidence", "kept", ...paths], { PEEKPROOF_CACHE: project.path("empty") });
  expect([(await verify()).exitCode, existsSync(project.path("empty/firmware"))]).toEqual([0, false]);
  rmSync(project.path("cases/more/b.case.yaml"));
  expect(await verify()).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("kept/more/b.case\n  this evidence has no case"),
  });
  expect((await verify("cases/a.case.yaml")).exitCode).toBe(0);
});

slowTest(
  "evidence is not taken for another case's, or for nobody's, by a command that sees only some cases",
  async () => {
    const project = withCases({ top: showing("HELLO"), "cases/a": showing("HELLO"), "cases/more/a": showing("HELLO") });
    await project.command(["test", "--update"]);
    project.write("evidence/top.case/base/Thumbs.db", "");
    expect((await project.command(["verify", "cases"])).exitCode).toBe(0);
    expect((await project.command(["verify", "top.case.yaml"])).exitCode).toBe(0);
    const fromBelow = await project.command(["test", "--update", "--evidence", "../../evidence"], {}, "cases/more");
    expect(fromBelow).toMatchObject({ exitCode: 0, stdout: expect.not.stringContaining("updated") });
  },
);

describe("run", () => {
  test("presses keys at their frames, and gives text, memory and a picture", async () => {
    const project = new Project({ "a.bas": COUNTER });
    const words =
      "run a.bas --frames 90 --press 20:SPACE:10 --press 50:space:10 --peek 50000:1 --peek 0xC352:2 --screenshot out/a.png --json";
    const { frames, text, memory } = JSON.parse((await project.command(words.split(" "))).stdout);
    expect([frames, text.length, text[0], memory]).toEqual([90, 24, "N 2", { 50000: [2], 50002: [165, 90] }]);
    expect(readPng(project.path("out/a.png"))).toMatchObject({ width: 352, height: 296 });
  });

  test("traces a report to its file and line", async () => {
    const { stderr } = await new Project({ "a.bas": "10 GO TO 2070", "b.bas": "\n2070 POKE 1,999" }).command([
      "run",
      "a.bas",
      "b.bas",
    ]);
    expect(stderr).toContain("B Integer out of range, 2070:1 (b.bas:2)");
  });

  test.each([
    ["run a.bas --press 5", "FRAME:KEY"],
    ["run a.bas --press 300:A", "Raise --frames"],
    ["run a.bas --peek 65535:2", "memory is 0 to 65535"],
    ["run a.bas --frames 1000001", "limit of 1,000,000 frames"],
    ["run a.bas --screenshot a.bas", "must end in .png"],
    ["run a.wav", "must end in one of"],
    ["run big.tap", "limit of 32 MiB"],
    ["build a.bas -o a.bas", "must end in one of: .tap"],
  ])("%s is refused", async (words, message) => {
    const project = new Project({
      "a.bas": HELLO,
      ...(words.includes("big") && { "big.tap": Buffer.alloc(2 ** 25 + 1) }),
    });
    expect(await project.command(words.split(" "))).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
    expect(project.read("a.bas")).toBe(HELLO);
  });
});

describe("an Amiga program", () => {
  const SOURCE = `
        move.w  #30,$dff032
        move.w  #$100+'A',$dff030
        move.l  #$01020304,score
        moveq   #20,d0
        rts
score:  dc.l    0`;

  test("is known by its content, and gives its symbols, serial text and return code", async () => {
    const project = new Project({ "a.s": SOURCE });
    await project.command(["build", "a.s", "-o", "a.exe"]);
    project.write("game.v2", readFileSync(project.path("a.exe")));
    const { stdout } = await project.command("run game.v2 --frames 9 --peek score:4 --json".split(" "));
    expect(JSON.parse(stdout)).toMatchObject({
      memory: { score: [1, 2, 3, 4] },
      symbols: { score: expect.any(Number) },
      serial: "A",
      events: [{ code: "20" }],
    });
  });

  test.each([
    ["run a.s --peek Score", 'no symbol "Score". It has "score"'],
    ["run a.s --machine amiga-500,chip=3M", 'chip cannot be "3M"'],
    ["run a.s --machine amiga-500,chip=1M,chip=2M", "each fitting once"],
    ["run notes.md", "or have no extension"],
    ["build a.s -o a.tap", "what is built from a.s must end in one of: .adf"],
    ["build a.exe -o a.exe", "would be lost"],
  ])("%s is refused", async (words, message) => {
    const project = new Project({ "a.s": SOURCE, "notes.md": "text" });
    expect(await project.command(words.split(" "))).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

test("build writes a tape that starts by itself", async () => {
  const project = new Project({ "a.bas": HELLO });
  await project.command(["build", "a.bas", "-o", "game.tap"]);
  expect((await project.command(["run", "game.tap"])).stdout).toMatch(/Program: game\nHELLO/);
});

slowTest(
  "offline with an empty or damaged cache, the message says how to supply the ROM, and each way works",
  async () => {
    const project = withCases({ a: showing("HELLO") });
    project.write("mine.rom", rom);
    project.write("cache/firmware/spectrum-48k.rom", rom.slice(1));
    const offline = (...words) =>
      project.command(words, {
        PEEKPROOF_CACHE: project.path("cache"),
        npm_config_offline: "true",
        npm_config_cache: project.path("npm"),
      });
    expect(await offline("test")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/Amstrad[\s\S]*firmware add FILE.*--firmware FILE/),
    });
    expect((await offline("test", "--firmware", "mine.rom")).exitCode).toBe(0);
    expect((await offline("firmware", "add", "a.bas")).exitCode).toBe(2);
    await offline("firmware", "add", "mine.rom");
    expect(readFileSync(project.path("cache/firmware/spectrum-48k.rom")).equals(rom)).toBe(true);
    expect([(await offline("test")).exitCode, (await offline("firmware")).stdout]).toEqual([
      0,
      expect.stringContaining("cached at"),
    ]);
  },
);

describe("qualify", () => {
  const registers = Object.fromEntries(
    "a f b c d e h l i r ix iy sp pc af_ bc_ de_ hl_ im iff1 iff2 wz q ei p".split(" ").map((name) => [name, 0]),
  );
  const nop = (final = {}, strobe = "r-m-") => ({
    name: "00 0000",
    initial: { ...registers, pc: 9, ram: [[9, 0]] },
    final: { ...registers, pc: 10, r: 1, ram: [[9, 0]], ...final },
    cycles: [
      [9, null, "----"],
      [9, null, strobe],
      [0, 0, "----"],
      [0, null, "----"],
    ],
  });
  const fuse = (name, pc, rest) => `${name}\n${rest[0]}${"0000 ".repeat(11)}${pc} 0000\n${rest[1]}\n\n`;
  const fuseInput = (name) => fuse(name, "0000", ["", "00 00 0 0 0 0 1\n0000 00 -1\n-1"]);
  const fuseExpected = (name, time) =>
    fuse(name, "0001", [`    0 MC 0000\n    ${time} MR 0000 00\n`, "00 01 0 0 0 0 4"]);

  test("counts a vector as failed for a wrong register, byte or bus cycle, in each file format", async () => {
    const { exitCode, stdout } = await new Project({
      "v/z80/v1/00.json": JSON.stringify([nop(), nop({ wz: 1 })]),
      "v/z80/a.jsonl.gz": gzipSync(
        [nop(), nop({ ram: [[9, 1]] }), nop({}, "----")].map((each) => JSON.stringify(each)).join("\n"),
      ),
      "v/fuse/tests.in": fuseInput("a") + fuseInput("b"),
      "v/fuse/tests.expected": fuseExpected("a", 4) + fuseExpected("b", 3),
    }).command(["qualify", "--vectors", "v", "--json"]);
    expect([exitCode, JSON.parse(stdout).suites]).toMatchObject([
      1,
      [
        { name: "z80", passed: 2, failed: 3, skipped: 0 },
        { name: "fuse", passed: 1, failed: 1, skipped: 0 },
      ],
    ]);
  });

  test.each([[{}], [{ "v/z80/LICENSE": "" }], [{ "v/z80/a.json": "[{" }]])(
    "finding no vectors in %j is an error",
    async (files) => {
      expect((await new Project(files).command(["qualify", "--vectors", "v"])).exitCode).toBe(2);
    },
  );
});

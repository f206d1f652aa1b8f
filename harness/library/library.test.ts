import { describe, expect, test } from "vitest";
import { Project } from "../../tests/support/project.ts";
import { readPng } from "../base/png.ts";
import { GuestError, InputError, start, testCases, verifyCases } from "./index.ts";

const COUNTER = `10 LET n=0
20 PRINT AT 0,0;"N ";n: POKE 50000,n
30 LET k$=INKEY$: IF k$="" THEN GO TO 30
40 IF k$="e" THEN PRINT 1/0
50 LET n=n+1
60 IF INKEY$<>"" THEN GO TO 60
70 GO TO 20`;

const counter = async () => (await start({ name: "a.bas", content: COUNTER }, { load: "instant" })).untilShows("N 0");

test("a program is pressed, awaited and read", async () => {
  const spectrum = await counter();
  spectrum.press("SPACE", { hold: 10 }).until(() => spectrum.peek(50000) === 1);
  expect([
    spectrum.text()[0],
    spectrum.variable("n"),
    spectrum.shows("N 1"),
    spectrum.shows("N 1", { row: 1 }),
  ]).toEqual(["N 1", 1, true, false]);
  expect([...spectrum.poke(50001, [7, 8]).read(50000, 3)]).toEqual([1, 7, 8]);
  const path = new Project().path("out/a.png");
  spectrum.screenshot(path);
  expect(Buffer.compare(readPng(path).data, spectrum.picture().data)).toBe(0);
});

test("a misspelt option is refused, so that no budget is lost", async () => {
  const spectrum = await counter();
  expect(() => spectrum.call(82, { tstate: 1 })).toThrow('unknown key "tstate"');
  expect(() => spectrum.call(82, 5)).toThrow("options go in an object");
  expect(() => spectrum.shows("N 0", { line: 3 })).toThrow(InputError);
  await expect(start("a.bas", { model: "zx81-1k" })).rejects.toThrow('no option "model"');
});

test("an option that would do nothing is refused, and so is a missing argument", async () => {
  await expect(testCases("cases", { replay: true })).rejects.toThrow("replay is only for verifying");
  await expect(verifyCases("cases", { update: true })).rejects.toThrow("update cannot go with");
  await expect(testCases("cases", { jobs: 0 })).rejects.toThrow("jobs must be a whole number");
  const spectrum = await counter();
  for (const method of ["press", "down", "up", "type", "shows"]) expect(() => spectrum[method]()).toThrow(InputError);
});

test("bytes pick their machine as a file does, and a bank of the 128K can be peeked and poked", async () => {
  const sna128 = new Uint8Array(131103);
  // PC, and the code there: jr $
  sna128.set([0x00, 0x80], 49179);
  sna128.set([0x18, 0xfe], 27 + 0x4000);
  const spectrum = await start({ name: "a.sna", content: sna128 });
  const bank = spectrum.bank(3);
  expect([spectrum.poke(bank + 5, 77).peek(bank + 5), spectrum.peek(0xc005)]).toEqual([77, 0]);
  expect(spectrum.reading("paging.bank")).toBe(0);
});

test("a listing can be given as the bytes of its file", async () => {
  const spectrum = await start({ name: "a.bas", content: Buffer.from('\ufeff10 PRINT "£5"\r\n') });
  expect(spectrum.wait(5).text()[0]).toBe("£5");
});

test("neither a report nor a listing passes for what the program printed", async () => {
  const spectrum = await start({ name: "a.bas", content: '20 IF 0 THEN PRINT "WIN"' });
  expect(["OK", "0 OK"].map((words) => spectrum.wait(9).shows(words))).toEqual([false, false]);
  expect(() => spectrum.press("ENTER")).toThrow("the program had ended before this step");
});

test("painting on a picture changes no later one", async () => {
  const spectrum = await counter();
  const before = spectrum.picture().data.slice();
  spectrum.picture().data.fill(0);
  expect(Buffer.compare(spectrum.picture().data, before)).toBe(0);
});

test("a snapshot can be gone back to many times, with its frame and its keys", async () => {
  const spectrum = await counter();
  const snapshot = spectrum.down("A").snapshot();
  const onwards = () => [spectrum.wait(20).up("A").wait(20).frame, spectrum.text()[0], spectrum.register("PC")];
  const first = onwards();
  expect(first.slice(0, 2)).toEqual([snapshot.frame + 40, "N 1"]);
  for (let again = 0; again < 2; again++) expect(spectrum.restore(snapshot) && onwards()).toEqual(first);
  expect(() => spectrum.restore({ frame: 0 })).toThrow("not taken by this computer");
});

test("an error report throws unless it is awaited, and so does a wait that comes to nothing", async () => {
  const spectrum = await counter();
  const snapshot = spectrum.snapshot();
  expect(() => spectrum.press("E", { hold: 20 })).toThrow(/stopped with 6 Number too big, 40:2 \(a.bas:4\)\n 0 \| N 0/);
  expect(spectrum.restore(snapshot).down("E").untilEnd()).toMatchObject({ code: "6", line: 40 });
  expect(() => spectrum.restore(snapshot).untilShows("N 5", { within: 5 })).toThrow(GuestError);
  expect(() => spectrum.untilEnd({ within: 5 })).toThrow("had not ended after 5 frames");
});

test("a slip is refused, and cannot pass for a result", async () => {
  const spectrum = await counter();
  const slips = [
    () => spectrum.until(async () => false),
    () => spectrum.wait(Number.NaN),
    () => spectrum.peek(65536),
    () => spectrum.poke(0, 1),
    () => spectrum.poke(50000, 256),
    () => spectrum.shows(" "),
    () => spectrum.register("d0"),
    () => spectrum.serial(),
    () => spectrum.tstates,
    () => spectrum.call(-1),
    () => spectrum.call("absent"),
    () => spectrum.call(0, { tstates: Number.NaN }),
    () => spectrum.gosub(25),
    () => spectrum.gosub(20, { within: 0 }),
    () => spectrum.set({}),
    () => spectrum.set({ vars: { k$: undefined } }),
    () => spectrum.set({ "vars.n": Number.NaN }),
    () => spectrum.set({ "vars.q(1)": 1 }),
    () => spectrum.set({ "regs.a": 256 }),
    () => spectrum.set({ "regs.a": 1.5 }),
  ];
  for (const slip of slips) expect(slip, `${slip}`).toThrow(InputError);
});

describe("a routine", () => {
  // jr $; add hl,hl; ret; di; halt
  const CODE = new Uint8Array([0x18, 0xfe, 0x29, 0xc9, 0xf3, 0x76]);
  const SUBROUTINES = '10 LET n=0\n20 LET k$=INKEY$: GO TO 20\n100 LET y=1/x: LET b$=a$+"!": RETURN\n200 STOP';
  const basic = () => start({ name: "a.bas", content: SUBROUTINES }, { load: "instant" });

  function machineCode() {
    const symbols = new Project({ "a.sym": "double EQU 08002H" }).path("a.sym");
    return start({ name: "a.bin", content: CODE }, { load: "32768", symbols });
  }

  test("in machine code is called by its address or its symbol, and timed", async () => {
    const spectrum = await machineCode();
    const snapshot = spectrum.wait(3).set({ "regs.hl": -3 }).call(32770).snapshot();
    expect([spectrum.register("hl"), spectrum.tstates, spectrum.frame]).toEqual([65530, 21, 3]);
    expect(
      spectrum
        .set({ regs: { hl: "symbols.double" } })
        .call("double")
        .register("hl"),
    ).toBe(4);
    expect(spectrum.symbol("double")).toBe(32770);
    expect(spectrum.restore(snapshot).wait(1).register("pc")).toBe(32768);
  });

  test("throws if it is too slow, never returns or crashes", async () => {
    const spectrum = await machineCode();
    const snapshot = spectrum.snapshot();
    expect(() => spectrum.call("double", { tstates: 20 })).toThrow(/at most 20 T-states\nobserved: 21/);
    expect(() => spectrum.call(32768, { within: 5 })).toThrow(/frame 5: .* did not return within 5 frames/);
    expect(() => spectrum.restore(snapshot).call(32772)).toThrow(GuestError);
    expect(spectrum.ending).toMatchObject({ kind: "crash", cause: "halt" });
  });

  test("in BASIC gets its variables, and leaves a held key down", async () => {
    const spectrum = await basic();
    spectrum
      .down("A")
      .set({ vars: { x: 4, a$: "HI" } })
      .gosub(100);
    expect([spectrum.variable("y"), spectrum.variable("b$")]).toEqual([0.25, "HI!"]);
    expect(spectrum.wait(10).variable("k$")).toBe("a");
  });

  test("in BASIC throws at a report, and gives it", async () => {
    const spectrum = await basic();
    const snapshot = spectrum.set({ x: 0 }).snapshot();
    const endingWith = (code) => expect.objectContaining({ ending: expect.objectContaining({ code }) });
    expect(() => spectrum.gosub(100)).toThrow(endingWith("6"));
    expect(() => spectrum.restore(snapshot).gosub(200)).toThrow(endingWith("9"));
  });
});

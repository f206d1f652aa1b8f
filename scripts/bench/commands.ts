/** Whole commands on small and large inputs, beside the time that Node takes to start. */

import { randomUUID } from "node:crypto";
import { type Files, inProject, PEEKPROOF, REPOSITORY, rounded, secondsFor, usageOf } from "./command.ts";
import { type Bench, median, ROUNDS } from "./measure.ts";

const caseOf = (listing: string, rest: string): Files => ({
  "a.bas": listing,
  "a.case.yaml": `program: a.bas\n${rest}`,
});
const lines = (count: number, line: (number: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index + 1)).join("\n");

const SHORT = caseOf('10 PRINT "READY"', "steps: [{ screen: READY }, { expect: peek(23610) == 255 }]");
const COUNTER = '10 FOR n=1 TO 10000: PRINT AT 0,0;n: NEXT n: PRINT "DONE"';
/** Machine code that answers a row in each frame: it copies the input byte, and shakes hands. */
const ECHO = `10 CLEAR 49999: FOR a=50100 TO 50123: READ b: POKE a,b: NEXT a: POKE 50002,1: RANDOMIZE USR 50100
20 DATA 118,58,91,195,167,40,249,175,50,91,195,58,90,195,50,80,195,62,1,50,82,195,24,232`;
const LONG_LISTING = lines(850, (n) => `${n} LET a=${n}*3+1: PRINT "LINE";a`);
const TABLE = `oracle: echo.ts
observer: { at: 50000, complete: { 2: [1] }, fields: { echo: { offset: 0, type: u8 } } }
table:
  input: { at: 50010, ready: { 1: [1] }, fields: { n: { offset: 0, type: u8 } } }
  expect: echo
  rows: rows.yaml`;

interface Job {
  readonly files: Files;
  readonly words: string;
  /** Run first, and not timed. */
  readonly before?: string;
  readonly runs?: number;
}

const JOBS: Readonly<Record<string, Job>> = {
  "test, one short Spectrum case": { files: SHORT, words: "test", runs: 15 },
  "run, a one-line listing": { files: SHORT, words: "run a.bas", runs: 5 },
  "build, a 40 KB listing": {
    files: { "a.bas": LONG_LISTING },
    words: "build a.bas -o a.tap",
  },
  "test, that listing": {
    files: caseOf(LONG_LISTING, "steps: [{ screen: LINE4 }]"),
    words: "test",
  },
  "test, a variable read in each of 10,000 frames": {
    files: caseOf(`${COUNTER}: GO TO 10`, "steps: [{ wait: 5 }, { always: { that: vars.n > 0, for: 10000 } }]"),
    words: "test",
  },
  "test, screen on a display that changes 10,000 times": {
    files: caseOf(COUNTER, "steps: [{ screen: { shows: DONE, within: 20000 } }]"),
    words: "test",
  },
  "test, a screenshot in each of 300 frames": {
    files: caseOf(COUNTER, `steps:\n${lines(300, (n) => `  - wait: 1\n  - screenshot: s${n}`)}`),
    before: "test --update",
    words: "test",
  },
  "test, 100,000 rows, one to a frame": {
    files: {
      ...caseOf(ECHO, TABLE),
      "echo.ts": "export const echo = ({ n }: { n: number }) => ({ echo: n });",
      "rows.yaml": lines(100_000, (n) => `- { n: ${(n * 37) % 256} }`),
    },
    words: "test",
  },
};

/** Ones take twice as long to load as zeros. No cache has seen this tape. */
const fiveMinuteTape = (): Files =>
  caseOf(`1 PRINT "READY": STOP: REM ${randomUUID()}\n2 REM ${"\\{255}".repeat(38_000)}`, "steps: [{ screen: READY }]");

const START = `const { start } = await import("peekproof");
  const spectrum = await start({ name: "a.bas", content: ${JSON.stringify(COUNTER)} });`;
const LIBRARY_JOBS = {
  "the library: import, start and read the screen": `${START} spectrum.wait(5); spectrum.text();`,
  "the library: peek in each of 10,000 frames": `${START} for (let n = 0; n < 1e4; n++) spectrum.wait(1), spectrum.peek(23672);`,
};

export const bench: Bench = async () => {
  const node = await secondsFor(["-e", "0"], ".", 15);
  const table: Record<string, object> = {};
  const enter = (name: string, seconds: number): void => {
    table[name] = { seconds: rounded(seconds), "× node -e 0": rounded(seconds / node, 1) };
  };
  for (const [name, { files, words, before, runs = 3 }] of Object.entries(JOBS)) {
    const seconds = await inProject(files, async (folder) => {
      if (before) await secondsFor([PEEKPROOF, ...before.split(" ")], folder, 0);
      return secondsFor([PEEKPROOF, ...words.split(" ")], folder, runs);
    });
    enter(name, seconds);
  }
  const loads: number[] = [];
  while (loads.length < ROUNDS)
    loads.push((await inProject(fiveMinuteTape(), (folder) => usageOf([PEEKPROOF, "test"], folder))).seconds);
  enter("test, a five-minute tape for the first time", median(loads));
  for (const [name, script] of Object.entries(LIBRARY_JOBS))
    enter(name, await secondsFor(["--input-type=module", "-e", script], REPOSITORY, ROUNDS));
  return { peer: `node -e 0, which takes ${rounded(node, 3)} s`, table };
};

/** A user's project in a temporary folder, with Peekproof run on it in this process or as a command. */

import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { firmwareNamed } from "../../harness/base/firmware/catalogue.ts";
import { cached, readFirmware } from "../../harness/base/firmware/store.ts";
import { examineCase } from "../../harness/run/examine.ts";

export const REPOSITORY = fileURLToPath(new URL("../../", import.meta.url));

/** One array for each default ROM, since machines remember their booted state by it. */
const roms = new Map();

export function firmware(model, paths) {
  if (paths) return readFirmware(paths);
  if (!roms.has(model.firmware)) roms.set(model.firmware, cached(firmwareNamed(model.firmware)));
  return roms.get(model.firmware);
}

export class Project {
  folder = realpathSync(mkdtempSync(join(tmpdir(), "peekproof-test-")));

  constructor(files = {}) {
    onTestFinished(() => rmSync(this.folder, { recursive: true, force: true }));
    for (const [name, content] of Object.entries(files)) this.write(name, content);
  }

  path(name) {
    return join(this.folder, name);
  }

  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  read(name) {
    return readFileSync(this.path(name), "utf8");
  }

  edit(name, from, to) {
    if (this.read(name) === this.read(name).replace(from, to)) throw new Error(`${from} is not in ${name}`);
    this.write(name, this.read(name).replace(from, to));
  }

  /** The result of `a.case.yaml`. */
  examine(command, options = {}) {
    const defaults = { command, evidence: this.path("evidence"), output: this.path("output"), maxFrames: 10_000_000 };
    return examineCase(this.path("a.case.yaml"), { ...defaults, ...options }, { firmware });
  }

  test(options) {
    return this.examine("test", options);
  }

  verify(options) {
    return this.examine("verify", options);
  }

  command(words, env = {}, from = ".") {
    const options = { cwd: this.path(from), reject: false, env: { NO_COLOR: "1", ...env } };
    return execa(process.execPath, [join(REPOSITORY, "dist/harness/cli/main.js"), ...words], options);
  }
}

export const OBSERVER = `
observer:
  at: 50000
  guards: { 2: [165, 90] }
  complete: { 4: [202] }
  fields: { n: { offset: 0, type: u8 }, passes: { offset: 1, type: u8 } }
`;

/** Counts presses of SPACE in n, and its own passes. Lines 50 to 59 and 110 to 119 are free. */
export const COUNTER = `
10 CLEAR 49999: LET n=0: LET p=0: LET h=0
20 POKE 50002,165: POKE 50003,90
100 LET k=INKEY$=" ": LET n=n+(k AND NOT h): LET h=k: LET p=p+1 AND p<255
120 POKE 50004,0: POKE 50000,n: POKE 50001,p: POKE 50004,202: PRINT AT 0,0;"N ";n
130 GO TO 100
`;

export const projectWith = (listing, yaml, files = {}) =>
  new Project({ "a.bas": listing, "a.case.yaml": `program: a.bas\n${yaml}`, ...files });

/** The base run's finding, or its outcome if it has none, or else the case's problem. */
export function verdict(listing, yaml, files) {
  const { runs, problems } = projectWith(listing, yaml, files).test();
  return runs[0]?.finding ?? runs[0]?.outcome ?? problems[0];
}

/**
 * Installs Peekproof as a user would, from a packed tarball and from a git URL, and runs a case of the user's own with a
 * TypeScript oracle. Then it tries what else the package offers. The git URL gives the last commit, not the working tree.
 */

import { strictEqual } from "node:assert";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { packagePath } from "../harness/base/package.ts";
import { checkAuthoring, type Run } from "./check-authoring.ts";

const REPOSITORY = packagePath(".");

const oracle = (power: number): string =>
  `interface Row { x: number }\nexport const square = ({ x }: Row): { y: number } => ({ y: x ** ${power} });\n`;

const PROJECT = {
  "package.json": '{ "private": true }',
  "square.bas": `10 CLEAR 49999: POKE 50001,165
20 POKE 50002,202
30 IF NOT PEEK 50011 THEN GO TO 30
40 POKE 50011,0: LET x=PEEK 50010: POKE 50000,x*x: GO TO 20
`,
  "oracle.ts": oracle(2),
  "square.case.yaml": `program: square.bas
oracle: oracle.ts
observer: { at: 50000, guards: { 1: 165 }, complete: { 2: 202 }, fields: { y: { offset: 0, type: u8 } } }
table:
  input: { at: 50010, ready: { 1: 1 }, fields: { x: { offset: 0, type: u8 } } }
  expect: square
  rows: [{ x: 0 }, { x: 2 }, { x: 3 }]
controls:
  doubles: { edit: { from: x*x, to: x+x }, fails: { rows: [3] } }
`,
};

async function checkInstallation(folder: string, source: string): Promise<Run> {
  mkdirSync(folder);
  for (const [name, text] of Object.entries(PROJECT)) writeFileSync(join(folder, name), text);
  await execa("npm", ["install", "--save-dev", source], { cwd: folder });

  const run: Run = async (code, ...words) => {
    const env = { PEEKPROOF_CACHE: join(folder, ".cache"), NO_COLOR: "1" };
    const { exitCode, all } = await execa("npx", ["--no", "--", ...words], {
      cwd: folder,
      env,
      all: true,
      reject: false,
    });
    strictEqual(exitCode, code, `${words.join(" ")}\n${all}`);
    return all;
  };
  const expectExit = (code: number, ...words: string[]) => run(code, "peekproof", ...words);
  // The cache is empty, so these two fetch the ROM at once.
  await Promise.all([expectExit(0, "test"), expectExit(0, "test")]);
  await expectExit(0, "test", "--update");
  await expectExit(0, "verify", "--replay");
  // The example emulator is a Spectrum, and the probes come with the package.
  const example = "node_modules/peekproof/dist/scripts/example-emulator.js";
  await expectExit(0, "qualify", "--grep", "square|memory-contention", "--emulator", example);
  await expectExit(1, "qualify", "--grep", "memory-contention", "--emulator", `${example} --no-contention`);
  writeFileSync(join(folder, "oracle.ts"), oracle(3));
  await expectExit(1, "test");
  return run;
}

const scratch = mkdtempSync(join(tmpdir(), "peekproof-install-"));
try {
  await execa("npm", ["pack", "--pack-destination", scratch], { cwd: REPOSITORY });
  const sources = { tarball: join(scratch, readdirSync(scratch)[0]!), git: `git+${pathToFileURL(REPOSITORY)}` };
  for (const [name, source] of Object.entries(sources)) {
    const run = await checkInstallation(join(scratch, name), source);
    console.log(`Installed from ${name}: the user's case passes, verifies, and fails with a wrong oracle.`);
    if (name !== "tarball") continue;
    await checkAuthoring(join(scratch, name), run);
    console.log("So do init, the schema, the report, the library with its types, and the Vitest entry.");
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

/** Part of the install check: `init`, the schema, the report and the library, from the installed package. */

import { match } from "node:assert";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { packagePath } from "../harness/base/package.ts";

/** Runs a command of the user's project, requires this exit code, and gives what it printed. */
export type Run = (code: number, ...words: string[]) => Promise<string>;

/** The manual's own example, so that what users paste is what is checked. */
function example(page: string, language: string, containing: string): string {
  const blocks = [...readFileSync(packagePath(`docs/${page}`), "utf8").matchAll(/^```(\w+)\r?\n(.*?)^```/gms)];
  return blocks.find(([, kind, code]) => kind === language && code!.includes(containing))![2]!;
}

const FILES = {
  "counter.bas": example("getting-started.md", "basic", "SCORE"),
  "own/zx81.b81": '10 PRINT "HELLO WORLD"\n',
  "own/blitz.bb2": 'NPrint "Hello there"\nMouseWait\nEnd\n',
  "counter.test.ts": example("library.md", "ts", "start("),
  "cases.test.ts": example("library.md", "ts", "registerCases("),
  "types.ts": `import { type CaseResult, start, testCases } from "peekproof";
export const results: CaseResult[] = await testCases("own");
// @ts-expect-error A time is a number of frames, or text such as "2s".
(await start("counter.bas")).wait({ frames: 5 });
// @ts-expect-error A press has no such option.
(await start("counter.bas")).press("A", { holds: 5 });
`,
};

const MEDIA = {
  "tape.tap": "counter.bas",
  "saved.p": "own/zx81.b81",
  "disk.adf": "own/blitz.bb2",
  "executable.exe": "own/blitz.bb2",
};

export async function checkAuthoring(folder: string, run: Run): Promise<void> {
  const read = (name: string): string => readFileSync(join(folder, name), "utf8");
  mkdirSync(join(folder, "own"));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);

  for (const [name, listing] of Object.entries(MEDIA)) await run(0, "peekproof", "build", listing, "-o", `own/${name}`);
  for (const name of ["zx81.b81", "blitz.bb2", ...Object.keys(MEDIA)]) await run(0, "peekproof", "init", `own/${name}`);
  await run(0, "peekproof", "init", "counter.bas", "-o", "cases/counter.case.yaml");
  await run(2, "peekproof", "init", "own/zx81.b81");
  match(await run(0, "peekproof", "test", "own", "cases", "--reporter", "html=report.html"), /7 of 7 controls caught/);
  match(read("report.html"), /--accent:.*7 cases passed.*data:image\/png/s);
  match(read("cases/counter.case.yaml"), /\$schema=\.\.\/node_modules\/peekproof\/dist\/case\.schema\.json\n/);
  match(read("node_modules/peekproof/dist/case.schema.json"), /"screenshot"/);

  const { devDependencies } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  const tools = ["vitest", "typescript", "@types/node"].map((name) => `${name}@${devDependencies[name]}`);
  await execa("npm", ["pkg", "set", "type=module"], { cwd: folder });
  await execa("npm", ["install", "--save-dev", ...tools], { cwd: folder });
  const strictly = "--noEmit --strict --skipLibCheck --module nodenext --target es2022".split(" ");
  await run(0, "tsc", ...strictly, "types.ts", "counter.test.ts", "cases.test.ts");
  match(await run(0, "vitest", "run"), /Tests +2 passed/);
  writeFileSync(join(folder, "counter.bas"), FILES["counter.bas"].replace("score=0", "score=1"));
  match(await run(1, "vitest", "run"), /counter\.case\.yaml:\d+: step 1.*Tests +2 failed/s);
}

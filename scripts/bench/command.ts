/** Runs the built command as a user does, from the start of the process to its end. */

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { median } from "./measure.ts";

export const REPOSITORY = fileURLToPath(new URL("../../../", import.meta.url));
export const PEEKPROOF = join(REPOSITORY, "dist/harness/cli/main.js");

/** With extra certificates Node takes three times as long to start, which would flatter every ratio to that. */
const env = { NODE_EXTRA_CA_CERTS: undefined };

/** The peak that `resourceUsage` gives starts from the parent's. */
const TELLS_PEAK_MEMORY = `data:text/javascript,import{readFileSync}from"node:fs";
  process.on("exit",()=>console.error(readFileSync("/proc/self/status","utf8")))`;

/** The median over some runs of Node, after one that fills the caches. It throws unless each exits with 0. */
export async function secondsFor(words: readonly string[], cwd: string, runs: number): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run <= runs; run++)
    times.push((await execa(process.execPath, words, { cwd, env, stdout: "ignore" })).durationMs / 1000);
  return median(times.slice(1));
}

/** One run's time, and the peak memory of the whole process, whose threads include the workers. */
export async function usageOf(words: readonly string[], cwd: string): Promise<{ seconds: number; megabytes: number }> {
  const options = { cwd, env, stdout: "ignore" } as const;
  const { stderr, durationMs } = await execa(process.execPath, ["--import", TELLS_PEAK_MEMORY, ...words], options);
  const kibibytes = [...stderr.matchAll(/^VmHWM:\s+(\d+) kB$/gm)].map(([, number]) => Number(number));
  return { seconds: durationMs / 1000, megabytes: Math.round((Math.max(...kibibytes) * 1024) / 1e6) };
}

export type Files = Readonly<Record<string, string | Uint8Array>>;

export async function inProject<Result>(files: Files, work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "peekproof-bench-"));
  try {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export const rounded = (number: number, places = 2): number => Number(number.toFixed(places));

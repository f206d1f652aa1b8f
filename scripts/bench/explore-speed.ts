/** How much of `explore`'s time the guest's frames have, by V8's profiler, and what a second worker adds. */

import { readdirSync, readFileSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { join } from "node:path";
import { execa } from "execa";
import { inProject, PEEKPROOF, rounded } from "./command.ts";
import { CHOSEN_GAMES, sourceOf } from "./explore.ts";
import type { Bench } from "./measure.ts";

/** In each worker's first seconds, V8 is still compiling on another core. */
const SECONDS = { profile: 15, ratio: 25 } as const;
/** Our own listeners, which a frame calls. */
const LISTENERS = ["flush", "follow", "noteStatement"];

/** A worker that waits for its next job does so in the second. */
const IDLE = ["(idle)", "atomicsWaitLoop"];

type Times = Record<"frames" | "guest" | "all", number>;

/** In microseconds. `guest` is `frames` less our listeners. Time that a thread spends idle is in none. */
function timesIn({ nodes, samples = [], timeDeltas = [] }: Profiler.Profile): Times {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const stacks = new Map<number, readonly string[]>();
  const walk = ({ id, callFrame, children = [] }: Profiler.ProfileNode, callers: readonly string[]): void => {
    stacks.set(id, [...callers, callFrame.functionName]);
    for (const child of children) walk(byId.get(child)!, stacks.get(id)!);
  };
  walk(nodes[0]!, []);
  const sum = (counts: (stack: readonly string[]) => boolean): number =>
    samples.reduce((total, id, at) => total + (counts(stacks.get(id)!) ? timeDeltas[at]! : 0), 0);
  return {
    frames: sum((stack) => stack.includes("advance")),
    guest: sum((stack) => stack.includes("advance") && !LISTENERS.some((name) => stack.includes(name))),
    all: sum((stack) => !IDLE.includes(stack.at(-1)!)),
  };
}

/** From the start of the process to its end. */
async function framesInASecond(cwd: string, limit: string, jobs: number, ...nodeFlags: string[]): Promise<number> {
  const words = [...nodeFlags, PEEKPROOF, "explore", "a.case.yaml", limit, `--jobs=${jobs}`, "--json"];
  const { stdout, durationMs } = await execa(process.execPath, words, { cwd });
  return (1000 * JSON.parse(stdout).frames) / durationMs;
}

async function sharesIn(folder: string): Promise<object> {
  await framesInASecond(folder, `--seconds=${SECONDS.profile}`, 1, "--cpu-prof");
  const threads = readdirSync(folder)
    .filter((name) => name.endsWith(".cpuprofile"))
    .map((name) => timesIn(JSON.parse(readFileSync(join(folder, name), "utf8"))));
  const total = (key: keyof Times): number => threads.reduce((sum, times) => sum + times[key], 0);
  const percent = (key: keyof Times): number => Math.round((100 * total(key)) / total("all"));
  return { "% in frames": percent("frames"), "% less our listeners": percent("guest") };
}

async function speedsIn(folder: string): Promise<object> {
  const limit = `--seconds=${SECONDS.ratio}`;
  const [one, two] = [await framesInASecond(folder, limit, 1), await framesInASecond(folder, limit, 2)];
  return { "frames a second": Math.round(one), "two workers ×": rounded(two / one) };
}

async function forEachGame(measure: (folder: string) => Promise<object>): Promise<Record<string, object>> {
  const table: Record<string, object> = {};
  for (const game of CHOSEN_GAMES)
    await inProject({ [game.file]: sourceOf(game), "a.case.yaml": game.head }, async (folder) => {
      // This fills the caches.
      await framesInASecond(folder, "--frames=10", 1);
      table[game.file] = await measure(folder);
    });
  return table;
}

export const shares: Bench = async () => ({ peer: "its whole time", table: await forEachGame(sharesIn) });
export const workers: Bench = async () => ({ peer: "itself with one worker", table: await forEachGame(speedsIn) });

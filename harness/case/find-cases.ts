import { statSync } from "node:fs";
import { resolve } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { InputError } from "../../machines/machine.ts";

const SEARCH = { absolute: true, expandDirectories: false, caseSensitiveMatch: false, ignore: ["**/node_modules/**"] };

function casesAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return globSync("**/*.case.{yaml,yml}", { ...SEARCH, cwd: resolve(path) });
  if (!stats) return isDynamicPattern(path) ? globSync(path, SEARCH) : [];
  if (!/\.ya?ml$/i.test(path))
    throw new InputError(
      `${path} is not a case: a case is a *.case.yaml file. \`peekproof run\` runs a program alone.`,
    );
  return [path];
}

/** The cases that each path names or holds. A path with none is an error, so that a slip cannot leave cases unrun. */
export function findCases(paths: readonly string[]): string[] {
  const found = paths.flatMap((path) => {
    const cases = casesAt(path);
    if (cases.length === 0)
      throw new InputError(`found no *.case.yaml at or below ${path === "." ? "the current folder" : path}.`);
    return cases.map((each) => resolve(each));
  });
  return [...new Set(found)].sort();
}

/** Cases are dealt out in turn, since neighbours tend to cost about the same. */
export function inShard(cases: readonly string[], shard: string): string[] {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(shard)?.map(Number) ?? [];
  if (index < 1 || index > count) throw new InputError(`--shard ${shard}: write I/N with I from 1 to N, such as 2/3.`);
  if (index > cases.length)
    throw new InputError(`--shard ${shard} has no case, since there are only ${cases.length}. Use fewer shards.`);
  return cases.filter((_, at) => at % count === index - 1);
}

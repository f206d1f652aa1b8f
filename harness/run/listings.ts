/** Matches the lines of a run's listings, which a variant may have edited, to those of the files on disk. */

import { existsSync } from "node:fs";
import type { Model, ProgramFile } from "../../machines/machine.ts";
import type { LineCount } from "../../machines/outline.ts";
import { outerPath } from "../program/archive.ts";
import { readProgramFile } from "../program/files.ts";

/** The text on disk of each listing, by file. One that the case's build has made is not there. */
export function listingsOnDisk(model: Model, files: readonly ProgramFile[]): Map<string, string> {
  const listings = files.filter(({ name, content }) => typeof content === "string" && existsSync(outerPath(name)));
  return new Map(listings.map(({ name }) => [name, readProgramFile(model, name).content as string]));
}

/** For each of `ours`, its line on disk. An edited line has none, nor has one between edits that add or remove lines. */
function linesOnDisk(ours: readonly string[], stored: readonly string[]): (number | undefined)[] {
  const added = ours.length - stored.length;
  if (added === 0) return ours.map((row, index) => (row === stored[index] ? index + 1 : undefined));
  const first = ours.findIndex((row, index) => row !== stored[index]);
  const unmoved = first < 0 ? ours.length : first;
  const last = ours.findLastIndex((row, index) => index - added < unmoved || row !== stored[index - added]);
  return ours.map((_, index) => (index < unmoved ? index + 1 : index > last ? index + 1 - added : undefined));
}

/** The counts by the lines on disk. A line is left out if any of its rows is not as it is there. */
export function countsOnDisk(
  onDisk: ReadonlyMap<string, string>,
  files: readonly ProgramFile[],
  counts: readonly LineCount[],
): LineCount[] {
  return [...onDisk].flatMap(([file, stored]) => {
    const ours = files.find(({ name }) => name === file)!.content as string;
    const lines = linesOnDisk(ours.split("\n"), stored.split("\n"));
    return counts.flatMap((each) => {
      const line = each.file === file ? lines[each.line - 1] : undefined;
      if (line === undefined) return [];
      const rows = lines.slice(each.line - 1, each.line - 1 + (each.rows ?? 1));
      return rows.every((row, index) => row === line + index) ? [{ ...each, line }] : [];
    });
  });
}

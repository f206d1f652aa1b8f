/** Replaces a case's evidence, all at once. */

import { existsSync, linkSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isUsersError } from "../files.ts";
import { filesIn, readableFolder, sideFolder } from "./folders.ts";
import { describeDifference, type Rgba } from "./pictures.ts";
import { encodePng, readPng } from "./png.ts";

/** Records as text and pictures as pixels, by their path in the case's folder. */
export type EvidenceFiles = ReadonlyMap<string, string | Rgba>;

function holds(path: string, content: string | Rgba): boolean {
  try {
    if (typeof content === "string") return readFileSync(path, "utf8").replaceAll("\r\n", "\n") === content;
    return describeDifference(readPng(path), content) === undefined;
  } catch (error) {
    if (isUsersError(error)) return false;
    throw error;
  }
}

/** A hard link carries an unchanged file over, untouched. A file system without them gets it written again. */
function linked(from: string, to: string): boolean {
  try {
    linkSync(from, to);
    return true;
  } catch {
    return false;
  }
}

export function updateEvidence(folder: string, files: EvidenceFiles): { updated: string[]; removed: string[] } {
  const previous = sideFolder(folder, "previous");
  if (readableFolder(folder) === previous) renameSync(previous, folder);
  const written = new Set(
    [...files].filter(([name, content]) => !holds(join(folder, name), content)).map(([name]) => name),
  );
  const changes = { updated: [...written], removed: filesIn(folder).filter((name) => !files.has(name)) };
  if (written.size + changes.removed.length === 0) return changes;

  mkdirSync(dirname(folder), { recursive: true });
  const scratch = mkdtempSync(sideFolder(folder, "draft"));
  const draft = join(scratch, "case");
  try {
    for (const [name, content] of files) {
      const path = join(draft, name);
      mkdirSync(dirname(path), { recursive: true });
      if (!written.has(name) && linked(join(folder, name), path)) continue;
      writeFileSync(path, typeof content === "string" ? content : encodePng(content));
    }
    rmSync(previous, { recursive: true, force: true });
    if (existsSync(folder)) renameSync(folder, previous);
    renameSync(draft, folder);
    rmSync(previous, { recursive: true, force: true });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return changes;
}

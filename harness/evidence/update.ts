/** Replaces a case's evidence, all at once. */

import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../../machines/machine.ts";
import { isUsersError, shown } from "../base/files.ts";
import { describeDifference, type Rgba } from "../base/pictures.ts";
import { encodePng, readPng } from "../base/png.ts";
import { settlePrevious, withScratch } from "./drafts.ts";
import { filesIn, sideFolder } from "./folders.ts";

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

/** The folders come first, so that a draft which is taken away meanwhile gives an error and not a part of the files. */
function writeDraft(draft: string, folder: string, files: EvidenceFiles, changed: ReadonlySet<string>): void {
  for (const name of files.keys()) mkdirSync(dirname(join(draft, name)), { recursive: true });
  for (const [name, content] of files) {
    const path = join(draft, name);
    if (!changed.has(name) && linked(join(folder, name), path)) continue;
    writeFileSync(path, typeof content === "string" ? content : encodePng(content));
  }
}

export function updateEvidence(folder: string, files: EvidenceFiles): { updated: string[]; removed: string[] } {
  settlePrevious(folder);
  const updated = [...files].filter(([name, content]) => !holds(join(folder, name), content)).map(([name]) => name);
  const removed = filesIn(folder).filter((name) => !files.has(name));
  if (updated.length + removed.length === 0) return { updated, removed };

  try {
    mkdirSync(dirname(folder), { recursive: true });
    withScratch(folder, (scratch) => {
      const draft = join(scratch, "case");
      writeDraft(draft, folder, files, new Set(updated));
      if (existsSync(folder)) renameSync(folder, sideFolder(folder, "previous"));
      renameSync(draft, folder);
    });
  } catch (error) {
    if (!isUsersError(error)) throw error;
    throw new InputError(`${shown(folder)} could not be updated, and is as it was: ${error.message}`);
  } finally {
    settlePrevious(folder);
  }
  return { updated, removed };
}

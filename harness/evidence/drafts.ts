/** The hidden folders that an update works in, taking turns with other updates, and clearing up after one that was killed. */

import { existsSync, mkdtempSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { threadId } from "node:worker_threads";
import { InputError } from "../../machines/machine.ts";
import { shown } from "../base/files.ts";
import { entriesIn, walk } from "../base/walk.ts";
import { sideFolder } from "./folders.ts";

const SIDE_FOLDER = /^\.(.+\.case(?:@[\w-]+)?)\.(previous|draft(?:-(\d+)-(?:(\d+)_)?)?\w{6})$/;
/** Process ids are used again, so a draft of this age is given up whoever has its id now. */
const LONGEST_UPDATE_MS = 60 * 60 * 1000;
const LONGEST_WAIT_MS = 30_000;
const LONGEST_PAUSE_MS = 50;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Whether this is a draft that another process or thread is working in. */
function isInUse(path: string): boolean {
  const [, , , pid, thread = threadId] = SIDE_FOLDER.exec(basename(path)) ?? [];
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || !Number(pid)) return false;
  const age = Date.now() - stats.mtimeMs;
  // In a container, a process that was killed may well have had our id.
  if (Number(pid) === process.pid) return Number(thread) !== threadId && age < 1000 * process.uptime();
  return isRunning(Number(pid)) && age < LONGEST_UPDATE_MS;
}

function otherDraft(folder: string): string | undefined {
  const start = basename(sideFolder(folder, "draft"));
  return entriesIn(dirname(folder), (name) => name.startsWith(start)).find(({ path }) => isInUse(path))?.path;
}

/** Puts back evidence that was moved aside and never replaced, or discards it if it was. */
export function settlePrevious(folder: string, scratch: string): void {
  const previous = sideFolder(folder, "previous");
  if (!existsSync(previous)) return;
  // It changes its name before it is removed, so that a part of it can never be taken for the evidence.
  const discarded = join(scratch, "former");
  renameSync(previous, existsSync(folder) ? discarded : folder);
  rmSync(discarded, { recursive: true, force: true });
}

/**
 * Gives `work` an empty hidden folder beside a case's, and then removes it. That folder is also the lock: each update
 * makes its own before it looks for another's, so of two that overlap at least one sees the other, and tries again.
 */
export function withScratch<Result>(folder: string, work: (scratch: string) => Result): Result {
  for (const deadline = Date.now() + LONGEST_WAIT_MS; ; ) {
    const scratch = mkdtempSync(sideFolder(folder, `draft-${process.pid}-${threadId}_`));
    try {
      const other = otherDraft(folder);
      if (!other) return work(scratch);
      if (Date.now() > deadline)
        throw new InputError(`another update has not finished with ${shown(other)}. If none is running, delete that.`);
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * LONGEST_PAUSE_MS);
  }
}

/** Clears up after every killed update below `root`, whether or not its case is still there. */
export function tidyEvidence(root: string): void {
  for (const { name, path, isFolder } of [...walk(root, (name) => name !== "node_modules" && name !== ".git")]) {
    const [, caseName, role] = SIDE_FOLDER.exec(name) ?? [];
    if (!isFolder || !caseName) continue;
    const folder = join(dirname(path), caseName);
    if (role === "previous") withScratch(folder, (scratch) => settlePrevious(folder, scratch));
    else if (!isInUse(path)) rmSync(path, { recursive: true, force: true });
  }
}

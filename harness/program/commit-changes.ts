/** Makes a guest's changes in the user's folders. */

import { randomUUID } from "node:crypto";
import {
  accessSync,
  chmodSync,
  constants,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../../machines/machine.ts";
import type { FileChange } from "../../machines/shell.ts";
import { isUsersError, shown } from "../base/files.ts";
import { foldersUpFrom, realPath } from "../base/walk.ts";
import type { HostFolder } from "./host-folder.ts";

function ifThere(path: string): Stats | undefined {
  // A file may stand where one of its folders is going to be.
  const isReachable = foldersUpFrom(dirname(path))
    .reverse()
    .every((folder) => statSync(folder, { throwIfNoEntry: false })?.isDirectory());
  return isReachable ? statSync(path, { throwIfNoEntry: false }) : undefined;
}

/**
 * Every file is first written under another name, so that a full disk or a read-only file changes nothing. Each then
 * appears whole, by a rename.
 */
export function commitChanges(volumes: Readonly<Record<string, HostFolder>>, changes: readonly FileChange[]): void {
  const located = changes.map((change) => ({ ...change, path: join(volumes[change.volume]!.root, change.path) }));
  const pathsOf = (kind: FileChange["kind"]): string[] =>
    located.filter((each) => each.kind === kind).map(({ path }) => path);
  const removed = new Set([...pathsOf("removed file"), ...pathsOf("removed folder")]);
  const drafts = new Map<string, string>();
  let current = "";
  try {
    // A folder that is renamed leaves its barred links behind, where the guest may since have made their names anew.
    for (const { volume, path } of changes) {
      current = join(volumes[volume]!.root, path);
      const barred = volumes[volume]!.barredAlong(path);
      if (!barred) continue;
      current = barred.path;
      throw new InputError(`it is ${barred.why}. No file was changed.`);
    }
    for (const change of located) {
      current = change.path;
      const old = ifThere(current);
      const home = foldersUpFrom(dirname(current)).find(
        (folder) => !removed.has(folder) && ifThere(folder)?.isDirectory(),
      )!;
      for (const path of old ? [home, current] : [home]) accessSync(path, constants.W_OK);
      if (change.kind !== "file") continue;
      const draft = join(home, `.peekproof-${randomUUID()}`);
      // The guest is shown a link only if it leads to a file in the same volume.
      drafts.set(draft, change.isNew ? current : realPath(current));
      writeFileSync(draft, change.bytes);
      if (old?.isFile()) chmodSync(draft, old.mode);
    }
    for (current of pathsOf("removed file")) rmSync(current);
    for (current of pathsOf("removed folder").sort().reverse()) removeIfEmpty(current);
    for (current of pathsOf("folder")) mkdirSync(current, { recursive: true });
    for (const [draft, path] of drafts) {
      current = path;
      renameSync(draft, path);
    }
  } catch (error) {
    throw isUsersError(error) ? new InputError(`${shown(current)} could not be changed: ${error.message}`) : error;
  } finally {
    for (const draft of drafts.keys()) rmSync(draft, { force: true });
  }
}

/** It may hold what the guest was never shown. */
function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOTEMPTY") throw error;
  }
}

/** Notices the files that are saved, made or removed. */

import { EventEmitter, once } from "node:events";
import { existsSync, realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type ChokidarOptions, watch } from "chokidar";
import { pathInside } from "../base/files.ts";
import { inert } from "../base/text.ts";

/** An editor saves in several steps, and often several files at once. */
const SETTLING_MS = 100;
/** A file's times come from a coarser clock than ours. */
const CLOCK_GRAIN_MS = 20;
const NOT_ENTERED = ["node_modules", ".git"];

/** The folder itself, or else the nearest above it that exists. */
function nearestFolder(path: string): string {
  return existsSync(path) && statSync(path).isDirectory() ? path : nearestFolder(dirname(path));
}

/** A build's products are read from a copy that has since gone. */
const wasTemporary = (path: string): boolean =>
  !existsSync(dirname(path)) && realpathSync(nearestFolder(path)) === realpathSync(tmpdir());

export class Saves {
  private readonly changed = new Set<string>();
  private readonly events = new EventEmitter();
  private readonly trees: string[] = [];
  private readonly folders = new Set<string>();

  constructor(private readonly isIgnored: (path: string) => boolean) {}

  /** Watches everything at or below each path. */
  async watchTrees(paths: readonly string[]): Promise<void> {
    this.trees.push(...paths.map((path) => nearestFolder(resolve(path))));
    await this.listen(this.trees, { ignored: (path) => NOT_ENTERED.includes(basename(path)) });
  }

  /** Watches files that lie elsewhere. They were read at `since` or later, so a change from then on counts. */
  async watchFiles(paths: readonly string[], since: number): Promise<void> {
    const folderOf = (path: string): string => nearestFolder(dirname(path));
    const unwatched = paths.filter(
      (path) => !this.isInTrees(path) && !wasTemporary(path) && !this.folders.has(folderOf(path)),
    );
    if (unwatched.length === 0) return;
    const folders = new Set(unwatched.map(folderOf));
    for (const folder of folders) this.folders.add(folder);
    await this.listen([...folders], { depth: 0 });
    for (const path of unwatched)
      if (existsSync(path) && statSync(path).ctimeMs > since - CLOCK_GRAIN_MS) this.note(path);
  }

  /** Waits for a change, if there has been none, and gives all that have come since the last call. */
  async next(): Promise<string[]> {
    if (this.changed.size === 0) await once(this.events, "save");
    await setTimeout(SETTLING_MS);
    const paths = [...this.changed];
    this.changed.clear();
    return paths;
  }

  private isInTrees(path: string): boolean {
    const isEntered = (inside: string | undefined): boolean =>
      inside !== undefined && !inside.split("/").some((part) => NOT_ENTERED.includes(part));
    return this.trees.some((tree) => isEntered(pathInside(tree, path)));
  }

  private note(path: string): void {
    if (this.isIgnored(path)) return;
    this.changed.add(path);
    this.events.emit("save");
  }

  private listen(folders: string[], options: ChokidarOptions): Promise<void> {
    return new Promise((ready) => {
      watch(folders, { ...options, ignoreInitial: true })
        .on("all", (_event, path) => this.note(resolve(path)))
        .on("error", (error) => console.error(`peekproof: ${inert(`${error}`)}`))
        .once("ready", ready);
    });
  }
}

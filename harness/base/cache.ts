import { randomUUID } from "node:crypto";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import envPaths from "env-paths";

export function cachePath(...parts: string[]): string {
  return resolve(process.env.PEEKPROOF_CACHE || envPaths("peekproof", { suffix: "" }).cache, ...parts);
}

/** A rename is atomic, so processes that write at once each leave a whole file. */
export function writeAtomically(path: string, bytes: Uint8Array): void {
  const draft = `${path}.${randomUUID()}`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(draft, bytes);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

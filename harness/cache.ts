import { resolve } from "node:path";
import envPaths from "env-paths";

export function cachePath(...parts: string[]): string {
  return resolve(process.env.PEEKPROOF_CACHE || envPaths("peekproof", { suffix: "" }).cache, ...parts);
}

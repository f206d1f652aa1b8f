/** Fetches a package's tarball with `npm pack`, which honours the user's registry and proxy, and installs and runs nothing. */

import { readdir, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ToolResult } from "../tools/requests.ts";
import { Supervisor } from "../tools/supervisor.ts";

const TIME_LIMIT_SECONDS = 120;
/** npm repeats a request that fails, as often as `fetch-retries` says, but not a reply that breaks off part of the way. */
const TRIES_AFTER_A_BREAK = 3;
const BROKEN_OFF = /\baborted\b/;

/**
 * `npm run` and `npx` hand all their own flags down as `npm_config_` variables. Those that say how to reach the registry
 * are for us too. The rest, such as `--dry-run` and `--workspace`, were meant for that command alone.
 */
const NPM_SETTING = /^npm_config_/i;
const REGISTRY_SETTING =
  /^npm_config_(@|\/\/|_|fetch[-_]|(registry|replace.registry.host|(https.|no)?proxy|ca|cafile|cert|key|strict.ssl|local.address|maxsockets|offline|cache|prefix|userconfig|globalconfig)$)/i;

/** These outrank any `.npmrc`. */
const FLAGS = [
  "--dry-run=false",
  "--ignore-scripts",
  // npm runs in the user's folder, to find the project's `.npmrc`. This stops it applying the project's `devEngines`.
  "--force",
  // npm's own waits come to 70 seconds on a computer that is offline.
  "--fetch-retry-mintimeout=250",
  "--fetch-retry-maxtimeout=5000",
  "--loglevel=error",
  "--color=false",
  "--update-notifier=false",
];

const environment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !NPM_SETTING.test(name) || REGISTRY_SETTING.test(name)),
  );

function reasonFor({ startError, timedOut, exitCode, signal, stderr }: ToolResult): string {
  if (startError === "ENOENT") return "npm is not installed or not on the PATH";
  if (startError) return `npm could not be run (${startError})`;
  if (timedOut) return `npm ran past the limit of ${TIME_LIMIT_SECONDS} seconds`;
  return `npm gave no package, and ended with ${signal ?? `exit code ${exitCode}`}.\n${stderr}`.trim();
}

export async function fetchTarball(spec: string): Promise<Uint8Array> {
  const supervisor = new Supervisor();
  try {
    const folder = await supervisor.ask("makeFolder", join(tmpdir(), "peekproof-download-"));
    const command = ["npm", "pack", spec, "--pack-destination", folder, ...FLAGS];
    const tool = { command, cwd: process.cwd(), env: environment(), seconds: TIME_LIMIT_SECONDS };
    for (let tries = 1; ; tries++) {
      const npm = await supervisor.ask("run", tool);
      const [tarball] = await readdir(folder);
      if (npm.exitCode === 0 && tarball) return await readFile(join(folder, tarball));
      if (tries === TRIES_AFTER_A_BREAK || !BROKEN_OFF.test(npm.stderr)) throw new Error(reasonFor(npm));
    }
  } finally {
    await supervisor.close();
  }
}

/**
 * The supervisor's entry. It runs tools for Peekproof and owns their temporary folder. When Peekproof goes, the channel
 * closes, and it ends the tool and removes the folder. A signal handler in Peekproof could not do that: a worker gets no
 * signals, a thread that is running a case cannot attend to them, and SIGKILL has no handler.
 */

import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { execa, type Subprocess } from "execa";
import { IN_OWN_GROUP, killTree } from "./process-tree.ts";
import type { Reply, Request, Requests } from "./requests.ts";

const OUTPUT_CHARACTERS_KEPT = 16 * 1024;
/** For a tool to pass SIGTERM on to children that have left its group, as those of ninja do. */
const GRACE_MS = 500;
/** Output can arrive after the tool's exit, but a daemon that it started can hold its pipes open for ever. */
const LAST_OUTPUT_MS = 500;

let folder: string | undefined;
let running: Subprocess | undefined;

function tailOf(stream: Readable | null): () => string {
  let tail = "";
  stream?.setEncoding("utf8").on("data", (chunk: string) => {
    tail = (tail + chunk).slice(-OUTPUT_CHARACTERS_KEPT);
  });
  return () => tail;
}

async function stopTool(): Promise<void> {
  const tool = running;
  if (!tool) return;
  killTree(tool, "SIGTERM");
  await Promise.race([tool, sleep(GRACE_MS)]);
  killTree(tool);
}

const requests: Requests = {
  makeFolder(prefix) {
    folder = realpathSync(mkdtempSync(prefix));
    return folder;
  },

  async run({ command: [file, ...words], cwd, env, seconds }) {
    const options = { cwd, env, extendEnv: false, stdin: "ignore", buffer: false, reject: false } as const;
    const tool = execa(file!, words, { ...options, detached: IN_OWN_GROUP, cleanup: false });
    if (tool.pid === undefined) {
      const { code = "EINVAL" } = await tool;
      return { startError: code, timedOut: false, exitCode: null, signal: null, stdout: "", stderr: "" };
    }
    running = tool;
    const [stdout, stderr] = [tailOf(tool.stdout), tailOf(tool.stderr)];
    let timedOut = false;
    const timer = setTimeout(() => {
      timedOut = true;
      stopTool();
    }, 1000 * seconds);
    const [exitCode, signal] = await once(tool, "exit");
    clearTimeout(timer);
    await Promise.race([tool, sleep(LAST_OUTPUT_MS)]);
    killTree(tool);
    running = undefined;
    return { timedOut, exitCode, signal, stdout: stdout(), stderr: stderr() };
  },

  removeFolder() {
    if (folder) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    folder = undefined;
  },
};

async function answer([name, ...details]: Request): Promise<Reply> {
  try {
    return { value: await Reflect.apply(requests[name], requests, details) };
  } catch (error) {
    return { error: (error as Error).message };
  }
}

async function shutDown(): Promise<void> {
  await stopTool();
  process.exit();
}

// With a callback, a reply that nobody is left to read is not an error.
process.on("message", async (request: Request) => process.send!(await answer(request), () => {}));
for (const event of ["disconnect", "SIGINT", "SIGTERM", "SIGHUP"]) process.on(event, shutDown);
process.on("exit", requests.removeFolder);

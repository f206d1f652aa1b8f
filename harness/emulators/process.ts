/** Another emulator as a child process. It has a scratch folder of its own, and leaves nothing behind. */

import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { execa, type ResultPromise } from "execa";
import { EmulatorFailure } from "../../machines/remote.ts";
import { writeOutput } from "../base/files.ts";
import { inMebibytes, MIB } from "../base/limits.ts";
import { IN_OWN_GROUP, killTree } from "../base/tools/process-tree.ts";

export interface Launch {
  readonly command: string;
  /** What messages call it, if not by its command. */
  readonly name?: string;
  /** Given the scratch folder. */
  readonly args: (folder: string) => readonly string[];
  /** Written to the scratch folder first. */
  readonly files?: Readonly<Record<string, string | Uint8Array>>;
  readonly env?: Readonly<Record<string, string>>;
  /** The user's own command runs where they are, with their environment. Any other has the scratch folder as its home. */
  readonly isUsers?: boolean;
  /** For each reply. */
  readonly timeLimitSeconds?: number;
}

export const TIME_LIMIT_SECONDS = 30;
/** Debian puts some emulators among the games. */
export const searchPath = (): string => `${process.env.PATH}${delimiter}/usr/games`;

const LONGEST_REPLY_BYTES = 16 * MIB;
/** How much of its last output a failure shows. */
const LAST_WORDS = 400;
/** What a process has written can arrive after the news of its end. */
const LAST_WORDS_MS = 200;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

const running = new Set<EmulatorProcess>();

function abandonAll(): void {
  for (const emulator of running) emulator.abandon();
}

/** The signal is then raised again, to do what it would have done. */
function interrupted(signal: NodeJS.Signals): void {
  abandonAll();
  process.kill(process.pid, signal);
}

function guard(change: "on" | "off"): void {
  process[change]("exit", abandonAll);
  for (const signal of SIGNALS) process[change](signal, interrupted);
}

export class EmulatorProcess {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "peekproof-emulator-")));
  private readonly child: ResultPromise;
  private readonly exited: Promise<unknown>;
  private output = "";
  private diagnostics = "";
  private onOutput: (() => void) | undefined;
  /** Why it will say no more. */
  private cause: string | undefined;

  constructor(private readonly launch: Launch) {
    const { command, args, files = {}, env, isUsers = false } = launch;
    if (running.size === 0) guard("on");
    running.add(this);
    for (const [name, content] of Object.entries(files)) this.writeFile(name, content);
    const isolation = { PATH: searchPath(), HOME: this.folder, SDL_VIDEODRIVER: "dummy" };
    this.child = execa(command, args(this.folder), {
      cwd: isUsers ? undefined : this.folder,
      extendEnv: isUsers,
      env: { ...(!isUsers && isolation), TMPDIR: this.folder, ...env },
      buffer: false,
      reject: false,
      detached: IN_OWN_GROUP,
    });
    this.child.stdin?.on("error", () => {});
    this.child.stdout?.on("data", (chunk: Buffer) => {
      if (this.output.length > LONGEST_REPLY_BYTES)
        return this.stop(`printed more than ${inMebibytes(LONGEST_REPLY_BYTES)} with no reply`);
      this.output += chunk.toString("latin1");
      this.onOutput?.();
    });
    this.child.stderr?.on("data", (chunk: Buffer) => {
      this.diagnostics = (this.diagnostics + chunk).slice(-LAST_WORDS);
    });
    const done = this.child.then(({ code }) => code && this.stop(`could not be started (${code})`));
    // Its pipes may outlive it, in something that it started.
    const exit = new Promise((resolve) => this.child.once("exit", resolve));
    this.exited = Promise.race([done, exit]);
    this.child.once("exit", (exitCode, signal) => {
      const ended = (): void => this.stop(`ended ${signal ? `by ${signal}` : `with exit code ${exitCode}`}`);
      setTimeout(ended, LAST_WORDS_MS).unref();
      done.then(ended);
    });
  }

  get pid(): number {
    return this.child.pid!;
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  /** Gives its path. */
  writeFile(name: string, content: string | Uint8Array): string {
    writeOutput(this.path(name), content);
    return this.path(name);
  }

  send(text: string): void {
    this.child.stdin?.write(text);
  }

  signal(number: number): void {
    // Until its end has been noted, its id cannot have gone to another process.
    if (this.child.exitCode === null && this.child.signalCode === null) process.kill(this.pid, number);
  }

  /** Its output, up to the end of the next match of `pattern`. */
  async receive(pattern: RegExp): Promise<string> {
    const { timeLimitSeconds: seconds = TIME_LIMIT_SECONDS } = this.launch;
    const timer = setTimeout(() => this.stop(`gave no reply within the time limit of ${seconds} s`), seconds * 1000);
    try {
      for (;;) {
        const found = pattern.exec(this.output);
        if (found) {
          const reply = this.output.slice(0, found.index + found[0].length);
          this.output = this.output.slice(reply.length);
          return reply;
        }
        this.requireRunning();
        await new Promise<void>((resolve) => {
          this.onOutput = resolve;
        });
      }
    } finally {
      clearTimeout(timer);
    }
  }

  /** Throws if the process has gone. */
  requireRunning(): void {
    if (this.cause) throw this.error(this.cause);
  }

  error(complaint: string): EmulatorFailure {
    const { command, name = command } = this.launch;
    const lastWords = `${this.output.slice(-LAST_WORDS)}\n${this.diagnostics}`.trim().slice(-LAST_WORDS);
    return new EmulatorFailure(`${name} ${complaint}.${lastWords && ` It last said:\n${lastWords}`}`);
  }

  async close(): Promise<void> {
    this.stop("was closed");
    await this.exited;
    this.abandon();
  }

  /** Ends it without waiting. */
  abandon(): void {
    this.stop("was closed");
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    if (running.delete(this) && running.size === 0) guard("off");
  }

  private stop(cause: string): void {
    if (this.cause) return;
    this.cause = cause;
    // Some ignore SIGTERM.
    if (this.child) killTree(this.child);
    this.onOutput?.();
  }
}

/**
 * Follows the shell that a disk boots, to tell how its program ends. That is when a command fails and so stops the
 * startup-sequence, or else when the sequence is over and has left nothing running. The code is then that of the last
 * command to have come from a disk.
 */

import type { Report } from "../../machine.ts";
import { FAILURE_CODE } from "../blitz/errors.ts";
import { runTimeErrorIn } from "../blitz/observe.ts";
import { MOST_FRAMES_TO_TIDY_UP } from "./command.ts";
import { execBase, type GuestMemory, NT_PROCESS, nodeType, tasksOf } from "./exec.ts";

const PR_CLI = 172;
const Cli = { returnCode: 12, failLevel: 20, standardInput: 28, currentInput: 32, module: 60 } as const;

/** It is never changed in place. */
export interface ShellState {
  readonly process: number;
  /** Those that there were before its first command. */
  readonly systemTasks: readonly number[];
  /** What the ending will be if nothing more is run, and whether it is to be told at once. */
  readonly last?: Report;
  readonly failed?: boolean;
  /** How many frames have ended since its command met a Blitz error. */
  readonly framesFailing?: number;
}

/** The CommandLineInterface of a task, or 0 if it is no shell. */
export const cliOf = (memory: GuestMemory, task: number): number =>
  nodeType(memory, task) === NT_PROCESS ? 4 * memory.long(task + PR_CLI) : 0;

export const hasOwnTasks = (memory: GuestMemory, exec: number, { systemTasks }: ShellState): boolean =>
  tasksOf(memory, exec).some((task) => !systemTasks.includes(task));

export const isTidyingUp = ({ framesFailing = 0 }: ShellState): boolean =>
  framesFailing > 0 && framesFailing < MOST_FRAMES_TO_TIDY_UP;

export const isInScript = (memory: GuestMemory, cli: number): boolean =>
  memory.long(cli + Cli.currentInput) !== memory.long(cli + Cli.standardInput);

function blitzErrorOf(memory: GuestMemory, cli: number): string | undefined {
  const first = 4 * memory.long(cli + Cli.module);
  return first ? runTimeErrorIn(memory, first + 4, 4 * memory.long(first) + 4) : undefined;
}

function reportOf(code: number, message: string | undefined): Report {
  return { kind: "report", code: `${code}`, line: 0, statement: 0, ...(message && { message }) };
}

/** Call as `task` calls UnLoadSeg. A shell does so for each command that has returned, once it has stored the code. */
export function afterUnload(memory: GuestMemory, shell: ShellState, task: number, segments: number): ShellState {
  const cli = cliOf(memory, task);
  if (!cli || !segments || segments !== memory.long(cli + Cli.module)) return shell;
  const code = memory.long(cli + Cli.returnCode) | 0;
  const message = blitzErrorOf(memory, cli);
  const last = reportOf(code, message);
  const failed = shell.failed || message !== undefined;
  if (task !== shell.process) return shell.failed ? shell : { ...shell, last, failed };
  const { process, systemTasks, framesFailing = 0 } = shell;
  if (framesFailing >= MOST_FRAMES_TO_TIDY_UP) return { process, systemTasks };
  if (failed || code >= memory.long(cli + Cli.failLevel)) return { process, systemTasks, last, failed: true };
  // A command that is typed at the prompt, and works, ends nothing.
  return isInScript(memory, cli) ? { ...shell, last } : shell;
}

function isAtPrompt(memory: GuestMemory, { process }: ShellState): boolean {
  const cli = cliOf(memory, process);
  return cli !== 0 && !isInScript(memory, cli) && !memory.long(cli + Cli.module);
}

/** Whether the program has returned, though its ending has yet to be told. What asks for input then is the shell. */
export function isBackAtPrompt(memory: GuestMemory, shell: ShellState): boolean {
  const exec = execBase(memory);
  return (
    shell.last !== undefined && exec !== undefined && isAtPrompt(memory, shell) && !hasOwnTasks(memory, exec, shell)
  );
}

/** `idleExec` is Exec's base if no task is running, when its lists can be trusted. */
function hasFinished(memory: GuestMemory, shell: ShellState, idleExec: number | undefined): boolean {
  if (idleExec === undefined) return false;
  const isOver = isAtPrompt(memory, shell) || !tasksOf(memory, idleExec).includes(shell.process);
  return isOver && !hasOwnTasks(memory, idleExec, shell);
}

/** Call after each frame. It tells of the ending, or of a Blitz error that has not led to one in time. */
export function afterFrame(
  memory: GuestMemory,
  shell: ShellState,
  idleExec: number | undefined,
): [shell: ShellState, ending?: Report] {
  const { process, systemTasks, last, failed, framesFailing = 0 } = shell;
  if (last && (failed || hasFinished(memory, shell, idleExec))) return [{ process, systemTasks }, last];
  const cli = cliOf(memory, process);
  const message = cli ? blitzErrorOf(memory, cli) : undefined;
  if (!message) return [framesFailing ? { ...shell, framesFailing: 0 } : shell];
  const failing = { ...shell, framesFailing: framesFailing + 1 };
  return failing.framesFailing === MOST_FRAMES_TO_TIDY_UP ? [failing, reportOf(FAILURE_CODE, message)] : [failing];
}

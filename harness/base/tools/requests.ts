/** What the supervisor can be asked. It has one temporary folder and runs one tool at a time. */

import { InputError } from "../../../machines/machine.ts";

export interface ToolRun {
  readonly command: readonly string[];
  readonly cwd: string;
  /** The whole environment. */
  readonly env: NodeJS.ProcessEnv;
  readonly seconds: number;
}

export interface ToolResult {
  /** The system's code, such as ENOENT, if the tool could not be started. */
  readonly startError?: string;
  readonly timedOut: boolean;
  readonly exitCode: number | null;
  readonly signal: string | null;
  /** Only the end of each. */
  readonly stdout: string;
  readonly stderr: string;
}

export interface Requests {
  /** Gives the real path of a new folder, whose path starts with `prefix`. */
  makeFolder(prefix: string): string;
  run(tool: ToolRun): Promise<ToolResult>;
  removeFolder(): void;
}

export type Request = {
  [Name in keyof Requests]: readonly [Name, ...Parameters<Requests[Name]>];
}[keyof Requests];

export type ValueOf<Asked extends Request> = Awaited<ReturnType<Requests[Asked[0]]>>;

export type Reply = { readonly value?: unknown } | { readonly error: string };

export function valueIn<Asked extends Request>(reply: Reply): ValueOf<Asked> {
  if ("error" in reply) throw new InputError(`${reply.error}.`);
  return reply.value as ValueOf<Asked>;
}

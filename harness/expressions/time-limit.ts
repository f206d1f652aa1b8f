/** Stops an expression whose loops or patterns would run for ever. */

import { createContext, Script } from "node:vm";
import { Unanswerable } from "./cel.ts";

/** CEL's macros nest and multiply, and a regular expression can backtrack. Anything else takes time in proportion. */
export const UNBOUNDED_METHODS = ["all", "exists", "exists_one", "map", "filter", "bind", "matches"];

const LIMIT_MS = 1000;
/** An expression may be worked out in each of millions of frames, so only its slow runs count towards the limit. */
const SLOW_MS = 50;

let sandbox: { readonly script: Script; readonly context: { work?: () => unknown } } | undefined;

export class TimeLimit {
  private leftMs = LIMIT_MS;

  run<Result>(work: () => Result): Result {
    sandbox ??= { script: new Script("work()"), context: createContext({}) };
    sandbox.context.work = work;
    const started = performance.now();
    try {
      return sandbox.script.runInContext(sandbox.context, { timeout: Math.ceil(Math.max(SLOW_MS, this.leftMs)) });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      throw new Unanswerable(`it is past the limit of ${LIMIT_MS / 1000} second. Use an oracle for such work`);
    } finally {
      const ms = performance.now() - started;
      if (ms > SLOW_MS) this.leftMs -= ms;
    }
  }
}

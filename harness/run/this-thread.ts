/** Runs jobs on the calling thread. A worker takes as long to start as a short case takes to run. */

import { parseDocument } from "yaml";
import { isUsersError, readText } from "../base/files.ts";
import { withPlainSpaces } from "../base/text.ts";
import { crashed, type JobResult, JobRunner } from "./job-runner.ts";
import { type Job, type Notice, perform, type Reply } from "./jobs.ts";

/** Past this, parsing a case twice would cost more than a worker does. */
const SHORT_CASE_BYTES = 16 * 1024;

/** An oracle is the user's code, and only on a worker can it be stopped. */
export function needsWorker(casePath: string): boolean {
  try {
    const document = parseDocument(withPlainSpaces(readText(casePath, SHORT_CASE_BYTES)), { stringKeys: true });
    return document.errors.length > 0 || document.has("oracle");
  } catch (error) {
    // Loading the case will say what is wrong.
    if (isUsersError(error)) return true;
    throw error;
  }
}

export class ThisThread extends JobRunner {
  constructor() {
    super(1);
  }

  protected attempt(job: Job, data: unknown[], hear: (notice: Notice) => void): Promise<Reply | JobResult<never>> {
    return perform(job, data, hear).catch(crashed);
  }
}

/** A crew of the calling thread alone. A worker takes as long to start as a short case takes to run. */

import { isUsersError, readText } from "../files.ts";
import { Crew, crashed, type Ending } from "./crew.ts";
import { type Jobs, type Notice, perform, type Reply } from "./jobs.ts";

/** The key, or an escape with which YAML could spell it. */
const MAY_NAME_AN_ORACLE = /oracle|\\[xuU\n]/;

/** An oracle is the user's code, and only on a worker can it be stopped. */
export function needsWorker(casePath: string): boolean {
  try {
    return MAY_NAME_AN_ORACLE.test(readText(casePath));
  } catch (error) {
    // Loading the case will say what is wrong.
    if (isUsersError(error)) return true;
    throw error;
  }
}

export class ThisThread extends Crew {
  constructor() {
    super(1);
  }

  protected attempt(job: keyof Jobs, data: unknown[], hear: (notice: Notice) => void): Promise<Reply | Ending<never>> {
    return perform(job, data, hear).catch(crashed);
  }
}

/** `peekproof/vitest`. */

import { afterAll, describe, test } from "vitest";
import { tidyEvidence } from "../evidence/drafts.ts";
import { shown } from "../files.ts";
import { inert } from "../report/text.ts";
import { account } from "../report/wording.ts";
import { examineOn } from "../run/crew.ts";
import { Workers } from "../run/pool.ts";
import { Suite } from "../run/suite.ts";
import { known } from "./arguments.ts";
import { type CaseOptions, SHARED_OPTIONS } from "./cases.ts";

/** A case's own limits, on frames and on oracles, end it. */
const NO_TIMEOUT = 0;

export interface RegisterOptions extends Omit<CaseOptions, "grep" | "jobs"> {
  /** Recheck each case's evidence, in place of running it. */
  readonly verify?: boolean;
}

/** Makes a Vitest test, named by its path, of each case at or below `paths`. Finding none is an error. */
export function registerCases(paths: string | readonly string[] = [], given: RegisterOptions = {}): void {
  const { verify, ...options } = known(given, ...SHARED_OPTIONS, "verify");
  const suite = new Suite(verify ? "verify" : "test", [paths].flat(), options);
  const { ours } = suite.find();
  if (options.update) tidyEvidence(suite.options.evidence);

  describe(verify ? "peekproof verify" : "peekproof test", () => {
    let workers: Workers | undefined;
    afterAll(() => workers?.close());
    for (const path of ours) {
      test(inert(shown(path)), { timeout: NO_TIMEOUT }, async () => {
        workers ??= new Workers(1);
        const { name, status, runs, problems } = (await examineOn(workers, path, suite.options))!;
        if (status === "passed") return;
        const message = inert([name, ...runs.flatMap(account), ...problems].join("\n"));
        // The message has the case's file and line. Our own stack would only hide them.
        throw Object.assign(new Error(message), { stack: "" });
      });
    }
  });
}

/** `peekproof/vitest`. */

import { afterAll, describe, test } from "vitest";
import { shown } from "../base/files.ts";
import { inert } from "../base/text.ts";
import { EXAMINE, examineOn } from "../run/job-runner.ts";
import { Workers } from "../run/pool.ts";
import type { CaseResult } from "../run/results.ts";
import { Suite } from "../run/suite.ts";
import { account } from "../run/wording.ts";
import { known } from "./arguments.ts";
import { type CaseOptions, SHARED_OPTIONS, settingsFor } from "./cases.ts";

/** A case's own limits, on frames and on oracles, end it. */
const NO_TIMEOUT = 0;

export interface RegisterOptions extends Omit<CaseOptions, "grep" | "jobs"> {
  /** Recheck each case's evidence, in place of running it. */
  readonly verify?: boolean;
}

function requirePassed({ name, status, runs, problems }: CaseResult): void {
  if (status === "passed") return;
  const message = inert([name, ...runs.flatMap(account), ...problems].join("\n"));
  // The message has the case's file and line. Our own stack would only hide them.
  throw Object.assign(new Error(message), { stack: "" });
}

/** Makes a Vitest test, named by its path, of each case at or below `paths`. Finding none is an error. */
export function registerCases(paths: string | readonly string[] = [], given: RegisterOptions = {}): void {
  const { verify, ...options } = known(given, ...SHARED_OPTIONS, "verify");
  const command = verify ? "verify" : "test";
  const suite = new Suite(command, [paths].flat(), settingsFor(command, options));
  const { ours, orphans } = suite.find();
  suite.tidy(ours);

  describe(`peekproof ${command}`, () => {
    let workers: Workers | undefined;
    afterAll(() => workers?.close());
    for (const path of ours) {
      test(inert(shown(path)), { timeout: NO_TIMEOUT }, async () => {
        workers ??= new Workers(1);
        requirePassed((await examineOn(workers, EXAMINE, path, suite.options))!);
      });
    }
    for (const orphan of orphans) test(inert(orphan.file), () => requirePassed(orphan));
  });
}

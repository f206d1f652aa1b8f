/** The reporter for programs. */

import { SCOPE } from "../version.ts";
import { type CaseResult, exitCodeOf, type Reporter } from "./results.ts";

export const jsonReporter: Reporter = {
  caseEnded: () => "",
  finished: (cases: readonly CaseResult[]) =>
    `${JSON.stringify({ ok: exitCodeOf(cases) === 0, scope: SCOPE, cases }, null, 2)}\n`,
};

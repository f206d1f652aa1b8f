/** The reporter for programs. */

import { jsonText } from "../base/text.ts";
import { type CaseResult, exitCodeOf, type Reporter } from "../run/results.ts";
import { scopeOf } from "../run/wording.ts";

export const jsonReporter: Reporter = {
  caseEnded: () => "",
  finished: (cases: readonly CaseResult[]) => jsonText({ ok: exitCodeOf(cases) === 0, scope: scopeOf(cases), cases }),
};

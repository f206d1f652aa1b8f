/** `peekproof qualify --emulator`, for one case. It reads and writes no evidence: each run is made here and there. */

import { type Case, runLabel } from "../case/plan.ts";
import type { Judgement } from "../judge/judge.ts";
import { type Examine, eachRun } from "../run/each-run.ts";
import { examineWith } from "../run/examine.ts";
import { execute } from "../run/execute.ts";
import { resultOf } from "../run/findings.ts";
import type { JobServices, Options } from "../run/options.ts";
import { type CaseResult, isSound } from "../run/results.ts";
import { account } from "../run/wording.ts";
import { differencesBetween } from "./differences.ts";

export const compareCase = (path: string, options: Options, services: JobServices): CaseResult | undefined =>
  examineWith(path, options, (there, here) => compareRuns(here, there, options, services));

/** The runs are those of `there`. */
function compareRuns(
  here: Case,
  there: Case,
  options: Options,
  services: JobServices,
): Pick<CaseResult, "runs" | "problems"> {
  const keepingIn =
    (judgements: Map<string, Judgement>): Examine =>
    (plan, program, basePictures) => {
      const { judgement } = execute(plan, program, basePictures ?? (() => "any"), options, services);
      judgements.set(runLabel(plan), judgement);
      return { result: resultOf(here, plan, program, judgement, []), judgement };
    };
  const [ours, theirs] = [new Map<string, Judgement>(), new Map<string, Judgement>()];

  const runs = eachRun(there, keepingIn(theirs));
  if (theirs.size === 0) return { runs, problems: [] };
  // To agree with a run that does not hold would show nothing.
  const unsound = eachRun(here, keepingIn(ours)).find((run) => !isSound(run));
  if (unsound)
    return { runs: [], problems: [`it does not hold on Peekproof: ${account(unsound).slice(0, 2).join("\n")}`] };
  return {
    problems: [],
    runs: runs.map((run, index) => {
      const label = runLabel(run);
      // An emulator that failed in mid-run leaves no frame count, and whatever was judged then means nothing.
      if (run.frames === undefined) return run;
      return { ...run, differences: differencesBetween(here.plans[index]!, ours.get(label)!, theirs.get(label)!) };
    }),
  };
}

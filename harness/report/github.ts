/** The list, and after each case the workflow commands that make GitHub Actions mark its faults and warnings. */

import { resolve } from "node:path";
import { pathInside } from "../base/files.ts";
import { inert } from "../base/text.ts";
import { type CaseResult, type Finding, isSound, type Reporter } from "../run/results.ts";
import { account, runTitle } from "../run/wording.ts";
import { listReporter } from "./list.ts";

type Place = Pick<Finding, "file" | "line">;

const asMessage = (text: string): string => inert(text).replace(/[%\n]/g, encodeURIComponent);
const asProperty = (text: string): string => inert(text).replace(/[%\n:,]/g, encodeURIComponent);

/** GitHub counts paths from the top of the checkout, whichever folder the step runs in. */
function annotation({ file, line }: Place, title: string, message: string, level = "error"): string {
  const path = pathInside(process.env.GITHUB_WORKSPACE ?? ".", resolve(file)) ?? file;
  return `::${level} file=${asProperty(path)}${line ? `,line=${line}` : ""},title=${asProperty(title)}::${asMessage(message)}\n`;
}

/** Bad input is worded with its file and line first. */
function placeOf(problem: string, otherwise: string): Place {
  const [, file, line] = /^([^:\n]+):(\d+):/.exec(problem) ?? [];
  return file ? { file, line: Number(line) } : { file: otherwise };
}

function annotations({ file, name, problems, runs }: CaseResult): string[] {
  const ofRuns = runs.flatMap((run) => {
    if (run.luck) return [annotation(run.finding!, `${name}: ${runTitle(run)}`, account(run).join("\n"), "warning")];
    if (isSound(run) || run.outcome === "skipped") return [];
    const { finding } = run;
    const places = [finding ?? { file }, ...(finding?.source ? [finding.source] : [])];
    return places.map((place) => annotation(place, `${name}: ${runTitle(run)}`, account(run).join("\n")));
  });
  return [...ofRuns, ...problems.map((problem) => annotation(placeOf(problem, file), name, problem))];
}

export const githubReporter: Reporter = {
  caseEnded: (result) => listReporter.caseEnded(result) + annotations(result).join(""),
  finished: listReporter.finished,
};

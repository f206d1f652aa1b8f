/** From cases to the fate of each mutant of their programs. */

import { InputError } from "../../machines/machine.ts";
import { shown } from "../files.ts";
import { ProgressLine } from "../report/progress.ts";
import type { CaseResult } from "../report/results.ts";
import type { Crew } from "../run/crew.ts";
import type { Options } from "../run/task.ts";
import { type Fate, isDetected, type Mutant, type MutantResult, type MutationResult, scoreOf } from "./results.ts";
import type { Prospect, Survey, SurveyedRun } from "./survey.ts";
import type { Trial } from "./trial.ts";

export interface Wishes {
  /** For each pattern, the files that it names, of which one must be a listing. The default is every listing. */
  readonly only?: readonly (readonly string[])[];
  readonly threshold?: number;
}

/** A mutant's trials so far. It has no more once one has noticed it. */
interface Docket extends Prospect {
  readonly trials: Trial[];
}

const isClosed = ({ trials }: Docket): boolean => trials.some(({ fate }) => isDetected(fate));

const startsLine = ({ listings }: SurveyedRun, { file, start }: Mutant): boolean =>
  listings.get(file)?.unreached.has(start.line) === false;

const reaches = (run: SurveyedRun, { mutant, isDeclared }: Prospect): boolean =>
  isDeclared ? run.listings.has(mutant.file) : startsLine(run, mutant);

/** Where its runs disagree, the first of these that any gave is a mutant's fate. */
const PRECEDENCE: readonly Fate["outcome"][] = [
  "killed",
  "timed out",
  "crashed",
  "survived",
  "equivalent",
  "unbuildable",
  "not covered",
];

function resultOf({ mutant, exclusion, trials }: Docket, runs: readonly SurveyedRun[]): MutantResult {
  const rank = ({ outcome }: Fate): number => PRECEDENCE.indexOf(outcome);
  const isCovered = runs.some((run) => startsLine(run, mutant));
  const [found = { outcome: "not covered" } as const] = trials
    .map(({ fate }) => fate)
    .filter(({ outcome }) => isCovered || outcome !== "survived")
    .sort((a, b) => rank(a) - rank(b));
  const notes = isDetected(found) ? [] : trials.flatMap((trial) => trial.notes);
  const isRefuted = exclusion !== undefined && isDetected(found);
  if (isRefuted) notes.push("it is marked as equivalent, but a case tells it from the unbroken program");
  const frames = trials.reduce((sum, trial) => sum + trial.frames, 0);
  return { ...mutant, ...(isRefuted ? found : (exclusion ?? found)), frames, notes };
}

interface Findings {
  readonly cases: CaseResult[];
  readonly runs: SurveyedRun[];
  readonly sources: Map<string, string>;
  readonly dockets: Map<string, Docket>;
}

async function survey(paths: readonly string[], options: Options, crew: Crew): Promise<Findings> {
  const findings: Findings = { cases: [], runs: [], sources: new Map(), dockets: new Map() };
  const surveyOne = async (path: string): Promise<Survey | undefined> => {
    const ending = await crew.run("survey", [path, options]);
    if (ending.kind === "done" && !ending.leftover) return ending.value;
    const status = ending.kind === "crashed" ? "error" : "failed";
    const problem = ending.kind === "done" ? ending.leftover! : ending.problem;
    const result = { file: shown(path), name: shown(path), status, problems: [problem], runs: [] } as const;
    return { result, runs: [], listings: new Map() };
  };
  const progress = new ProgressLine(paths.length);
  for await (const surveyed of crew.each(paths, surveyOne)) {
    progress.caseEnded(() => {});
    if (!surveyed) continue;
    findings.cases.push(surveyed.result);
    findings.runs.push(...surveyed.runs);
    for (const [file, { text, prospects }] of surveyed.listings) {
      findings.sources.set(file, text);
      for (const prospect of prospects) {
        const { start, after } = prospect.mutant;
        findings.dockets.set(`${file}\n${start.line}\n${after}`, { ...prospect, trials: [] });
      }
    }
  }
  progress.clear();
  return findings;
}

/** The shortest runs go first, so that a long one meets only the mutants that they have missed. */
async function tryAll(
  dockets: readonly Docket[],
  runs: readonly SurveyedRun[],
  options: Options,
  crew: Crew,
): Promise<void> {
  const due = runs
    .toSorted((a, b) => a.frames - b.frames)
    .flatMap((run) => dockets.filter((docket) => reaches(run, docket)).map((docket) => ({ run, docket })));
  const attempt = async ({
    run: { listings: _, ...run },
    docket,
  }: (typeof due)[number]): Promise<Trial | undefined> => {
    if (isClosed(docket)) return undefined;
    const ending = await crew.run("tryMutant", [run, docket.mutant, options]);
    if (ending.kind === "done") return ending.value;
    const by = { case: shown(run.path), run: run.label, message: ending.problem };
    const fate: Fate =
      ending.kind === "stopped" ? { outcome: "timed out", by } : { outcome: "crashed", reason: ending.problem };
    return { fate, frames: 0, notes: [] };
  };
  const progress = new ProgressLine(due.length);
  let index = 0;
  // Trials are entered in order, so that the number of workers does not change the report.
  for await (const trial of crew.each(due, attempt)) {
    const { docket } = due[index++]!;
    progress.caseEnded(() => trial && !isClosed(docket) && docket.trials.push(trial));
  }
  progress.clear();
}

export async function mutate(
  paths: readonly string[],
  options: Options,
  { only, threshold }: Wishes,
  crew: Crew,
): Promise<MutationResult> {
  const { cases, runs, sources, dockets: all } = await survey(paths, options, crew);
  if (cases.length === 0) throw new InputError(`no case's name or path matches ${options.grep}.`);
  if (cases.some(({ status }) => status !== "passed")) return { ok: false, threshold, cases, sources: {}, mutants: [] };
  const stray = only?.find((named) => !named.some((file) => sources.has(file)))?.[0];
  if (stray)
    throw new InputError(`${stray} is not a listing of these cases. They have: ${[...sources.keys()].join(", ")}.`);

  const files = [...sources.keys()].filter((file) => only?.some((named) => named.includes(file)) ?? true).sort();
  const dockets = [...all.values()].filter(({ mutant }) => files.includes(mutant.file));
  const tried = dockets.filter(({ exclusion }) => exclusion?.outcome !== "ignored");
  if (tried.length === 0)
    throw new InputError("there is nothing to mutate: that needs a listing in BASIC, with lines that are not ignored.");
  await tryAll(tried, runs, options, crew);

  const mutants = files.flatMap((file) =>
    dockets
      .filter(({ mutant }) => mutant.file === file)
      .map((docket) => resultOf(docket, runs))
      .sort((a, b) => a.start.line - b.start.line),
  );
  const score = scoreOf(mutants);
  const withMutants = files.filter((file) => mutants.some((mutant) => mutant.file === file));
  return {
    ok: (score ?? 0) >= (threshold ?? 0),
    score,
    threshold,
    cases,
    sources: Object.fromEntries(withMutants.map((file) => [file, sources.get(file)!])),
    mutants,
  };
}

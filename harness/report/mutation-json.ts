/** The format of `mutation-testing-report-schema`, which Stryker's viewers and dashboard read. */

import { extname } from "node:path";
import type {
  MutantStatus,
  MutationTestResult,
  MutantResult as SchemaMutant,
} from "mutation-testing-report-schema/api";
import { VERSION } from "../base/version.ts";
import { runLabel } from "../case/plan.ts";
import { isDetected, type MutantOutcome, type MutantResult, type MutationResult } from "../mutate/results.ts";

/** The schema's own RuntimeError would leave a crash out of the score. */
const STATUSES: Readonly<Record<MutantOutcome["outcome"], MutantStatus>> = {
  killed: "Killed",
  "timed out": "Timeout",
  "maybe luck": "Survived",
  "timing only": "Survived",
  survived: "Survived",
  crashed: "Survived",
  "not covered": "NoCoverage",
  unbuildable: "CompileError",
  equivalent: "Ignored",
  ignored: "Ignored",
};

/** Stryker's, for the colour of a score. */
const USUAL_THRESHOLDS = { high: 80, low: 60 };

const testId = (file: string, run: string): string => `${file} ${run}`;

function schemaMutant(mutant: MutantResult, id: number): SchemaMutant {
  const { mutator, start, end, replacement, outcome, notes } = mutant;
  const by = "by" in mutant ? mutant.by : undefined;
  const killer = isDetected(mutant) ? by : undefined;
  const cause = "reason" in mutant ? [outcome, mutant.reason] : [by && !killer && outcome, by?.step, by?.message];
  return {
    id: `${id}`,
    mutatorName: mutator,
    location: { start, end },
    replacement,
    status: STATUSES[outcome],
    statusReason: [cause.filter(Boolean).join(": "), ...notes].filter(Boolean).join("; ") || undefined,
    killedBy: killer && [testId(killer.case, killer.run)],
  };
}

export function schemaReport({ threshold, cases, sources, mutants }: MutationResult): MutationTestResult {
  const files = Object.entries(sources).map(([file, source]) => {
    const inFile = mutants.flatMap((mutant, id) => (mutant.file === file ? [schemaMutant(mutant, id)] : []));
    return [file, { language: extname(file).slice(1), source, mutants: inFile }];
  });
  const testFiles = cases.map(({ file, name, runs }) => {
    const tests = runs.map(runLabel).map((run) => ({ id: testId(file, run), name: `${name} (${run})` }));
    return [file, { tests }];
  });
  const wanted = threshold === undefined ? undefined : Math.ceil(threshold);
  return {
    schemaVersion: "2",
    thresholds: wanted === undefined ? USUAL_THRESHOLDS : { high: wanted, low: wanted },
    framework: { name: "Peekproof", version: VERSION },
    files: Object.fromEntries(files),
    testFiles: Object.fromEntries(testFiles),
  };
}

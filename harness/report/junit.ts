/** JUnit XML: a suite for each case, and a test for each of its runs. */

import { type CaseResult, isSound, type Reporter, type RunResult } from "../run/results.ts";
import { account, headline, runTitle, scopeOf, summary } from "../run/wording.ts";
import { type Content, type Markup, markup } from "./markup.ts";

interface Test {
  readonly name: string;
  readonly fault?: "failure" | "error" | "skipped";
  readonly type?: string;
  readonly message?: string;
  readonly text?: string;
  readonly line?: number;
  /** A warning that does not fail the test. */
  readonly output?: string;
}

function runTest(run: RunResult): Test {
  const { outcome, finding } = run;
  const name = runTitle(run);
  if (isSound(run)) return { name, output: run.luck && account(run).join("\n") };
  if (outcome === "skipped") return { name, fault: outcome, message: summary(run) };
  const message = finding && !run.mustFail ? headline(finding) : summary(run);
  return { name, fault: "failure", type: outcome, message, text: account(run).join("\n"), line: finding?.line };
}

/** What is wrong with a case as a whole is a test too, so that no failing case can look green. */
function testsOf({ status, problems, runs }: CaseResult): Test[] {
  const fault = status === "error" ? "error" : "failure";
  const whole: Test = { name: "the case", fault, type: status, message: problems[0], text: problems.join("\n") };
  return [...runs.map(runTest), ...(problems.length > 0 ? [whole] : [])];
}

function counts(tests: readonly Test[]): Markup {
  const having = (fault: Test["fault"]): number => tests.filter((test) => test.fault === fault).length;
  return markup`tests="${tests.length}" failures="${having("failure")}" errors="${having("error")}" skipped="${having("skipped")}"`;
}

function testcase({ file, name: caseName }: CaseResult, test: Test): Content {
  const { name, fault, type, message, text, line, output } = test;
  const body = fault && markup`<${fault}${type && markup` type="${type}"`} message="${message}">${text}</${fault}>`;
  const place = markup`file="${file}"${line && markup` line="${line}"`}`;
  return [
    "    ",
    markup`<testcase classname="${file}" name="${caseName}: ${name}" ${place}>${body}${output && markup`<system-out>${output}</system-out>`}</testcase>\n`,
  ];
}

const testsuite = (result: CaseResult): Content => [
  "  ",
  markup`<testsuite name="${result.name}" file="${result.file}" ${counts(testsOf(result))}>\n`,
  "    ",
  markup`<properties><property name="scope" value="${scopeOf([result])}"/></properties>\n`,
  testsOf(result).map((test) => testcase(result, test)),
  "  ",
  markup`</testsuite>\n`,
];

export const junitReporter: Reporter = {
  caseEnded: () => "",
  finished: (results, seconds) =>
    markup`<?xml version="1.0" encoding="UTF-8"?>
      <testsuites name="peekproof" ${counts(results.flatMap(testsOf))} time="${seconds.toFixed(3)}">
      ${results.map(testsuite)}</testsuites>\n`.source,
};

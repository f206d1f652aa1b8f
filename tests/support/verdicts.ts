/** Small cases for the tests of the rules of a verdict. */

import { expect } from "vitest";
import { Project } from "./project.ts";

/** `program` is `{ machine, name, content }`, with `load` if it needs one. */
export function caseOf({ name, content, ...keys }, steps, more = "", files = {}) {
  const head = Object.entries(keys).map(([key, value]) => `${key}: ${value}\n`);
  const yaml = `program: ${name}\n${head.join("")}steps: [${steps}]\n${more}`;
  return new Project({ [name]: content, "a.case.yaml": yaml, ...files });
}

const wording = ({ outcome, finding }) =>
  outcome === "failed" ? [finding.message, ...finding.details].join("\n") : outcome;

/** How each run came out, or else the case's problem. A case that holds must also verify and replay. */
export function outcomesOf(...parts) {
  const project = caseOf(...parts);
  const { status, runs, problems } = project.test({ update: true });
  if (status === "passed") {
    const again = project.verify({ replay: true });
    expect(again.runs.map((run) => (run.outcome === "rejected" ? run.finding.message : run.outcome))).toEqual(
      runs.map(({ outcome }) => outcome),
    );
  }
  return problems.length > 0 ? problems : runs.map(wording);
}

export const outcomeOf = (...parts) => outcomesOf(...parts)[0];

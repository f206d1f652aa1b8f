/** What `report` and `exits` share with each other, and with a control's `fails`. */

import { type Endings, InputError, type Model } from "../../../machines/machine.ts";
import { integer, text } from "../../base/schema.ts";
import { ENDING_STEPS } from "../../driver/events.ts";
import { Failure } from "../../driver/failure.ts";
import type { StepDefinition } from "../../judge/define-step.ts";
import { describeExpectedReport, reportMatches } from "../../judge/endings.ts";
import type { ExpectedReport } from "../../judge/script.ts";

export const reportKeys = {
  code: text,
  line: integer().optional(),
  statement: integer().optional(),
};

export const exitKeys = { code: integer(-(2 ** 31), 2 ** 31 - 1).transform(String) };

/**
 * A machine's programs end with a report or with a return code, and a case must use the right word. A small letter stands
 * for the capital, unless the machine has both.
 */
export function expectedEnding(
  { name, endings }: Model,
  kind: Endings["kind"],
  written: ExpectedReport,
): ExpectedReport {
  if (kind !== endings.kind)
    throw new InputError(
      `a program on the ${name} ends with a ${endings.kind}, not a ${kind}. Use \`${ENDING_STEPS[endings.kind]}\``,
    );
  const code = endings.codes?.includes(written.code) ? written.code : written.code.toUpperCase();
  if (endings.codes?.includes(code) === false)
    throw new InputError(`"${code}" is not a report code. The codes are: ${endings.codes.join(" ")}`);
  return { ...written, code };
}

type EndingStep = StepDefinition<ExpectedReport & { within?: string }, ExpectedReport & { within: number }>;

export const endingStep = (kind: Endings["kind"]): Pick<EndingStep, "plan" | "traits" | "run"> => ({
  plan({ within, ...expected }, planner) {
    return { ...expectedEnding(planner.model, kind, expected), within: planner.withinFromZero(within) };
  },
  traits: (expects) => ({ checks: true, awaitsProgram: true, expects, remote: ["report"] }),
  run({ driver, endings, model }, options) {
    // A disk's program has not begun until the disk has booted.
    const start = Math.max(driver.frame, driver.program.bootFrames ?? 0);
    if (!endings.unclaimed) driver.awaitEvent(start + options.within);
    const report = endings.claim();
    const expected = describeExpectedReport(model, options);
    if (!report) {
      const absence = kind === "report" ? "gave no report" : "did not exit";
      throw new Failure("timeout", `the program ${absence} within ${options.within} frames`, {
        expected,
        observed: "none",
      });
    }
    driver.passTo(Math.max(driver.frame, report.frame + model.endings.frames));
    if (reportMatches(options, report)) return;
    throw new Failure("mismatch", `the program ended with another ${kind}`, {
      expected,
      observed: model.endings.describe(report),
      event: report,
    });
  },
});

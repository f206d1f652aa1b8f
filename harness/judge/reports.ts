/** Decides which of the guest's reports and crashes a case expected. */

import type { Report } from "../../machines/machine.ts";
import type { Action, ActionOf, ExpectedReport, Plan } from "../case/plan.ts";
import type { TimedEvent } from "../evidence/format.ts";
import { describeCrash } from "../report/events.ts";
import { Failure } from "./failure.ts";

type TimedReport = TimedEvent & Report;

export function reportMatches(expected: ExpectedReport, { code, line, statement }: Report): boolean {
  return expected.code === code && (expected.line ?? line) === line && (expected.statement ?? statement) === statement;
}

export function describeExpectedReport({ code, line, statement }: ExpectedReport): string {
  return `report ${code}${line === undefined ? "" : ` at line ${line}`}${statement === undefined ? "" : `, statement ${statement}`}`;
}

const pressesKeys = (action: Action): boolean => ["press", "hold", "down", "type"].includes(action.do);

/** A report belongs to the next `report` step, unless a key is pressed first: that key would not have caused it. */
export class ReportKeeper {
  /** The report that no step has claimed yet. */
  unclaimed: TimedReport | undefined;
  /** The guest's last report, which may explain a later failure. */
  ending: TimedReport | undefined;
  private index = 0;
  private firstClaimant = 0;

  constructor(private readonly plan: Plan) {}

  beginStep(index: number): void {
    this.index = index;
    this.firstClaimant = index;
    if (pressesKeys(this.plan.steps[index]!.action)) this.unclaimed = undefined;
  }

  hear(event: TimedEvent): void {
    if (event.kind === "crash") throw new Failure("crash", describeCrash(event), { event });
    const { model } = this.plan;
    const isError = (report: Report): boolean => !model.endingCodes.includes(report.code);
    const claimant = this.claimant();
    const displaced = this.unclaimed && isError(this.unclaimed) ? this.unclaimed : undefined;
    const unexpected =
      displaced ?? (isError(event) && !(claimant && reportMatches(claimant, event)) ? event : undefined);
    if (unexpected) {
      throw new Failure("report", `the program stopped with ${model.describeReport(unexpected)}`, {
        event: unexpected,
        expected: claimant && describeExpectedReport(claimant),
        observed: claimant && model.describeReport(unexpected),
      });
    }
    this.unclaimed = event;
    this.ending = event;
  }

  claim(): TimedReport | undefined {
    const report = this.unclaimed;
    this.unclaimed = undefined;
    this.firstClaimant = this.index + 1;
    return report;
  }

  private claimant(): ActionOf<"report"> | undefined {
    for (let index = this.firstClaimant; index < this.plan.steps.length; index++) {
      const { action } = this.plan.steps[index]!;
      if (action.do === "report") return action;
      if (index > this.index && pressesKeys(action)) break;
    }
    return undefined;
  }
}

/** Decides which of the guest's reports and crashes a case expected. */

import type { Model, Report } from "../../machines/machine.ts";
import type { Action, ActionOf, ExpectedReport, Plan } from "../case/plan.ts";
import type { TimedEvent } from "../evidence/format.ts";
import { describeCrash, isFault } from "../report/events.ts";
import type { Aftermath } from "./aftermath.ts";
import { Failure } from "./failure.ts";

type TimedReport = TimedEvent & Report;

export function reportMatches(expected: ExpectedReport, { code, line, statement }: Report): boolean {
  return expected.code === code && (expected.line ?? line) === line && (expected.statement ?? statement) === statement;
}

export function describeExpectedReport(model: Model, { code, line, statement }: ExpectedReport): string {
  if (!model.reportCodes) return `return code ${code}`;
  return `report ${code}${line === undefined ? "" : ` at line ${line}`}${statement === undefined ? "" : `, statement ${statement}`}`;
}

/** To run a routine is as good as a key: a report from before it is not the routine's. */
const pressesKeys = (action: Action): boolean =>
  ["press", "hold", "down", "type", "mouse", "call", "gosub"].includes(action.do);

/** A report belongs to the next `report` or `exits` step, unless a key is pressed first: that key would not have caused it. */
export class ReportKeeper {
  /** The report that no step has claimed yet. */
  unclaimed: TimedReport | undefined;
  /** The guest's last report, which may explain a later failure. */
  ending: TimedReport | undefined;
  /** Whether a step has claimed that. */
  private endingIsClaimed = false;
  private index = 0;
  private firstClaimant = 0;

  constructor(private readonly plan: Plan) {}

  get aftermath(): Aftermath | undefined {
    return this.ending && { report: this.ending, expected: this.endingIsClaimed };
  }

  beginStep(index: number): void {
    this.index = index;
    this.firstClaimant = index;
    if (pressesKeys(this.plan.steps[index]!.action)) this.unclaimed = undefined;
  }

  hear(event: TimedEvent): void {
    if (event.kind === "crash")
      throw new Failure(event.cause === "write" ? "guard" : "crash", describeCrash(this.plan.model, event), { event });
    if (this.unclaimed && this.isError(this.unclaimed)) throw this.stoppedWith(this.unclaimed);
    const claimant = this.claimant();
    if (this.isError(event) && !(claimant && reportMatches(claimant, event))) throw this.stoppedWith(event, claimant);
    this.unclaimed = event;
    this.ending = event;
    this.endingIsClaimed = false;
  }

  /** A key would go to the shell, whose echo could then pass for the program's. */
  keyGoesDown(): void {
    const event = this.ending;
    if (!event || this.endingIsClaimed || this.plan.model.reportCodes) return;
    throw new Failure("report", `the program had already exited, at frame ${event.frame}, when a key was pressed`, {
      event,
      details: ["To type into the shell, put an `exits` step first."],
    });
  }

  claim(): TimedReport | undefined {
    const report = this.unclaimed;
    this.unclaimed = undefined;
    this.endingIsClaimed = true;
    this.firstClaimant = this.index + 1;
    return report;
  }

  /** If a step fails after an error that a later step would have claimed, the error is the failure. */
  underlying(failure: Failure): Failure {
    return this.unclaimed && this.isError(this.unclaimed) && failure.kind !== "error"
      ? this.stoppedWith(this.unclaimed, undefined, failure)
      : failure;
  }

  private isError(report: Report): boolean {
    return isFault(this.plan.model, report);
  }

  private stoppedWith(event: TimedReport, wanted?: ExpectedReport, symptom?: Failure): Failure {
    const observed = this.plan.model.describeReport(event);
    const comparison = wanted && { expected: describeExpectedReport(this.plan.model, wanted), observed };
    const details = symptom && symptom.kind !== "report" ? [`and then ${symptom.message}`] : [];
    return new Failure("report", `the program stopped with ${observed}`, { event, details, ...comparison });
  }

  private claimant(): ActionOf<"report" | "exits"> | undefined {
    for (let index = this.firstClaimant; index < this.plan.steps.length; index++) {
      const { action } = this.plan.steps[index]!;
      if (action.do === "report" || action.do === "exits") return action;
      if (index > this.index && pressesKeys(action)) break;
    }
    return undefined;
  }
}

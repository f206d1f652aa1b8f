/** Decides which of the guest's reports and crashes the steps expected. */

import type { Model, Report } from "../../machines/machine.ts";
import type { Driver, TimedReport } from "../driver/driver.ts";
import { describeCrash, isFault } from "../driver/events.ts";
import type { TimedEvent } from "../driver/facts.ts";
import { Failure } from "../driver/failure.ts";
import { rule } from "../driver/rules.ts";
import type { ExpectedReport, Traits } from "./script.ts";

const CHIP_RAM_ADVICE =
  "Put it in `data_c`, `bss_c` or `code_c`, or allocate it with MEMF_CHIP. If the program is only for machines with no other RAM, use `machine: { name: amiga-500, chip: 2M, slow: 0 }`.";

export function reportMatches(expected: ExpectedReport, { code, line, statement }: Report): boolean {
  return expected.code === code && (expected.line ?? line) === line && (expected.statement ?? statement) === statement;
}

export function describeExpectedReport({ endings }: Model, { code, line, statement }: ExpectedReport): string {
  return `${endings.kind} ${code}${line === undefined ? "" : ` at line ${line}`}${statement === undefined ? "" : `, statement ${statement}`}`;
}

/** A report belongs to the next step that expects one, unless input comes first: that input would not have caused it. */
export class ExpectedEndings {
  /** The report that no step has claimed yet. */
  unclaimed: TimedReport | undefined;
  private steps: readonly { readonly traits: Traits }[] = [];
  private index = 0;
  private firstClaimant = 0;

  constructor(private readonly driver: Driver) {}

  beginStep(steps: ExpectedEndings["steps"], index: number): void {
    this.steps = steps;
    this.index = index;
    this.firstClaimant = index;
    if (steps[index]!.traits.givesInput) this.unclaimed = undefined;
  }

  /** Throws at a crash, and at an error that no step is going to claim. */
  check(event: TimedEvent): void {
    if (event.kind === "crash") {
      const kind = event.cause === "write" ? "guard" : "crash";
      const details = event.cause === "dma" ? [rule(6, CHIP_RAM_ADVICE)] : [];
      throw new Failure(kind, describeCrash(this.driver, event), { event, details });
    }
    if (this.unclaimed && this.isError(this.unclaimed)) throw this.stoppedWith(this.unclaimed);
    const expected = this.nextExpected();
    if (this.isError(event) && !(expected && reportMatches(expected, event))) throw this.stoppedWith(event, expected);
    this.unclaimed = event;
  }

  claim(): TimedReport | undefined {
    const report = this.unclaimed;
    this.unclaimed = undefined;
    this.driver.expectEnding();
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
    return isFault(this.driver.model, report);
  }

  private stoppedWith(event: TimedReport, wanted?: ExpectedReport, symptom?: Failure): Failure {
    const { model } = this.driver;
    const observed = model.endings.describe(event);
    const comparison = wanted && { expected: describeExpectedReport(model, wanted), observed };
    const details = symptom && symptom.kind !== "report" ? [`and then ${symptom.message}`] : [];
    return new Failure("report", `the program stopped with ${observed}`, { event, details, ...comparison });
  }

  private nextExpected(): ExpectedReport | undefined {
    for (let index = this.firstClaimant; index < this.steps.length; index++) {
      const { expects, givesInput } = this.steps[index]!.traits;
      if (expects) return expects;
      if (index > this.index && givesInput) break;
    }
    return undefined;
  }
}

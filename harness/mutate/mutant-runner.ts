/** One run of a case, set up to take one program after another. */

import type { Program, ProgramFile } from "../../machines/machine.ts";
import type { LineCount } from "../../machines/outline.ts";
import { snapshots } from "../base/boot-cache.ts";
import type { Plan } from "../case/plan.ts";
import type { DriverOptions, Emulator } from "../driver/live-driver.ts";
import { LiveDriver, ownEmulator } from "../driver/live-driver.ts";
import type { ExpectedPictures } from "../judge/context.ts";
import { type Judgement, judge } from "../judge/judge.ts";
import { Oracles } from "../judge/oracle.ts";
import { firmwareOf } from "../run/execute.ts";
import { listingsOnDisk } from "../run/listings.ts";
import type { Attempt } from "../run/luck.ts";
import type { JobServices, Options } from "../run/options.ts";
import { mutated } from "./mutators.ts";
import type { Mutant } from "./results.ts";

export class MutantRunner {
  readonly plan: Plan;
  readonly files: readonly ProgramFile[];
  /** The listings as they are on disk, which is what mutants are made from. */
  readonly stored: ReadonlyMap<string, string>;
  readonly unbroken: Program;
  readonly start: Emulator["start"];
  private readonly emulator: Emulator;

  /** With `reloads`, programs are loaded in the machine's quick way, if it has one. */
  constructor(plan: Plan, reloads: boolean, options: Options, services: JobServices) {
    const { model, table } = plan;
    const firmware = firmwareOf(plan, options, services);
    this.emulator = ownEmulator(model, firmware);
    this.plan = { ...plan, table: table && { ...table, forMutants: true } };
    this.files = plan.files();
    this.stored = listingsOnDisk(model, this.files);
    this.unbroken = plan.build();
    const reloader = reloads ? model.reloader?.(firmware, this.unbroken, snapshots) : undefined;
    this.start = reloader ?? this.emulator.start;
  }

  /** The run's files, as `test` would find them with the mutant on disk. Nothing if a variant's edit cannot then be made. */
  filesWith(mutant: Mutant): ProgramFile[] | undefined {
    const { file: name } = mutant;
    const listing = { name, content: mutated(this.stored.get(name)!, mutant) };
    if (this.isEdited(name)) return this.plan.filesFrom(listing);
    return this.files.map((file) => (file.name === name ? listing : file));
  }

  isEdited(listing: string): boolean {
    return !this.files.some(({ name, content }) => name === listing && content === this.stored.get(listing));
  }

  /** A mutant has the symbols and labels of the unbroken program. */
  driverFor(program: Program, options: DriverOptions): LiveDriver {
    return new LiveDriver(this.emulator, this.unbroken, { ...options, machine: this.start(program) });
  }

  judge(driver: LiveDriver, pictures: ExpectedPictures, services: JobServices, plan = this.plan): Judgement {
    return judge(plan, driver, new Oracles(plan.oraclePath, services.watchOracle), pictures);
  }

  /** A program in this run, for the test of luck. */
  attempt(program: Program): Attempt {
    return { plan: this.plan, program, emulator: { ...this.emulator, start: this.start } };
  }

  /** The unbroken program, loaded as its mutants will be. */
  reference(frameLimit: number, services: JobServices): { judgement: Judgement; counts: LineCount[] } {
    const driver = this.driverFor(this.unbroken, { frameLimit });
    const endTrace = driver.traceLines();
    const judgement = this.judge(driver, () => "any", services);
    return { judgement, counts: endTrace?.() ?? [] };
  }
}

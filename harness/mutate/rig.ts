/** One run of a case, set up to take one program after another. */

import type { Machine, Program, ProgramFile, Reloader } from "../../machines/machine.ts";
import type { LineCount } from "../../machines/outline.ts";
import type { Plan } from "../case/plan.ts";
import { listingsOnDisk } from "../coverage/listings.ts";
import type { ExpectedPictures } from "../judge/hearing.ts";
import { type Judgement, judge } from "../judge/judge.ts";
import { Oracles } from "../judge/oracle.ts";
import { chooseFastPaths } from "../run/fast-paths.ts";
import { LiveWitness } from "../run/live.ts";
import type { Origin } from "../run/reference.ts";
import type { Host, Options } from "../run/task.ts";
import { snapshots } from "../snapshots.ts";
import { mutated } from "./mutators.ts";
import type { Mutant } from "./results.ts";

export class Rig {
  readonly plan: Plan;
  readonly files: readonly ProgramFile[];
  /** The listings as they are on disk, which is what mutants are made from. */
  readonly stored: ReadonlyMap<string, string>;
  readonly unbroken: Program;
  readonly start: Reloader;
  /** A mutant has the symbols and labels of the unbroken program. */
  readonly origin: Origin;

  /** With `reloads`, programs are loaded in the machine's quick way, if it has one. */
  constructor(plan: Plan, reloads: boolean, options: Options, host: Host) {
    const { model, table } = plan;
    const firmware = host.firmware(model, plan.firmwarePaths ?? options.firmware);
    chooseFastPaths();
    this.plan = { ...plan, table: table && { ...table, forMutants: true } };
    this.files = plan.files();
    this.stored = listingsOnDisk(model, this.files);
    this.unbroken = plan.build();
    this.origin = { program: this.unbroken, start: (program) => model.start(firmware, program, snapshots) };
    const reloader = reloads ? model.reloader?.(firmware, this.unbroken, snapshots) : undefined;
    this.start = reloader ?? this.origin.start;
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

  /** Past `frameLimit` it throws. `onFrame` is called after each frame. */
  judge(
    machine: Machine,
    pictures: ExpectedPictures,
    frameLimit: number,
    host: Host,
    onFrame?: (frame: number) => void,
  ): Judgement {
    const { plan } = this;
    const witness = new LiveWitness(plan.model, machine, this.origin, frameLimit, onFrame);
    return judge(plan, witness, new Oracles(plan.oraclePath, host.watchOracle), pictures);
  }

  /** The unbroken program, loaded as its mutants will be. */
  reference(frameLimit: number, host: Host): { judgement: Judgement; counts: LineCount[] } {
    const machine = this.start(this.unbroken);
    const endTrace = machine.traceLines?.(this.unbroken);
    const judgement = this.judge(machine, () => "any", frameLimit, host);
    return { judgement, counts: endTrace?.() ?? [] };
  }
}

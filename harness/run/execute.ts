/** One run on a live machine. */

import type { Program } from "../../machines/machine.ts";
import type { LineCount } from "../../machines/outline.ts";
import { type Plan, runLabel } from "../case/plan.ts";
import { countsOnDisk, listingsOnDisk } from "../coverage/listings.ts";
import { provenanceOf } from "../evidence/provenance.ts";
import { type Circumstances, lineInventory } from "../evidence/record.ts";
import { sha256 } from "../files.ts";
import type { ExpectedPictures, Onlooker } from "../judge/hearing.ts";
import { type Judgement, judge } from "../judge/judge.ts";
import { Oracles } from "../judge/oracle.ts";
import { snapshots } from "../snapshots.ts";
import { chooseFastPaths } from "./fast-paths.ts";
import { LiveWitness } from "./live.ts";
import type { Host, Options } from "./task.ts";

const FRAMES_BETWEEN_PROGRESS = 4096;

export interface Execution {
  readonly judgement: Judgement;
  readonly circumstances: Circumstances;
  readonly coverage?: readonly LineCount[];
}

/** Loads the oracles that the steps name, so that a wrong name is found before any frame runs. */
export function oraclesFor(plan: Plan, host: Host): Oracles {
  const oracles = new Oracles(plan.oraclePath, host.watchOracle);
  for (const { action } of plan.steps) if ("oracle" in action && action.oracle) oracles.exported(action.oracle);
  return oracles;
}

export function execute(
  plan: Plan,
  program: Program,
  pictures: ExpectedPictures,
  options: Options,
  host: Host,
  onlooker?: Onlooker,
): Execution {
  const { model } = plan;
  const firmware = host.firmware(model, plan.firmwarePaths ?? options.firmware);
  const oracles = oraclesFor(plan, host);
  chooseFastPaths();
  const origin = { program, start: (each: Program) => model.start(firmware, each, snapshots) };
  const machine = origin.start(program);
  const found = lineInventory(machine.inventory().lines);
  const witness = new LiveWitness(model, machine, origin, options.maxFrames, (frame) => {
    if (frame % FRAMES_BETWEEN_PROGRESS === 0) host.progress?.(runLabel(plan), frame);
  });
  // A control's program is broken, so what it reaches says nothing of the real one.
  const endTrace = options.coverage && plan.kind !== "control" ? machine.traceLines?.(program) : undefined;
  const judgement = judge(plan, witness, oracles, pictures, onlooker);
  const coverage = endTrace && countsOnDisk(listingsOnDisk(model, plan.files()), plan.files(), endTrace());
  const circumstances = {
    firmwareSha256: sha256(firmware),
    provenance: provenanceOf(program),
    configuration: program.configuration,
    found,
    lastView: witness.view(),
    variables: machine.inventory().variables,
    serial: plan.elsewhere ? undefined : machine.serial?.().slice(judgement.serialKept),
  };
  return { judgement, circumstances, coverage };
}

/** `peekproof verify`, for one case: everything in a record that can be derived is derived again, and compared. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, type Program } from "../../machines/machine.ts";
import { type Case, type Plan, runLabel } from "../case/plan.ts";
import { isUsersError, readBytes, sha256, shown } from "../files.ts";
import { firmwareNamed } from "../firmware/catalogue.ts";
import type { ExpectedPictures } from "../judge/hearing.ts";
import { type Judgement, judge } from "../judge/judge.ts";
import type { Oracles } from "../judge/oracle.ts";
import { View } from "../observe/view.ts";
import { resultOf, unjudged } from "../report/findings.ts";
import { type CaseResult, isSound, type RunResult } from "../report/results.ts";
import { type Examined, eachRun } from "../run/each-run.ts";
import { execute, oraclesFor } from "../run/execute.ts";
import type { Host, Options } from "../run/task.ts";
import { caseFolder, filesIn, readableFolder } from "./folders.ts";
import type { RunRecord } from "./format.ts";
import { fromHex } from "./hex.ts";
import { describeDifference } from "./pictures.ts";
import { readPng } from "./png.ts";
import {
  type Circumstances,
  composeRecord,
  firstDifference,
  lineInventory,
  plain,
  RECORD_FILE,
  readRecord,
  settingOf,
} from "./record.ts";
import { RecordedWitness } from "./recorded.ts";

const STALE = "If the change is meant, run `peekproof test --update`";

function requireSame(stored: unknown, derived: unknown, source: string, advice = ""): void {
  const difference = firstDifference(stored, derived, source);
  if (difference) throw new InputError(advice ? `${difference}. ${advice}` : difference);
}

/** A later release may write the same facts, so its version is not one of them. */
function requireSameRecord(stored: RunRecord, derived: RunRecord, source: string): void {
  requireSame(stored, { ...derived, emulator: { ...derived.emulator, version: stored.emulator.version } }, source);
}

/** Comes before judging, so that an edited program or case is named as the cause. */
function requireSameQuestion(stored: RunRecord, plan: Plan, program: Program): void {
  const built = program.lines ? lineInventory(program.lines) : stored.program.found;
  requireSame(
    { program: stored.program },
    { program: { sha256: sha256(program.image), found: built } },
    "the program now builds to",
    STALE,
  );
  const actions = (steps: readonly { action: unknown }[]): unknown => plain(steps.map(({ action }) => ({ action })));
  const reached = plan.fails ? plan.steps.slice(0, stored.steps.length) : plan.steps;
  requireSame(
    { setting: stored.setting, steps: actions(stored.steps) },
    { setting: settingOf(plan), steps: actions(reached) },
    "the case now has",
    STALE,
  );
}

/** A user's own ROM need not be present. */
function firmwareHash(stored: RunRecord, plan: Plan, options: Options): string {
  const path = plan.firmwarePath ?? options.firmware;
  if (path === undefined) return firmwareNamed(plan.model.firmware).sha256;
  return existsSync(path) ? sha256(readBytes(path)) : stored.firmware.sha256;
}

function circumstancesOf(stored: RunRecord, plan: Plan, { steps }: Judgement, options: Options): Circumstances {
  const last = steps.at(-1)!;
  // Views of one frame are one view.
  const twin = steps.findLast(({ view }) => view?.frame === last.to)?.view;
  const { lines } = stored.program.found;
  return {
    firmwareSha256: firmwareHash(stored, plan, options),
    found: { size: lines.reduce((size, line) => size + Number(line.split(" ")[1]), 0), lines },
    lastView: View.fromRecord(plan.model, {
      ...stored.end.view,
      frame: last.to,
      display: (twin ?? stored.end.view).display,
    }),
    variables: fromHex(stored.end.variables.bytes),
  };
}

function requireSound(result: RunResult, source: string): void {
  if (isSound(result)) return;
  const { finding, mustFail } = result;
  const failure = [finding?.step, finding?.message].filter(Boolean).join(": ");
  const details =
    finding?.details?.[0] ?? (finding?.expected && `expected ${finding.expected}, observed ${finding.observed}`);
  throw new InputError(
    `${source}, ${failure}${details ? ` (${details})` : ""}${mustFail ? `, but it must fail ${mustFail}` : ""}`,
  );
}

export function verifyCase(theCase: Case, options: Options, host: Host): Pick<CaseResult, "runs" | "problems"> {
  const folder = readableFolder(caseFolder(options.evidence, theCase.path));
  if (!existsSync(folder))
    return { runs: [], problems: [`there is no evidence at ${shown(folder)}. \`peekproof test --update\` keeps it`] };
  const files = filesIn(folder);

  const rejudge = (
    plan: Plan,
    program: Program,
    oracles: Oracles,
    pictures: ExpectedPictures,
  ): Examined & { stored: RunRecord } => {
    const label = runLabel(plan);
    const stored = readRecord(join(folder, label, RECORD_FILE));
    requireSameQuestion(stored, plan, program);
    const judgement = judge(plan, new RecordedWitness(plan.model, stored.steps), oracles, pictures);
    const circumstances = circumstancesOf(stored, plan, judgement, options);
    const result = resultOf(theCase, plan, program, judgement, circumstances.lastView.text());
    requireSound(result, "judged again");
    requireSameRecord(stored, composeRecord(plan, program, judgement, circumstances), "the other facts give");

    const expected = [RECORD_FILE, ...[...judgement.pictures.keys()].map((name) => `${name}.png`)].map(
      (name) => `${label}/${name}`,
    );
    const extra = files.find((name) => name.startsWith(`${label}/`) && !expected.includes(name));
    if (extra) throw new InputError(`${extra} is not part of this run`);
    for (const [name, picture] of judgement.pictures) {
      const difference = describeDifference(picture, readPng(join(folder, label, `${name}.png`)));
      if (difference) throw new InputError(`${name}.png is not the picture in the record: it ${difference}`);
    }
    return { result, pictures: judgement.pictures, stored };
  };

  const runs = eachRun(theCase, (plan, program, basePictures) => {
    const pictures = basePictures ?? (() => "any");
    const oracles = oraclesFor(plan, host);
    const replayed = options.replay ? execute(plan, program, pictures, options, host) : undefined;
    try {
      const { stored, ...examined } = rejudge(plan, program, oracles, pictures);
      if (replayed) {
        const { judgement, circumstances } = replayed;
        requireSound(resultOf(theCase, plan, program, judgement, []), "on replay");
        requireSameRecord(stored, composeRecord(plan, program, judgement, circumstances), "the replay gives");
      }
      return examined;
    } catch (error) {
      if (!isUsersError(error)) throw error;
      return {
        result: unjudged(plan, "rejected", {
          message: error.message,
          file: shown(join(folder, runLabel(plan), RECORD_FILE)),
        }),
      };
    }
  });

  const labels = theCase.plans.map(runLabel);
  const strays = new Set(files.map((name) => name.split("/")[0]!).filter((top) => !labels.includes(top)));
  return { runs, problems: [...strays].map((name) => `${shown(join(folder, name))} is no run of this case. ${STALE}`) };
}

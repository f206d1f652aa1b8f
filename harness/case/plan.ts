/** One run of a case, with every name checked and every default filled in. */

import type { ListingOptions, Model, Program, ProgramFile } from "../../machines/machine.ts";
import type { RunRecord } from "../evidence/format.ts";
import type { Framing } from "../evidence/framing.ts";
import type { Rgba } from "../evidence/pictures.ts";
import type { Domain } from "../generate/domain.ts";
import type { Block, Fields } from "../observe/block.ts";
import type { Location } from "../observe/location.ts";
import type { RunResult } from "../report/results.ts";
import type { Condition } from "./expression.ts";
import type { MonitorAction } from "./monitor-steps.ts";
import type { Params } from "./params.ts";
import type { TableRoutine } from "./routine-table.ts";
import type { Reference } from "./screenshot.ts";

export interface ExpectedReport {
  readonly code: string;
  readonly line?: number;
  readonly statement?: number;
}

/** What a step does. Times are in frames. Evidence keeps this, so it holds nothing that reformatting would change. */
export type Action = Readonly<
  | { do: "sample"; name: string; within: number }
  | { do: "wait"; frames: number }
  | { do: "press"; keys: readonly string[]; hold: number; gap: number }
  | { do: "hold"; keys: readonly string[]; that: Condition; within: number; gap: number }
  | { do: "down" | "up"; keys: readonly string[] }
  | { do: "type"; text: string }
  | { do: "poke"; at: Location; offset?: number; bytes: readonly number[]; within?: number }
  | { do: "mouse"; right: number; down: number }
  | { do: "serial"; shows: string; within: number }
  | { do: "expect"; that: Condition }
  | { do: "until"; that: Condition; after: number; within: number }
  | { do: "always"; that: Condition; for: number }
  | { do: "screen"; shows?: string; hides?: string; row?: number; within: number; for?: number }
  | ({ do: "screenshot"; name: string; oracle?: string; reference?: Reference } & Framing)
  | MonitorAction
  | { do: "check"; oracle: string }
  | ({ do: "report" | "exits"; within: number } & ExpectedReport)
  | { do: "table"; oracle: string; within: number }
>;

export type ActionOf<Kind extends Action["do"]> = Action & { readonly do: Kind };

const CHECKS: readonly Action["do"][] = [
  "hold",
  "expect",
  "until",
  "always",
  "screen",
  "screenshot",
  "check",
  "report",
  "exits",
  "serial",
  "table",
  "reach",
  "protect",
];

export const isCheck = ({ action }: Step): boolean =>
  CHECKS.includes(action.do) || ("tstates" in action && action.tstates !== undefined);

export interface Step {
  readonly action: Action;
  /** The step's line in the case file. */
  readonly line: number;
  /** Its `id`, or else the name of its sample, screenshot or oracle. */
  readonly name?: string;
}

export interface Table {
  readonly input?: Block;
  /** In place of an input and an observer. */
  readonly routine?: TableRoutine;
  readonly rows: readonly Fields[];
  /** Where the rows came from, if they were not written out. */
  readonly generated?: { readonly seed: number; readonly domain: Domain; readonly digest: string };
  /** Set where all that matters is whether a row fails: the table then stops at the first, and shrinks nothing. */
  readonly forMutants?: boolean;
}

/** Where and how a control must fail. */
export interface ExpectedFailure {
  /** An index into the steps. */
  readonly step?: number;
  readonly kind: "check" | "report" | "crash" | "guard" | "timeout";
  readonly rows?: readonly number[];
  readonly report?: ExpectedReport;
}

/** The other emulator that a plan runs on. */
export interface Elsewhere {
  /** How a record names it. Until it has been started, that is only by its adapter. */
  signature(): RunRecord["emulator"];
  /** What its present picture must equal to agree with one of ours. */
  inItsBorder(ours: Rgba): Rgba;
  /** Wraps the run, and ends the emulator afterwards. Its failure, or what it cannot do, is then the run's result. */
  during<Result>(run: () => Result): Result | { result: RunResult };
}

export interface Plan {
  readonly kind: "base" | "variant" | "control";
  readonly name: string;
  /** The line of the case file that asks for this run. */
  readonly line: number;
  readonly model: Model;
  /** A ROM of the user's own, in one file or in parts to be joined. */
  readonly firmwarePaths?: readonly string[];
  readonly oraclePath?: string;
  readonly params: Params;
  readonly observer?: Block;
  /** Whether the guest writes its observer only once, so that its marker must not be cleared. */
  readonly once: boolean;
  readonly table?: Table;
  readonly steps: readonly Step[];
  readonly fails?: ExpectedFailure;
  readonly elsewhere?: Elsewhere;
  /** Whether it has an `edit` or a `replace`. */
  readonly changesProgram: boolean;
  /** The program's files, after this run's replacements and edits, and its build if it has one. */
  files(): ProgramFile[];
  /** The same, had a listing on disk been this one. Nothing if the edits would then not match, or a build would have to run. */
  filesFrom(listing: ProgramFile): ProgramFile[] | undefined;
  readonly listingOptions: ListingOptions;
  /** The program from those files, or from others in their place, with its symbols. */
  build(files?: readonly ProgramFile[]): Program;
}

export interface Case {
  readonly path: string;
  readonly name: string;
  /** The base run, then the variants, then the controls. */
  readonly plans: readonly Plan[];
  /** The other emulator that they run on. */
  readonly emulator?: string;
}

/** A run's name among its case's, and its folder in the evidence. */
export const runLabel = ({ kind, name }: Pick<Plan, "kind" | "name">): string =>
  kind === "base" ? kind : `${kind}-${name}`;

/** How long any wait lasts, in frames, unless it says otherwise. */
export const DEFAULT_WITHIN = 1000;

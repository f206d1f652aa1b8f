/** The `peekproof` package: a machine to drive by hand, and the commands `test` and `verify` as functions. */

export type { GuestValue } from "../../machines/machine.ts";
export { InputError } from "../../machines/machine.ts";
export type { Rgba } from "../base/pictures.ts";
export type { Source } from "../program/files.ts";
export type { CaseResult, Finding, RunResult } from "../run/results.ts";
export { type CaseOptions, testCases, verifyCases } from "./cases.ts";
export { type Computer, type Ending, GuestError, type Snapshot } from "./computer.ts";
export { type StartOptions, start } from "./start.ts";
export type { CallOptions, RoutineOptions, Settings, StepInput, StepOptions } from "./step-types.ts";

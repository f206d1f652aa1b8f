/** The `peekproof` package: a machine to drive by hand, and the commands `test` and `verify` as functions. */

export type { GuestValue } from "../../machines/machine.ts";
export { InputError } from "../../machines/machine.ts";
export type { Rgba } from "../evidence/pictures.ts";
export type { CaseResult, Finding, RunResult } from "../report/results.ts";
export { type CaseOptions, testCases, verifyCases } from "./cases.ts";
export { type Computer, type Ending, GuestError, type Snapshot } from "./computer.ts";
export type { CallOptions, RoutineOptions, Settings } from "./monitor.ts";
export { type Source, type StartOptions, start } from "./start.ts";

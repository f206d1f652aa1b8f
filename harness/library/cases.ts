import type { CaseResult } from "../report/results.ts";
import { known } from "./arguments.ts";

/** As the flags of the same names. */
export interface CaseOptions {
  readonly evidence?: string;
  readonly output?: string;
  readonly firmware?: readonly string[];
  readonly maxFrames?: number;
  readonly grep?: RegExp | string;
  readonly jobs?: number;
  readonly shard?: `${number}/${number}`;
  /** For `testCases`. */
  readonly update?: boolean;
  /** For `verifyCases`. */
  readonly replay?: boolean;
}

export const SHARED_OPTIONS = ["evidence", "output", "firmware", "maxFrames", "shard", "update", "replay"] as const;

type Paths = string | readonly string[];

async function resultsOf(command: "test" | "verify", paths: Paths, options: CaseOptions): Promise<CaseResult[]> {
  known(options, ...SHARED_OPTIONS, "grep", "jobs");
  const { Suite } = await import("../run/suite.ts");
  const results: CaseResult[] = [];
  await new Suite(command, [paths].flat(), options).run((result) => results.push(result));
  return results;
}

/** `peekproof test`. A case that fails is a result, and not an exception: look at each `status`. */
export const testCases = (paths: Paths = [], options: CaseOptions = {}): Promise<CaseResult[]> =>
  resultsOf("test", paths, options);

/** `peekproof verify`. */
export const verifyCases = (paths: Paths = [], options: CaseOptions = {}): Promise<CaseResult[]> =>
  resultsOf("verify", paths, options);

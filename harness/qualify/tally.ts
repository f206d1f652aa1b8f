import { isDeepStrictEqual } from "node:util";

const FAILURES_SHOWN = 10;

/** How one suite of vectors has fared. */
export class Tally {
  passed = 0;
  failed = 0;
  readonly skipped = 0;
  /** The first few failures, each with its first difference. */
  readonly failures: string[] = [];

  constructor(readonly name: string) {}

  /** Counts one vector, which passes if everything in `expected` was observed. */
  compare(vector: string, expected: Record<string, unknown>, observed: Record<string, unknown>): void {
    const differing = Object.keys(expected).find((key) => !isDeepStrictEqual(expected[key], observed[key]));
    if (differing === undefined) this.passed++;
    else if (this.failed++ < FAILURES_SHOWN) {
      const [wanted, found] = [expected, observed].map((side) => JSON.stringify(side[differing]));
      this.failures.push(`${vector}: ${differing}: expected ${wanted}, observed ${found}`);
    }
  }
}

import type { CaseJob } from "../run/job-runner.ts";

export const COMPARE: CaseJob = { name: "compare", load: async () => (await import("./compare-case.ts")).compareCase };

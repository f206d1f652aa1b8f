/** Puts another emulator through cases, and prints the table. */

import { inert, jsonText } from "../base/text.ts";
import { VERSION } from "../base/version.ts";
import type { CaseResult } from "../run/results.ts";
import { type Settings, Suite } from "../run/suite.ts";
import { unappliedText } from "../run/wording.ts";
import { COMPARE } from "./jobs.ts";
import { exitCodeOfTable, linesOf, rowsOf, type TableRow, totalsOf } from "./table.ts";

export async function qualifyEmulator(paths: readonly string[], settings: Settings, json = false): Promise<number> {
  const rows: TableRow[] = [];
  const results: CaseResult[] = [];
  let emulator: CaseResult["emulator"];
  await new Suite("qualify", paths, settings, COMPARE).run((result) => {
    if (!emulator?.sha256) emulator = result.emulator;
    results.push(result);
    rows.push(...rowsOf(result));
    if (!json) console.log(inert(linesOf(rowsOf(result)).join("\n")));
  });
  const exitCode = exitCodeOfTable(rows);
  const { name, version, sha256 } = emulator!;
  const scope = `${sha256 ? `${name} ${version} (SHA-256 ${sha256})` : name} beside Peekproof ${VERSION}, not real hardware${unappliedText(results)}`;
  if (json) process.stdout.write(jsonText({ ok: exitCode === 0, scope, emulator, rows }));
  else console.log(inert(`\n${totalsOf(rows)}\nScope: ${scope}.`));
  if (rows.every(({ verdict }) => verdict === "not supported"))
    console.error(inert(`peekproof: no case can run on ${name}, so nothing was compared.`));
  return exitCode;
}

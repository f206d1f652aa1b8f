import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../base/package.ts";
import { withReferenceTables } from "./reference-tables.ts";

test("the manual's tables of keys and steps are up to date, as `npm run reference` leaves them", () => {
  const page = readFileSync(packagePath("docs/cases.md"), "utf8").replaceAll("\r\n", "\n");
  expect(page.match(/<!-- generated: \w+/g)).toEqual(["<!-- generated: keys", "<!-- generated: steps"]);
  expect(page).toBe(withReferenceTables(page));
});

/** `npm run reference`: brings the manual's tables of keys and steps up to date. */

import { readFileSync, writeFileSync } from "node:fs";
import { packagePath } from "../harness/base/package.ts";
import { withReferenceTables } from "../harness/case/reference-tables.ts";

const path = packagePath("docs/cases.md");
writeFileSync(path, withReferenceTables(readFileSync(path, "utf8").replaceAll("\r\n", "\n")));

/** Part of `npm run build`: writes the JSON Schema that editors use for cases. */

import { writeFileSync } from "node:fs";
import { packagePath } from "../harness/base/package.ts";
import { caseJsonSchema } from "../harness/case/json-schema.ts";

writeFileSync(packagePath("dist/case.schema.json"), `${JSON.stringify(caseJsonSchema(), null, 1)}\n`);

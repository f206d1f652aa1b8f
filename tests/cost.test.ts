/** Long runs keep little, and work without end is stopped. */

import { expect, test } from "vitest";
import { caseOf, outcomeOf } from "./support/verdicts.ts";

const IDLE = { name: "a.bas", content: "10 GO TO 10", load: "instant" };

test("always keeps a bounded number of a changing value's samples, and still checks every frame", () => {
  const clock = "peek(23672) + 256 * peek(23673)";
  const project = caseOf(IDLE, `always: { that: ${clock} != 9000, for: 5000 }`);
  expect(project.test({ update: true }).status).toBe("passed");
  const { steps } = JSON.parse(project.read("evidence/a.case/base/record.json"));
  expect(steps[0].samples.length).toBeLessThanOrEqual(1001);
  expect(project.verify({ replay: true }).status).toBe("passed");
  expect(outcomeOf(IDLE, `always: { that: ${clock} != 4000, for: 5000 }`)).toContain("!= 4000");
});

test("an expression whose loops multiply is stopped", () => {
  const nested = (names) =>
    [...names].reduce((inner, name) => `[0,1,2,3,4,5,6,7,8,9].all(${name}, ${inner})`, "peek(23672) != a + 100");
  expect(outcomeOf(IDLE, `expect: '${nested("abc")}'`)).toBe("passed");
  expect(outcomeOf(IDLE, `expect: '${nested("abcdefghijk")}'`)).toContain("past the limit of 1 second");
});

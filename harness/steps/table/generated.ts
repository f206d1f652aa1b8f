import type { Row } from "../../driver/facts.ts";
import { Failure } from "../../driver/failure.ts";
import { digestOfRows, rowText } from "../../generate/domain.ts";
import type { RunContext } from "../../judge/context.ts";
import type { TableStep } from "./questions.ts";
import { type Answerer, hasWrongValue, isWrong, type Question, questionsFor } from "./questions.ts";
import { Trials } from "./trials.ts";

export function judgeGenerated(
  context: RunContext,
  { oracle }: TableStep,
  answerer: Answerer,
  questions: readonly Question[],
): void {
  const { driver, entry, setting } = context;
  const { held, shrunk } = driver.summarise((rewind) => new Trials(context, oracle, answerer, rewind).run(questions));
  // The rows that held were answered as expected, so this is also a digest of what was observed.
  const answers = questions.slice(0, held).map(({ expected }) => expected);
  const allHeld = held >= questions.length;
  entry.generated = { held: answers.length, answers: digestOfRows(answers), frame: driver.frame };
  if (allHeld) return;
  entry.generated.shrunk = shrunk;

  const batch = shrunk
    ? [{ ...questionsFor(context, oracle, [shrunk])[0]!, row: held + 1 }]
    : questions.slice(held, held + answerer.size);
  const generated = `generated row ${held + 1} of ${questions.length}, from seed ${setting.table!.generated!.seed}`;
  const advice = shrunk
    ? [`${generated}, was ${rowText(questions[held]!.given)}. Shrunk, to paste into rows:`, `- ${rowText(shrunk)}`]
    : [`from ${generated}, the batch fails only after the rows before it, so it has not been shrunk`];
  let wrong: Row | undefined;
  try {
    wrong = answerer.ask(batch).find(isWrong);
    if (!wrong) throw new Failure("error", "a generated row failed, but held when it was sent again");
    const message = `the oracle ${oracle} disagrees with the generated row ${rowText(wrong.given)}`;
    throw new Failure("mismatch", message, { details: [answerer.explain(wrong)] });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw error.withDetails([...advice, ...(wrong && !hasWrongValue(wrong) ? [] : (answerer.advice ?? []))]);
  }
}
